import type { Reading } from "@/lib/core/evidence/reading";
import type { ClusterSource } from "@/lib/sources/source";

/** Stands in for a cluster that only history knows, so that every route which takes a time can answer about it. */
export function retiredSource(name: string): ClusterSource {
  const message = `${name} is known only to history, since no context in the kubeconfig points to it.`;
  const hint = "Open History, or choose a time in the past.";
  return fixedSource({ name, kind: "live" }, failedReading({ code: "retired", message, hint }));
}

export function failedReading(error: Reading["error"]): Reading {
  return { state: "error", capture: null, observedAt: null, error };
}

/** A source that always gives this reading. It cannot read other kinds, since history stores only the inventory. */
export function fixedSource({ name, kind }: Pick<ClusterSource, "name" | "kind">, reading: Reading): ClusterSource {
  return {
    name,
    kind,
    read: async () => reading,
    follow: () => () => reading,
    readKinds: () => Promise.reject(new Error("History holds only the inventory.")),
  };
}
