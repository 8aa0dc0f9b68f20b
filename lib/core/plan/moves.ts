import type { Cluster } from "@/lib/core/model/cluster";
import type { Move, Strategy, Successor } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { isDrained } from "@/lib/core/model/node-upgrade";
import type { Roll } from "@/lib/core/model/roll";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { PatchRelease } from "@/lib/core/versions/target-version";
import { goalFor, patchesControlPlane, withRelease } from "./patching";
import { Planner } from "./planner";
import type { PoolRanks } from "./pool-order";

export interface PlanOptions {
  /** The patch release of the target that is to be reached. */
  readonly release?: PatchRelease | null;
  readonly roll?: Roll;
  /** Only a roll was requested, so nodes and kube-proxy that are behind keep their versions. */
  readonly onlyRolls?: boolean;
  /** For each node whose image is retired, the image that replaces it. */
  readonly successors?: ReadonlyMap<ClusterNode, Successor>;
  /** The order in which to drain pools. By default they go by name. */
  readonly poolRanks?: PoolRanks;
}

/**
 * The changes from today to the target, one control-plane minor at a time.
 * Moving a node as late and as far as its platform allows is what gives the fewest drains.
 */
export function planMoves(cluster: Cluster, target: Minor, strategy: Strategy, options: PlanOptions = {}): Move[] {
  const { window, policy, platform } = cluster;
  if (!window) return [];
  const goal = goalFor(cluster, target, options);
  const plan = new Planner(cluster, goal, strategy, options);

  if (options.onlyRolls && !patchesControlPlane(cluster, goal)) {
    plan.rollPools();
    return plan.moves;
  }
  if (window.ceiling >= target && patchesControlPlane(cluster, goal)) plan.moveControlPlane(target);
  for (let hop = window.ceiling + 1; hop <= target; hop++) {
    const floor = Math.max(policy.floor(hop), window.floor);
    const kubeProxy = Math.max(floor, platform.hopNeeds?.kubeProxy?.(hop) ?? 0);
    const kubelet = Math.max(floor, platform.hopNeeds?.kubelet?.(hop) ?? 0);
    plan.catchUp(hop - 1, { kubelet, kubeProxy });
    plan.moveControlPlane(hop);
    plan.moveNodes(hop, (unit) => unit.isServer);
    plan.moveProxy(hop);
    plan.moveNodes(hop, (unit) => unit.keepsPace);
  }
  plan.catchUp(target, { kubelet: target, kubeProxy: target });
  plan.moveUnreadable(target);
  return withRelease(plan.moves, cluster, goal);
}

/** One entry for each time that a node is drained. */
export function drainsOf(cluster: Cluster, moves: readonly Move[]): ClusterNode[] {
  return moves.flatMap((move) =>
    move.action === "nodes" ? move.nodes.filter((node) => isDrained(node, cluster)) : [],
  );
}

/** An unrecognised self-hosted cluster may run kubeadm, so by default its nodes skip no minor. */
export function defaultStrategy({ platform, selfHosted }: Cluster): Strategy {
  return selfHosted && platform.nodeUpgrade.skipsMinors === "unsettled" ? "lockstep" : platform.defaultStrategy;
}
