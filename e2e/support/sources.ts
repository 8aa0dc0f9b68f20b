// For tests that go through a ClusterSource, with no page in between.
import { openKubeconfig } from "@/lib/sources/kube";

export const ignoreProgress = () => undefined;

export function sourceOf(path, options = {}) {
  const config = openKubeconfig({ path, env: { PATH: process.env.PATH }, requestTimeoutMs: 30_000, ...options });
  return config.source(config.currentContext);
}

export function namesOf({ snapshot }) {
  return snapshot?.nodes.map(({ name }) => name).sort();
}
