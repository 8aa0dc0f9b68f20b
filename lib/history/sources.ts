import type { Reading } from "@/lib/core/evidence/reading";
import type { ClusterSource } from "@/lib/sources/source";

/** Stands in for a cluster that only history knows, so that every route which takes a time can answer about it. */
export function retiredSource(name: string): ClusterSource {
  const error = {
    code: "retired",
    message: `${name} is known only to history, since no context in the kubeconfig points to it.`,
    hint: "Open History, or choose a time in the past.",
  };
  const reading: Reading = { state: "error", capture: null, observedAt: null, error };
  return fixedSource({ name, kind: "live" }, reading);
}

/** History holds the inventory's evidence and no other. */
export function fixedSource({ name, kind }: Pick<ClusterSource, "name" | "kind">, reading: Reading): ClusterSource {
  return {
    name,
    kind,
    read: async () => reading,
    follow: () => () => reading,
    readKinds: () => Promise.reject(new Error("History holds only the inventory.")),
  };
}
