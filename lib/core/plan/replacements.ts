// A pool whose image is retired is replaced once. The plan's later steps then refer to the new pool.

import { groupBy, oncePer } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import type { NodeMove } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import type { PlanContext } from "@/lib/core/model/playbook";

/** The nodes of a move that are in one new pool, or those that are in none. */
export interface MovePart {
  readonly move: NodeMove;
  /** The placeholder for the name of a new pool, which this move or an earlier one creates. */
  readonly newPool?: string;
}

/**
 * Returns a function that splits a move by the pools that replace its nodes. It remembers earlier replacements, so call
 * it for every move, in the plan's order.
 */
export function replacementFinder(): (move: NodeMove) => MovePart[] {
  const newPools = new Map<ClusterNode, string>();
  let count = 0;

  return (move) => {
    if (move.replaceWith) {
      const newPool = `NEW_POOL_${++count}`;
      for (const node of move.nodes) newPools.set(node, newPool);
    }
    return [...groupBy(move.nodes, (node) => newPools.get(node))].flatMap(([newPool, [first, ...rest]]): MovePart[] =>
      first ? [{ move: { ...move, nodes: [first, ...rest] }, newPool }] : [],
    );
  };
}

/** The move and its context as they will be once these nodes have been replaced by a pool called `newPool`. */
export function inNewPool(move: NodeMove, newPool: string, context: PlanContext): [NodeMove, PlanContext] {
  const arrived = movedTo(newPool, move);
  const gone = new Set(move.nodes);
  // The getters below build the node lists lazily: few commands need them, and a copy for each of thousands of pools
  // would be slow.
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
