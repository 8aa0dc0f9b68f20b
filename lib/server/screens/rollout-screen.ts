import { groupBy, unique } from "@/lib/core/common/collections";
import { MINUTE_MS } from "@/lib/core/common/durations";
import { listOf } from "@/lib/core/common/text";
import type { Period } from "@/lib/core/history/coverage";
import { type VersionSeries, versionSeries } from "@/lib/core/history/series";
import { formatInstant } from "@/lib/core/history/time";
import { poolOrRole } from "@/lib/core/model/node";
import { poolNamesOf } from "@/lib/core/model/roll";
import { serviceStateOf } from "@/lib/core/model/service";
import { askedGoals, newestGoals } from "@/lib/core/rollout/goal";
import type { Phase, RolledKey } from "@/lib/core/rollout/keys";
import type { NodeEvent, RolloutLog, Sample } from "@/lib/core/rollout/log";
import { type NodeProgress, type Progress, progressOf, progressOfNodes } from "@/lib/core/rollout/progress";
import { rollStandingsOf } from "@/lib/core/rollout/roll";
import type { RollPace } from "@/lib/core/rollout/roll-pace";
import { targetOf } from "@/lib/core/rollout/target";
import type { Verification } from "@/lib/core/rollout/verification";
import { formatTargetVersion } from "@/lib/core/versions/target-version";
import type { JudgedRollout } from "@/lib/runtime/rollouts/rollouts";

/** The inventory's parameters that give exactly the nodes that a count stands for. */
export type CountLink = Record<string, string[]>;

export interface RolloutScreen extends Pick<JudgedRollout, "isReadingPods" | "isKept"> {
  verification: Verification;
  /** What `progress`, `links` and `series` are about. */
  follow: RolledKey;
  progress: Progress;
  /** For each of `progress.pools`, the links to its nodes in each phase. */
  links: Partial<Record<Phase, CountLink>>[];
  series: VersionSeries;
  /** The pace of each pool that history has seen roll. */
  paces: RollPace[];
  /** What a person has set. With no target and no roll, it follows the control plane. */
  set: { target: string | null; roll: string[]; baselineAt: string | null };
  /** The baselines that can be restored, newest first. */
  earlier: { id: string; title: string }[];
  poolNames: string[];
  /** Newest first. */
  changes: NodeEvent[];
  now: number;
}

export function rolloutScreen(
  { verification, expectation, saved, cluster, recorded, ...state }: JudgedRollout,
  { samples, changes }: RolloutLog,
  paces: RollPace[],
  follow: RolledKey,
  now: number,
): RolloutScreen {
  const { version, roll, baseline } = expectation;
  const goals =
    follow === "kubelet"
      ? askedGoals(targetOf(cluster, version, roll), rollStandingsOf(cluster, baseline, roll))
      : newestGoals(cluster, follow);
  const nodes = progressOfNodes(cluster, goals);
  const missing = new Map(verification.pools.map(({ pool, missing }) => [pool, missing]));
  const progress = follow === "kubelet" ? verification : progressOf(nodes, follow, missing, samples, now);
  const { pools, done, total, estimate } = progress;
  const byPool = groupBy(nodes, ({ node }) => poolOrRole(node));
  return {
    verification,
    follow,
    progress: { pools, done, total, estimate },
    links: pools.map(({ pool }) => linksOf(pool, byPool.get(pool) ?? [], follow)),
    series: seriesOf(samples, follow, recorded, now),
    set: {
      target: saved.aim && formatTargetVersion(saved.aim),
      roll: [...roll],
      baselineAt: saved.baseline?.at ?? null,
    },
    earlier: saved.earlier.map(({ id, aim, roll, baseline }) => {
      const goal = listOf(
        [aim ? formatTargetVersion(aim) : [], roll.length > 0 ? `a roll of ${listOf(roll)}` : []].flat(),
      );
      return {
        id,
        title: `Earlier baseline${baseline ? ` of ${formatInstant(baseline.at)}` : ""}${goal && `, for ${goal}`}`,
      };
    }),
    paces,
    poolNames: poolNamesOf(cluster),
    ...state,
    changes: changes.toReversed(),
    now,
  };
}

function seriesOf(samples: readonly Sample[], key: RolledKey, recorded: readonly Period[], now: number): VersionSeries {
  const [first] = samples;
  // Weeks without a change would squeeze the rollout into a sliver, so the chart starts a little before it.
  const moved = samples.find(({ counts }) =>
    [...counts[key]].some(([version, nodes]) => first?.counts[key].get(version) !== nodes),
  );
  const since = Math.max(first?.at ?? now, moved ? moved.at - Math.max(MINUTE_MS, (now - moved.at) / 5) : 0);
  return versionSeries({ since, until: now }, recorded, (at) => samples.findLast((each) => each.at <= at)?.counts[key]);
}

function linksOf(pool: string, members: readonly NodeProgress[], key: RolledKey): Partial<Record<Phase, CountLink>> {
  const links = [...groupBy(members, ({ phase }) => phase)].map(([phase, inPhase]): [Phase, CountLink] => {
    const service = unique(inPhase.map(({ node }) => serviceStateOf(node)));
    if (phase === "draining" || phase === "notReady") return [phase, { poolOrRole: [pool], service }];
    const versions = unique(inPhase.map(({ node }) => node[key].raw));
    const matched = members.filter(
      ({ node }) => serviceStateOf(node) === "in-service" && versions.includes(node[key].raw),
    );
    // In a roll, or in a pool of two distributions, one version can be both done and waiting. The link then names the
    // nodes.
    if (matched.length > inPhase.length) return [phase, { name: inPhase.map(({ node }) => node.name) }];
    return [phase, { poolOrRole: [pool], service, [key]: versions }];
  });
  return Object.fromEntries(links);
}
