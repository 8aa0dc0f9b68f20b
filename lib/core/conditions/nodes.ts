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

/** Tries a condition on a cluster's real nodes, once for each group of nodes that it cannot tell apart. */
export function nodesMeeting(condition: Condition, cluster: Cluster, today: Day): Matches {
  const { examples, groupOfEach } = (mentions(condition, "age") ? byFactsAndAge : byFacts)(cluster);
  const truths = examples.map((node) =>
    truthOf(condition, {
      traits: traitsOf(node),
      kubeProxy: cluster.kubeProxyOf(node),
      today,
      createdAt: node.createdAt,
    }),
  );
  const nodesWith = (wanted: Truth): readonly ClusterNode[] => {
    if (!truths.includes(wanted)) return [];
    if (truths.every((truth) => truth === wanted)) return cluster.realNodes;
    return cluster.realNodes.filter((_, index) => truths[groupOfEach[index] ?? 0] === wanted);
  };
  return { matching: nodesWith(true), uncompared: nodesWith(null) };
}

interface Groups {
  /** One node from each group of nodes that a condition cannot tell apart. */
  readonly examples: readonly ClusterNode[];
  /** For each real node, the index of its group in `examples`. */
  readonly groupOfEach: readonly number[];
}

const byFacts = oncePer((cluster: Cluster) =>
  splitBy(splitBy({ examples: [], groupOfEach: [] }, cluster, traitsOf), cluster, cluster.kubeProxyOf),
);

const byFactsAndAge = oncePer((cluster: Cluster) =>
  splitBy(byFacts(cluster), cluster, ({ createdAt }) => createdAt?.slice(0, 10)),
);

/** Splits the groups further, so that the nodes of each also agree on `detailOf`. */
function splitBy(groups: Groups, { realNodes }: Cluster, detailOf: (node: ClusterNode) => unknown): Groups {
  const examples: ClusterNode[] = [];
  const placesIn: Map<unknown, number>[] = [];
  const groupOfEach = realNodes.map((node, index) => {
    const group = groups.groupOfEach[index] ?? 0;
    placesIn[group] ??= new Map();
    const detail = detailOf(node);
    let place = placesIn[group].get(detail);
    if (place === undefined) {
      place = examples.push(node) - 1;
      placesIn[group].set(detail, place);
    }
    return place;
  });
  return { examples, groupOfEach };
}
