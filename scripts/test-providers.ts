// npm run test:providers: runs the plan's scripts with the real aws and gcloud, and through shellcheck.
// They run in a network namespace that has only loopback, so no mistake can reach a real cloud or a metadata service.
import { spawnSync } from "node:child_process";
import { clusterTools } from "@/e2e/support/needs";
import { ensureTool, PROVIDER_TOOLS } from "@/e2e/support/tools";

function succeeds(program: string, ...args: string[]): boolean {
  return spawnSync(program, args, { stdio: "inherit" }).status === 0;
}

function succeedsOffline(...command: string[]): boolean {
  const namespace = ["--user", "--map-root-user", "--net"];
  return succeeds("unshare", ...namespace, "sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...command);
}

if (!succeedsOffline("true")) {
  console.error("These tests need a network namespace: Linux with unshare and ip, and user namespaces allowed.");
  process.exit(1);
}
for (const tool of [...clusterTools(33, 34), "kubectl-1.34" as const, ...PROVIDER_TOOLS]) ensureTool(tool);
const passed =
  succeeds("npx", "tsx", "scripts/build.ts", "--cli-only") &&
  succeedsOffline("npx", "playwright", "test", "--config", "e2e/providers", ...process.argv.slice(2));
process.exit(passed ? 0 : 1);
