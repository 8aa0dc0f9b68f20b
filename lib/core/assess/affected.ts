import { countBy, groupBy, unique } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Evidence } from "@/lib/core/model/evidence";
import type { ClusterNode } from "@/lib/core/model/node";
import { groupOfNode } from "@/lib/core/plan/units";
import { isEvictedByDrain } from "@/lib/core/rules/workloads/drains";
import { formatMinorOrNull } from "@/lib/core/versions/kubernetes";
import { compareNatural } from "@/lib/core/versions/version";
import type { Readiness } from "./schema";

/** A report names at most this many workloads, and counts the rest. */
const MOST_WORKLOADS = 50;

/** The pools that the plan drains, and the workloads whose pods it evicts. */
export function affectedBy(
  drains: readonly ClusterNode[],
  cluster: Cluster,
  pods: Evidence<Pod>,
): Readiness["affected"] {
  const pools = [...groupBy(drains, (node) => groupOfNode(node, cluster))].map(([name, drained]) => ({
    name,
    nodes: new Set(drained).size,
    drains: drained.length,
    minors: unique(drained.map(({ kubelet }) => formatMinorOrNull(kubelet.minor) ?? "unknown")).sort(compareNatural),
  }));
  const drained = new Map(drains.map((node) => [node.name, node]));
  const evicted = countBy(
    pods.items.filter((pod) => isEvictedByDrain(pod, drained)),
    workloadOf,
  );
  const largestFirst = [...evicted].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0]));
  return {
    pools: pools.sort((a, b) => compareNatural(a.name, b.name)),
    workloads: largestFirst.slice(0, MOST_WORKLOADS).map(([name, count]) => ({ name, pods: count })),
    workloadCount: pods.state === "complete" ? evicted.size : null,
  };
}
