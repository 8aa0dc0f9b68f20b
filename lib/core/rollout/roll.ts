// Checks that an image or OS roll has happened. In such a roll, no Kubernetes version needs to change.
import { unique } from "@/lib/core/common/collections";
import { byName } from "@/lib/core/diff/nodes";
import { realNodesOf, type Side, type SideNode } from "@/lib/core/diff/side";
import { changedFields, type NodeVersions, versionsOf } from "@/lib/core/history/node-fields";
import type { Cluster } from "@/lib/core/model/cluster";
import { isSameNode } from "@/lib/core/model/cluster-identity";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { ALL_POOLS, isRolled, type Roll } from "@/lib/core/model/roll";
import { compareKernelBuilds } from "@/lib/core/versions/kernel-build";
import type { Standing } from "@/lib/core/versions/target-version";

const IMAGE_FIELDS = ["kernel", "os", "nodeImage"] as const;

/** For each node of the rolled pools: whether it was replaced since the baseline, or has a new kernel, OS or image. */
export type RollStandings = ReadonlyMap<ClusterNode, Standing>;

export function rollStandingsOf(cluster: Cluster, baseline: Side | null, roll: Roll): RollStandings {
  const before = byName(baseline?.nodes ?? []);
  const timeOf = ({ createdAt }: Pick<SideNode, "createdAt">): number => Date.parse(createdAt ?? "") || 0;
  const youngest = [...before.values()].reduce((latest, node) => Math.max(latest, timeOf(node)), 0);
  // A baseline that was stored by version 0.2 only counts its nodes.
  const namesEveryNode = baseline?.doubts.length === 0 && !before.has("");

  const standingOf = (node: ClusterNode): Standing => {
    const old = before.get(node.name);
    if (old && isSameNode(old, node)) return standingInPlace(old, versionsOf(node, cluster));
    // A node that is older than the baseline's youngest node existed at the time, so the baseline missed it.
    const wasMissed = node.createdAt !== null && timeOf(node) < youngest;
    return old || (namesEveryNode && !wasMissed) ? "reached" : "unknown";
  };
  const isMeant = (node: ClusterNode): boolean =>
    isRolled(node, roll) || roll.some((name) => wasInPool(before.get(node.name), name));
  return new Map(cluster.realNodes.filter(isMeant).map((node) => [node, standingOf(node)]));
}

function standingInPlace(old: NodeVersions, now: NodeVersions): Standing {
  const changes = changedFields(IMAGE_FIELDS, old, now);
  // A node that has fallen back to an older build of its kernel is not patched, whatever else is new on it.
  if (changes.some(({ field, from, to }) => field === "kernel" && (compareKernelBuilds(to, from) ?? 1) < 0)) {
    return "behind";
  }
  if (changes.length > 0) return "reached";
  return old.kernel && now.kernel ? "behind" : "unknown";
}

function wasInPool(node: SideNode | undefined, name: string): boolean {
  return node?.pool === name || node?.pool === `${name} (no pool)`;
}

/** The pools that a roll names, including those that have no node left. */
export function rolledPoolsOf(standings: RollStandings, baseline: Side | null, roll: Roll): string[] {
  const earlier = (baseline ? realNodesOf(baseline) : []).filter((node) =>
    roll.some((name) => name === ALL_POOLS || wasInPool(node, name)),
  );
  return unique([...[...standings.keys()].map(poolOrRole), ...earlier.map(({ pool }) => pool)]).sort();
}

/**
 * The pools to check when a roll is meant but no pool is named: those in which it has begun, or all if it has begun in
 * none.
 */
export function impliedRoll(cluster: Cluster, baseline: Side): Roll {
  const rolled = [...rollStandingsOf(cluster, baseline, [ALL_POOLS])].filter(([, standing]) => standing === "reached");
  return rolled.length > 0 ? unique(rolled.map(([node]) => poolOrRole(node))) : [ALL_POOLS];
}

/** The pools of the roll that no baseline has. A pool that only a baseline has was removed, and so still counts. */
export function poolsNotIn(baselines: readonly Side[], roll: Roll): Roll {
  return roll.filter((name) => !baselines.some(({ nodes }) => nodes.some((node) => wasInPool(node, name))));
}
