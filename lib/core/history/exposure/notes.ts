// The notes that say what a report on advisories may be missing.
import { ADVISORY_CAVEAT } from "@/lib/core/addons/exposure";
import { formatDuration, listOf, plural } from "@/lib/core/common/text";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { type Period, unrecordedBetween } from "../coverage";
import { formatInstant } from "../time";
import type { ClusterHistory } from "./episodes";
import type { AdvisoryTerms } from "./terms";

export function notesOf(advisories: readonly AdvisoryTerms[], clusters: readonly ClusterHistory[]): string[] {
  const start = Math.min(...advisories.map((terms) => terms.start));
  const read = clusters.filter(({ assessment }) => assessment.capture);
  const recorded = read.filter(({ periods }) => periods.length > 0);
  const about = (label: string, members: readonly ClusterHistory[], detail?: (each: ClusterHistory) => string) => {
    const named = members.map((each) => [publicName(each.assessment.name), detail?.(each)].join(" ").trim());
    return members.length > 0 && `${label}: ${listOf(named, 5)}.`;
  };
  return [
    about(
      "Not read, and so left out",
      clusters.filter(({ assessment }) => !assessment.capture),
    ),
    about(
      "Not answering, and so shown as last seen",
      read.filter(({ assessment }) => assessment.state === "stale"),
      ({ seenAt }) => `(${formatInstant(seenAt)})`,
    ),
    about(
      "Read from a file, and so shown as of the time in brackets",
      read.filter(({ assessment }) => assessment.kind === "file"),
      ({ seenAt }) => `(${formatInstant(seenAt)})`,
    ),
    about(
      "Without history, nodes that are already fixed or gone cannot be listed",
      read.filter(({ periods }) => periods.length === 0),
    ),
    about(
      "Nodes that were fixed or left before history began cannot be listed",
      recorded.filter(({ periods }) => (periods[0]?.since ?? 0) > start),
      ({ periods }) => `(from ${formatInstant(periods[0]?.since ?? 0)})`,
    ),
    about(
      "History has gaps. A change during one is dated with a range, and a node that came and went during one is missing",
      recorded.filter((each) => unrecordedPeriodsOf(each, start).length > 0),
      (each) => {
        const unrecorded = unrecordedPeriodsOf(each, start);
        const length = unrecorded.reduce((sum, { since, until }) => sum + until - since, 0);
        return `(${plural(unrecorded.length, "gap")}, ${formatDuration(length)})`;
      },
    ),
    about(
      "Part of the history may be of another cluster of the same name",
      recorded.filter(({ periods }) => periods.some(({ isUnproven, since }) => isUnproven && since > start)),
    ),
    (advisories.length !== 1 || !advisories[0]?.about.declared) && ADVISORY_CAVEAT,
  ].filter((note) => note !== false);
}

/** The unrecorded periods within a cluster's history, from `start` on. */
export function unrecordedPeriodsOf({ periods }: ClusterHistory, start: number): Period[] {
  return unrecordedBetween(periods, Math.max(start, periods[0]?.since ?? 0), periods.at(-1)?.until ?? 0);
}
