import { oncePer } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { traitsOf } from "@/lib/core/model/traits";
import type { Day } from "@/lib/core/reference/types";
import { type Condition, mentions, type Truth } from "./condition";
import { truthOf } from "./truth";

export interface Matches {
  readonly matching: readonly ClusterNode[];
  readonly uncompared: readonly ClusterNode[];
}

/** For each real node, the index of the first node that has the same traits. */
const firstAlike = oncePer(({ realNodes }: Cluster): number[] => {
  const places = new Map<object, number>();
  return realNodes.map((node, place) => {
    const traits = traitsOf(node);
    if (!places.has(traits)) places.set(traits, place);
    return places.get(traits) ?? place;
  });
});

/** Tries a condition on a cluster's real nodes. Alike nodes share one answer, unless it depends on more than traits. */
export function nodesMeeting(condition: Condition, cluster: Cluster, today: Day): Matches {
  const alike = mentions(condition, "age", "kubeProxy") ? [] : firstAlike(cluster);
  const truths: Truth[] = [];
  const matching: ClusterNode[] = [];
  const uncompared: ClusterNode[] = [];
  cluster.realNodes.forEach((node, place) => {
    const shared = truths[alike[place] ?? place];
    const { createdAt } = node;
    const truth =
      shared === undefined
        ? truthOf(condition, { traits: traitsOf(node), kubeProxy: cluster.kubeProxyOf(node), today, createdAt })
        : shared;
    truths.push(truth);
    if (truth !== false) (truth ? matching : uncompared).push(node);
  });
  return { matching, uncompared };
}
