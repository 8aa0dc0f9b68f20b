// The room that Cluster Autoscaler's limits for the whole cluster leave.
import type { AutoscalerLimits } from "@/lib/core/evidence/autoscaler-pod";
import { AUTOSCALER_FLAGS } from "@/lib/core/evidence/free-text";
import type { ClusterNode } from "@/lib/core/model/node";
import { amountsOf } from "./resources";

export interface ClusterTotals {
  /** How many copies of the largest node the limits allow. Infinity if no limit is set. */
  readonly room: number;
  /** Each limit that is too low for `more` new nodes, with the value that it needs. */
  limitsToRaise(more: number): string[];
}

/**
 * The limits count a node's capacity, but Skewboard reads only its allocatable resources. Providers reserve up to a
 * quarter of a node, so capacity is estimated from this share.
 */
const LEAST_ALLOCATABLE_SHARE = 0.75;

function capacityOf({ allocatable = {} }: ClusterNode, resource: string, unit: number): number {
  return (amountsOf(allocatable).get(resource) ?? 0) / unit / LEAST_ALLOCATABLE_SHARE;
}

const SIZE_OF: Record<keyof AutoscalerLimits, (node: ClusterNode) => number> = {
  "--max-nodes-total": () => 1,
  "--cores-total": (node) => capacityOf(node, "cpu", 1000),
  "--memory-total": (node) => capacityOf(node, "memory", 2 ** 30),
};

/** `scalable` are the nodes that the autoscaler could add copies of. */
export function clusterTotals(
  limits: AutoscalerLimits,
  nodes: readonly ClusterNode[],
  scalable: readonly ClusterNode[],
): ClusterTotals {
  const totals = AUTOSCALER_FLAGS.flatMap((flag) => {
    const limit = limits[flag];
    if (limit === undefined) return [];
    const used = nodes.reduce((sum, node) => sum + SIZE_OF[flag](node), 0);
    const largest = scalable.reduce((most, node) => Math.max(most, SIZE_OF[flag](node)), 0);
    return largest > 0 ? { flag, used, largest, room: Math.max(0, Math.floor((limit - used) / largest)) } : [];
  });
  return {
    room: Math.min(...totals.map(({ room }) => room)),
    limitsToRaise: (more) =>
      totals
        .filter(({ room }) => room < more)
        .map(
          ({ flag, used, largest }) =>
            `the limit in Cluster Autoscaler's ${flag} to ${Math.ceil(used + more * largest)}`,
        ),
  };
}
