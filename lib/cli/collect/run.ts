import { collectScript } from "@/lib/core/evidence/collect/script";
import manifest from "@/package.json";
import { EXIT } from "../exit-code";
import { print } from "../terminal";

export interface CollectOptions {
  kubeconfig?: string;
  context?: string;
}

export async function collect({ kubeconfig, context }: CollectOptions): Promise<number> {
  const flags = Object.entries({ kubeconfig, context }).flatMap(([name, value]) => (value ? `--${name}=${value}` : []));
  await print(collectScript(manifest.version, flags));
  return EXIT.success;
}
