import { countBy } from "@/lib/core/common/collections";
import type { ClusterNode } from "./node";
import { traitsOf } from "./traits";

type Component = "kubelet" | "kernel" | "os" | "runtime";

/** How many nodes run each raw version. */
export type VersionCounts = Record<Component, ReadonlyMap<string, number>>;

/**
 * This runs after every change to a node, so for speed it counts the nodes once by their traits and adds up the groups.
 */
export function versionCounts(nodes: readonly ClusterNode[]): VersionCounts {
  const alike = countBy(nodes, traitsOf);
  const count = (component: Component): Map<string, number> => {
    const counts = new Map<string, number>();
    for (const [{ [component]: version }, size] of alike) counts.set(version, (counts.get(version) ?? 0) + size);
    return counts;
  };
  return { kubelet: count("kubelet"), kernel: count("kernel"), os: count("os"), runtime: count("runtime") };
}
