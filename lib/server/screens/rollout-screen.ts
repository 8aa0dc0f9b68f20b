import { groupBy, unique } from "@/lib/core/common/collections";
import { poolOrRole } from "@/lib/core/model/node";
import { serviceOf } from "@/lib/core/model/service";
import { poolSizes, shortfallsOf } from "@/lib/core/rollout/baseline";
import type { RolledKey, Stage } from "@/lib/core/rollout/keys";
import type { NodeEvent, RolloutLog } from "@/lib/core/rollout/log";
import { type Progress, progressOf, type Staged, stagesOf } from "@/lib/core/rollout/progress";
import { type Series, seriesOf } from "@/lib/core/rollout/series";
import { targetOf } from "@/lib/core/rollout/target";
import type { Verification } from "@/lib/core/rollout/verification";
import type { JudgedRollout } from "@/lib/runtime/rollouts/rollouts";

/** The inventory's parameters that give exactly the nodes that a count stands for. */
export type CountLink = Record<string, string[]>;

export interface RolloutScreen extends Series, Pick<JudgedRollout, "isReadingPods" | "isKept" | "gaps"> {
  verification: Verification;
  /** What `progress`, `links` and the series are about. */
  follow: RolledKey;
  progress: Progress;
  /** For each of `progress.pools`. */
  links: Partial<Record<Stage, CountLink>>[];
  /** A person set the target. Otherwise it follows the control plane. */
  isTargetSet: boolean;
  /** The baseline has workloads too, and not only the pools that the server saw. */
  hasFullBaseline: boolean;
  /** Newest first. */
  changes: NodeEvent[];
  now: number;
}

export function rolloutScreen(
  { verification, expectation: { aim, baseline, accepted }, cluster, ...state }: JudgedRollout,
  { samples, changes }: RolloutLog,
  follow: RolledKey,
  now: number,
): RolloutScreen {
  const staged = stagesOf(cluster, follow, targetOf(cluster, aim));
  const shortfalls = shortfallsOf(baseline?.pools ?? [], poolSizes(cluster.realNodes), accepted);
  const progress = progressOf(staged, follow, shortfalls, samples, now);
  const byPool = groupBy(staged, ({ node }) => poolOrRole(node));
  return {
    verification,
    follow,
    progress,
    links: progress.pools.map(({ pool }) => linksOf(pool, byPool.get(pool) ?? [], follow)),
    isTargetSet: aim !== null,
    hasFullBaseline: Boolean(baseline?.workloads),
    ...state,
    ...seriesOf(samples, follow),
    changes: changes.toReversed(),
    now,
  };
}

function linksOf(pool: string, members: readonly Staged[], key: RolledKey): Partial<Record<Stage, CountLink>> {
  const links = [...groupBy(members, ({ stage }) => stage)].map(([stage, inStage]): [Stage, CountLink] => {
    const service = unique(inStage.map(({ node }) => serviceOf(node)));
    if (stage === "draining" || stage === "notReady") return [stage, { poolOrRole: [pool], service }];
    const versions = unique(inStage.map(({ node }) => node[key].raw));
    const matched = members.filter(({ node }) => serviceOf(node) === "in-service" && versions.includes(node[key].raw));
    // In a pool of two distributions, one version of a runtime can be both done and waiting.
    if (matched.length > inStage.length) return [stage, { name: inStage.map(({ node }) => node.name) }];
    return [stage, { poolOrRole: [pool], service, [key]: versions }];
  });
  return Object.fromEntries(links);
}
