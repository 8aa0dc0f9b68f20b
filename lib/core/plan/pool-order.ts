// The order in which pools are drained. A fault in the new version should show where it costs the least.

import { countBy, groupBy, oncePer } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { isInPool } from "@/lib/core/model/roll";
import { isLive, staysOnNode } from "@/lib/core/rehearsal/pods";
import { compareNatural } from "@/lib/core/versions/version";
import { groupOfNode } from "./units";

/** Each pool's place in the order, by the name that `groupOfNode` gives it. */
export type PoolRanks = ReadonlyMap<string, number>;

/** Counts of the pods that a drain evicts. Pools are compared by these fields in this order. */
interface Risk {
  /** Pods that have a PersistentVolumeClaim or belong to a StatefulSet. */
  stateful: number;
  /** Pods that are their workload's only replica. */
  sole: number;
  pods: number;
}

/** The pools that `poolOrder` names, in its order, and then the rest, the least risky first. */
export function rankPools(cluster: Cluster, pods: readonly Pod[], poolOrder: readonly string[]): PoolRanks {
  const risks = risksByNode(pods);
  const pools = [...groupBy(cluster.realNodes, (node) => groupOfNode(node, cluster))].map(([name, nodes]) => {
    const total = (count: keyof Risk): number =>
      nodes.reduce((sum, node) => sum + (risks.get(node.name)?.[count] ?? 0), 0);
    const place = placeIn(poolOrder, nodes);
    return { name, place, stateful: total("stateful"), sole: total("sole"), pods: total("pods") };
  });
  pools.sort(
    (a, b) =>
      a.place - b.place ||
      a.stateful - b.stateful ||
      a.sole - b.sole ||
      a.pods - b.pods ||
      compareNatural(a.name, b.name),
  );
  return new Map(pools.map(({ name }, rank) => [name, rank]));
}

function placeIn(poolOrder: readonly string[], nodes: readonly ClusterNode[]): number {
  const place = poolOrder.findIndex((name) => nodes.some((node) => isInPool(node, name)));
  return place < 0 ? poolOrder.length : place;
}

const risksByNode = oncePer((all: readonly Pod[]): Map<string, Risk> => {
  const evicted = all.filter((pod) => pod.nodeName !== null && isLive(pod) && !staysOnNode(pod));
  const replicas = countBy(evicted, workloadOf);
  const risks = new Map<string, Risk>();
  for (const pod of evicted) {
    const risk = risks.get(pod.nodeName ?? "") ?? { stateful: 0, sole: 0, pods: 0 };
    risks.set(pod.nodeName ?? "", risk);
    risk.pods++;
    if (pod.claims.length > 0 || pod.controller?.kind === "StatefulSet") risk.stateful++;
    if (pod.controller?.kind !== "Job" && replicas.get(workloadOf(pod)) === 1) risk.sole++;
  }
  return risks;
});
