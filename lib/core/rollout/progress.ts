import { groupBy, unique } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { serviceStateOf } from "@/lib/core/model/service";
import type { Standing } from "@/lib/core/versions/target-version";
import { compareNatural } from "@/lib/core/versions/version";
import { type Arrival, type Estimate, estimateOf } from "./estimate";
import type { GoalFinder } from "./goal";
import type { Phase, RolledKey } from "./keys";
import type { Sample } from "./log";

export interface PoolProgress extends Record<Phase, number> {
  pool: string;
  goal: string;
  /** How many nodes the pool had before and has not got back. */
  missing: number;
  /** Includes the missing nodes. */
  total: number;
}

export interface Progress {
  pools: PoolProgress[];
  done: number;
  total: number;
  estimate: Estimate | null;
}

/** A real node, and how far it has come. */
export interface NodeProgress {
  readonly node: ClusterNode;
  readonly goal: string;
  readonly standing: Standing;
  readonly phase: Phase;
}

export function progressOfNodes(cluster: Cluster, goalOf: GoalFinder): NodeProgress[] {
  const groups = groupBy(cluster.realNodes, (node) => `${poolOrRole(node)} ${node.arch}`);
  return [...groups.values()].flatMap(([first, ...rest]) => {
    const goal = first && goalOf([first, ...rest]);
    if (!first || !goal) return [];
    return [first, ...rest].map((node) => {
      const standing = goal.standingOf(node);
      return { node, goal: goal.title, standing, phase: phaseOf(node, standing) };
    });
  });
}

/** A node is done only once it is back in service. */
function phaseOf(node: ClusterNode, standing: Standing): Phase {
  const service = serviceStateOf(node);
  if (service !== "in-service") return service === "draining" ? "draining" : "notReady";
  return standing === "reached" ? "done" : standing === "ahead" ? "tooNew" : "waiting";
}

/** The time left is estimated from the `samples` of `key`. `missingOf` says how many nodes each pool is short of. */
export function progressOf(
  nodes: readonly NodeProgress[],
  key: RolledKey,
  missingOf: ReadonlyMap<string, number>,
  samples: readonly Sample[],
  now: number,
): Progress {
  const byPool = groupBy(nodes, ({ node }) => poolOrRole(node));
  const pools = unique([...byPool.keys(), ...[...missingOf].flatMap(([pool, missing]) => (missing > 0 ? pool : []))])
    .sort(compareNatural)
    .map((pool): PoolProgress => {
      const members = byPool.get(pool) ?? [];
      const missing = missingOf.get(pool) ?? 0;
      const counts = { done: 0, draining: 0, notReady: 0, waiting: 0, tooNew: 0 };
      for (const { phase } of members) counts[phase]++;
      const goal = unique(members.map((each) => each.goal)).join(", ");
      const isPast = members.length > 0 && members.every(({ standing }) => standing === "ahead");
      return { pool, goal: isPast ? `past ${goal}` : goal, ...counts, missing, total: members.length + missing };
    });
  const sum = (count: (pool: PoolProgress) => number): number => pools.reduce((all, pool) => all + count(pool), 0);
  const left = nodes.filter(({ standing }) => standing === "behind").length + sum(({ missing }) => missing);
  const reached = nodes.filter(({ standing }) => standing === "reached").map(({ node }) => node);
  return {
    pools,
    done: sum(({ done }) => done),
    total: sum(({ total }) => total),
    estimate:
      estimateOf(seenArrivals(reached, key, samples), left, now) ?? estimateOf(arrivalsByCreation(reached), left, now),
  };
}

function seenArrivals(reached: readonly ClusterNode[], key: RolledKey, samples: readonly Sample[]): Arrival[] {
  const versions = unique(reached.map((node) => node[key].raw));
  const counts = samples.map((sample) => versions.reduce((sum, raw) => sum + (sample.counts[key].get(raw) ?? 0), 0));
  return samples
    .map(({ at }, index) => ({ at, nodes: (counts[index] ?? 0) - (counts[index - 1] ?? Infinity) }))
    .filter(({ nodes }) => nodes > 0);
}

/** Where nodes are replaced, their creation times give the pace even if nothing was recorded. */
function arrivalsByCreation(reached: readonly ClusterNode[]): Arrival[] {
  // Nodes that were made within the same minute are one batch.
  const batches = groupBy(reached, ({ createdAt }) => Math.floor(Date.parse(createdAt ?? "") / 60_000));
  return [...batches].map(([minute, nodes]) => ({ at: minute * 60_000, nodes: nodes.length }));
}
