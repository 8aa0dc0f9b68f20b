import { unique } from "@/lib/core/common/collections";
import { DAY_MS } from "@/lib/core/common/durations";
import { gapsBetween, heldInstant, notHeld, type Period } from "@/lib/core/history/coverage";
import { exactly, type Moment } from "@/lib/core/history/time";
import { compareNatural } from "@/lib/core/versions/version";
import type { TalliedKey } from "@/lib/history/database/tallies";
import type { Past } from "@/lib/history/past";

const BARS = 60;
/** More colours than this cannot be told apart, so the oldest versions share one. */
const MOST_VERSIONS = 8;
const DEFAULT_DAYS = 30;

export interface Bar extends Period {
  /** The last instant in it that was watched, which its counts are of. Null if it is wholly in a gap. */
  readonly at: number | null;
  /** In the order of `versions`. */
  readonly counts: readonly number[];
}

export interface HistoryScreen {
  /** All that history holds of the cluster. */
  held: Period;
  /** The first and the last watched instant of the period that was asked for. */
  period: Period;
  /** Newest first. Null stands for all the older ones. */
  versions: (string | null)[];
  bars: Bar[];
  gaps: Period[];
}

interface Asked {
  readonly from?: Moment;
  readonly to?: Moment;
  readonly by: TalliedKey;
}

export function historyScreen(past: Past, { from, to, by }: Asked, now: number): HistoryScreen {
  const watches = past.watches();
  const held = { since: watches[0]?.since ?? now, until: watches.at(-1)?.until ?? now };
  const end = to ?? exactly(now);
  const start = from ?? exactly(Math.min(end.best, held.until) - DEFAULT_DAYS * DAY_MS);
  // An end that falls in a gap moves inwards, and the page says which instants it then shows.
  const until = heldInstant(watches, end) ?? heldInstant(watches, { ...end, earliest: start.earliest });
  const since = until && (heldInstant(watches, start) ?? heldInstant(watches, { ...start, latest: until }));
  if (until === null || since === null) throw notHeld(past.name, watches, until === null ? end : start);

  const period = { since: Math.min(since, until), until: Math.max(since, until) };
  const edge = (index: number): number => period.since + Math.round(((period.until - period.since) * index) / BARS);
  const sampled = Array.from({ length: BARS }, (_, index) => {
    const bar = { since: edge(index), until: edge(index + 1) };
    const at = heldInstant(watches, { earliest: bar.since, latest: bar.until, best: bar.until });
    return { ...bar, at, counts: new Map(at === null ? [] : past.store.countsAt(past.name, at)?.[by]) };
  });
  const all = unique(sampled.flatMap(({ counts }) => [...counts.keys()])).sort((a, b) => compareNatural(b, a));
  const named = all.length > MOST_VERSIONS ? all.slice(0, MOST_VERSIONS - 1) : all;
  const older = all.slice(named.length);
  const groups = [...named.map((version) => [version]), ...(older.length > 0 ? [older] : [])];
  return {
    held,
    period,
    versions: older.length > 0 ? [...named, null] : named,
    bars: sampled.map(({ counts, ...bar }) => ({
      ...bar,
      counts: groups.map((group) => group.reduce((sum, version) => sum + (counts.get(version) ?? 0), 0)),
    })),
    gaps: gapsBetween(watches, period.since, period.until),
  };
}
