// The table's default order, in which whatever needs attention comes first.
import type { Profile, Row } from "@/lib/core/assess/rows";
import { groupBy } from "@/lib/core/common/collections";
import { SEVERITIES } from "@/lib/core/model/finding";
import { type CommonFinding, findingsBeyond } from "./common-findings";
import { tallyOf } from "./tally";

const UNREMARKABLE = SEVERITIES.indexOf("info");

/** Lower is more urgent. A finding that every node has is ignored, since it cannot rank one node above another. */
function rankOf(profile: Profile, common: readonly CommonFinding[]): number {
  if (profile.policy === "outside") return -1;
  const ofFindings = SEVERITIES.indexOf(findingsBeyond(profile, common)[0]?.severity ?? "info");
  // A node at the skew limit holds the next upgrade back, so it goes just before the plain warnings.
  return profile.skew === "at-limit" ? Math.min(ofFindings, SEVERITIES.indexOf("warning") - 0.5) : ofFindings;
}

function lowestRankOf(rows: readonly Row[], common: readonly CommonFinding[]): number {
  return tallyOf(rows).profiles.reduce((lowest, profile) => Math.min(lowest, rankOf(profile, common)), UNREMARKABLE);
}

function byRank<T>(items: readonly T[], rank: (item: T) => number): T[] {
  return [...groupBy(items, rank)].sort(([a], [b]) => a - b).flatMap(([, alike]) => alike);
}

export function needsAttention(rows: readonly Row[], common: readonly CommonFinding[]): boolean {
  return lowestRankOf(rows, common) < UNREMARKABLE;
}

/** Nodes outside the skew policy, then the others by their worst finding. Equals keep their order. */
export function urgentRowsFirst(rows: readonly Row[], common: readonly CommonFinding[]): readonly Row[] {
  const ranks = new Map(tallyOf(rows).profiles.map((profile) => [profile, rankOf(profile, common)]));
  return byRank(rows, ({ profile }) => ranks.get(profile) ?? UNREMARKABLE);
}

/**
 * Only pools are sorted by urgency. Groups such as versions and zones keep their natural order, which readers expect.
 */
export function urgentPoolsFirst<T extends { rows: readonly Row[] }>(
  pools: readonly T[],
  common: readonly CommonFinding[],
): T[] {
  return byRank(pools, ({ rows }) => lowestRankOf(rows, common));
}
