import { unique } from "@/lib/core/common/collections";
import { compareNatural } from "@/lib/core/versions/version";
import { heldInstant, type Period, unrecordedBetween } from "./coverage";

const BARS = 60;
/** More colours than this cannot be told apart, so the oldest versions share one. */
const MOST_VERSIONS = 8;

export interface Bar extends Period {
  /** The last recorded instant in the bar, which is when its counts were taken. Null if nothing in it was recorded. */
  readonly at: number | null;
  /** How many nodes ran each version, in the order of `versions`. */
  readonly counts: readonly number[];
}

/** Nodes by version over time, as the History and Rollout screens draw them. */
export interface VersionSeries {
  period: Period;
  /** Newest first. Null stands for all the older ones. */
  versions: (string | null)[];
  bars: Bar[];
  unrecorded: Period[];
}

/** `countsAt` returns how many nodes ran each version. It is called only for instants within `recorded`. */
export function versionSeries(
  period: Period,
  recorded: readonly Period[],
  countsAt: (at: number) => Iterable<readonly [version: string, nodes: number]> | undefined,
): VersionSeries {
  const edge = (index: number): number => period.since + Math.round(((period.until - period.since) * index) / BARS);
  const sampled = Array.from({ length: BARS }, (_, index) => {
    const bar = { since: edge(index), until: edge(index + 1) };
    const at = heldInstant(recorded, { earliest: bar.since, latest: bar.until, best: bar.until });
    return { ...bar, at, counts: new Map(at === null ? [] : countsAt(at)) };
  });
  const all = unique(sampled.flatMap(({ counts }) => [...counts.keys()])).sort((a, b) => compareNatural(b, a));
  const named = all.length > MOST_VERSIONS ? all.slice(0, MOST_VERSIONS - 1) : all;
  const older = all.slice(named.length);
  const groups = [...named.map((version) => [version]), ...(older.length > 0 ? [older] : [])];
  return {
    period,
    versions: older.length > 0 ? [...named, null] : named,
    bars: sampled.map(({ counts, ...bar }) => ({
      ...bar,
      counts: groups.map((group) => group.reduce((sum, version) => sum + (counts.get(version) ?? 0), 0)),
    })),
    unrecorded: unrecordedBetween(recorded, period.since, period.until),
  };
}
