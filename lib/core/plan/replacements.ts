// A pool whose image is retired is replaced once. From then on the plan speaks of the pool that took its place.

import { groupBy, oncePer } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Finding } from "@/lib/core/model/finding";
import type { NodeMove } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import type { PlanContext } from "@/lib/core/model/playbook";

export interface Replacement {
  /** What the new pool runs. */
  readonly successor: string;
  /** The placeholder for the new pool's name. */
  readonly newPool: string;
}

/** Some nodes of a move, and how a pool's replacement affects them. */
export interface MovePart {
  readonly move: NodeMove;
  /** This move is made by creating a new pool. */
  readonly replacement?: Replacement;
  /** Its nodes stand for those of a new pool, which an earlier step created. */
  readonly ofNewPool?: Replacement;
}

/** Gives a function that must be called for each move of nodes in the plan's order. */
export function replacementFinder(findings: readonly Finding[], cluster: Cluster): (move: NodeMove) => MovePart[] {
  const retired = new Map(
    findings.flatMap((finding) => (finding.replaceWith ? finding.nodes.map((node) => [node, finding] as const) : [])),
  );
  const replaced = new Map<ClusterNode, Replacement>();
  let pools = 0;

  return (move) => {
    const isDue = (node: ClusterNode): boolean => (retired.get(node)?.at ?? Number.POSITIVE_INFINITY) <= move.to;
    // A provider's pool goes as a whole, even if only some of its nodes show the retired image.
    const wholePoolIsDue =
      upgradeOf(move.nodes[0], cluster).wholePool && move.nodes[0].pool !== null && move.nodes.some(isDue);
    const parts = groupBy(move.nodes, (node) => replaced.get(node) ?? (wholePoolIsDue || isDue(node)));

    return [...parts].flatMap(([fate, [first, ...rest]]): MovePart[] => {
      if (!first) return [];
      const part: NodeMove = { ...move, nodes: [first, ...rest] };
      if (fate === false) return [{ move: part }];
      if (fate !== true) return [{ move: part, ofNewPool: fate }];
      const successor = retired.get(part.nodes.find(isDue) ?? first)?.replaceWith ?? "";
      const replacement = { successor, newPool: `NEW_POOL_${++pools}` };
      for (const node of part.nodes) replaced.set(node, replacement);
      return [{ move: part, replacement }];
    });
  };
}

/** The move and its context as they will be once these nodes have given way to a pool called `newPool`. */
export function inNewPool(move: NodeMove, newPool: string, context: PlanContext): [NodeMove, PlanContext] {
  const arrived = movedTo(newPool, move);
  const gone = new Set(move.nodes);
  // Few commands look at the other nodes, and copying them all for each of thousands of pools would be slow.
  const swap = oncePer((all: readonly ClusterNode[]) => [...all.filter((node) => !gone.has(node)), ...arrived.nodes]);
  const cluster: Cluster = {
    ...context.cluster,
    get nodes() {
      // Commands search these nodes for a selector that matches only the new pool. If a label holds the new pool's
      // name, the other nodes are not needed.
      const [{ pool, labels }] = arrived.nodes;
      return pool !== null && Object.values(labels).includes(newPool) ? arrived.nodes : swap(context.cluster.nodes);
    },
    get realNodes() {
      return swap(context.cluster.realNodes);
    },
  };
  return [arrived, { ...context, cluster }];
}

function movedTo(newPool: string, move: NodeMove): NodeMove {
  const renamed = (node: ClusterNode): ClusterNode => {
    const poolLabels = node.manager?.poolLabels.filter((label) => label in node.labels) ?? [];
    const labels = { ...node.labels, ...Object.fromEntries(poolLabels.map((label) => [label, newPool])) };
    return { ...node, labels, providerPool: newPool, pool: node.pool === null ? null : newPool };
  };
  const [first, ...rest] = move.nodes;
  return { ...move, nodes: [renamed(first), ...rest.map(renamed)] };
}
