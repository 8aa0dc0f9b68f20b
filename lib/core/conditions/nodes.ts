import { oncePer } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { type Traits, traitsOf } from "@/lib/core/model/traits";
import type { Day } from "@/lib/core/reference/types";
import { type Condition, mentions, type Truth } from "./condition";
import { truthOf } from "./truth";

export interface Matches {
  readonly matching: readonly ClusterNode[];
  readonly uncompared: readonly ClusterNode[];
}

/** Tries a condition on a cluster's real nodes, once for each group of nodes that it cannot tell apart. */
export function nodesMeeting(condition: Condition, cluster: Cluster, today: Day): Matches {
  const { examples, groupOfEach } = (mentions(condition, "age", "kubeProxy") ? byAllFacts : byTraits)(cluster);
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
  /** One node of each group. */
  readonly examples: readonly ClusterNode[];
  /** For each real node, its group's place among the examples. */
  readonly groupOfEach: readonly number[];
}

const byTraits = oncePer((cluster: Cluster) => groupsOf(cluster, () => ""));

const byAllFacts = oncePer((cluster: Cluster) =>
  groupsOf(cluster, (node) => {
    const { source, version } = cluster.kubeProxyOf(node);
    return `${node.createdAt?.slice(0, 10)} ${source} ${version.version}`;
  }),
);

/** Nodes share a group if they have the same traits and the same `detailOf`. */
function groupsOf({ realNodes }: Cluster, detailOf: (node: ClusterNode) => string): Groups {
  const examples: ClusterNode[] = [];
  const places = new Map<Traits, Map<string, number>>();
  const groupOfEach = realNodes.map((node) => {
    const [traits, detail] = [traitsOf(node), detailOf(node)];
    const byDetail = places.get(traits) ?? new Map<string, number>();
    let place = byDetail.get(detail);
    if (place === undefined) {
      place = examples.push(node) - 1;
      places.set(traits, byDetail.set(detail, place));
    }
    return place;
  });
  return { examples, groupOfEach };
}
