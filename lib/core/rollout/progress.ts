import { groupBy, unique } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { compareNatural } from "@/lib/core/versions/version";
import { type Goal, goalFinder } from "./goal";
import type { NodeEvent, RolledKey, RolloutHistory } from "./history";

export const STAGES = ["done", "cordoned", "notReady", "waiting"] as const;
export type Stage = (typeof STAGES)[number];

export interface PoolProgress extends Record<Stage, number> {
  pool: string;
  goal: string;
  total: number;
}

export interface Rollout {
  pools: PoolProgress[];
  /** Oldest first. Null stands for all the rest, when there are more versions than the chart has colours. */
  versions: (string | null)[];
  /** Counts in the order of `versions`. */
  samples: { at: number; counts: number[] }[];
  /** Newest first. */
  changes: NodeEvent[];
  /** Longest first. */
  stuck: { name: string; pool: string; since: number }[];
  now: number;
}

/** Longer than a drain and a reboot should take. */
export const STUCK_AFTER_MINUTES = 30;
const MOST_VERSIONS = 8;

export function rolloutOf(cluster: Cluster, history: RolloutHistory, key: RolledKey, now: number): Rollout {
  const goalOf = goalFinder(cluster, key);
  const pools = [...groupBy(cluster.realNodes, poolOrRole)].map(([pool, nodes]): PoolProgress => {
    const progress = { pool, total: nodes.length, done: 0, cordoned: 0, notReady: 0, waiting: 0 };
    const goals = [...groupBy(nodes, ({ arch }) => arch).values()].flatMap(([first, ...rest]) => {
      if (!first) return [];
      const goal = goalOf([first, ...rest]);
      for (const node of [first, ...rest]) progress[stageOf(node, goal)]++;
      return goal.title;
    });
    return { ...progress, goal: unique(goals).join(", ") };
  });

  const stuck = cluster.realNodes.flatMap((node) => {
    const since = history.cordonedSince(node);
    return since !== null && now - since > STUCK_AFTER_MINUTES * 60_000
      ? { name: node.name, pool: poolOrRole(node), since }
      : [];
  });
  return {
    pools: pools.sort((a, b) => compareNatural(a.pool, b.pool)),
    ...seriesOf(history, key),
    changes: history.changes.toReversed(),
    stuck: stuck.sort((a, b) => a.since - b.since),
    now,
  };
}

/** A node is done only once it is back in service. */
function stageOf(node: ClusterNode, goal: Goal): Stage {
  if (node.cordoned) return "cordoned";
  if (!node.ready) return "notReady";
  return goal.isMetBy(node) ? "done" : "waiting";
}

function seriesOf({ samples }: RolloutHistory, key: RolledKey): Pick<Rollout, "versions" | "samples"> {
  const peaks = new Map<string, number>();
  for (const { counts } of samples) {
    for (const [version, count] of counts[key]) peaks.set(version, Math.max(count, peaks.get(version) ?? 0));
  }
  const present = (version: string): number => samples.at(-1)?.counts[key].get(version) ?? 0;
  const ranked = [...peaks].sort((a, b) => present(b[0]) - present(a[0]) || b[1] - a[1]).map(([version]) => version);
  const shown = ranked.slice(0, MOST_VERSIONS).sort(compareNatural);
  const others = ranked.slice(MOST_VERSIONS);
  const bands = [...(others.length > 0 ? [others] : []), ...shown.map((version) => [version])];
  return {
    versions: others.length > 0 ? [null, ...shown] : shown,
    samples: samples.map(({ at, counts }) => ({
      at,
      counts: bands.map((band) => band.reduce((sum, version) => sum + (counts[key].get(version) ?? 0), 0)),
    })),
  };
}
