import { DAY_MS } from "@/lib/core/common/durations";
import { heldInstant, notHeld, type Period } from "@/lib/core/history/coverage";
import { type VersionSeries, versionSeries } from "@/lib/core/history/series";
import { exactly, type Moment } from "@/lib/core/history/time";
import type { TalliedKey } from "@/lib/history/database/tallies";
import type { Past } from "@/lib/history/past";

const DEFAULT_DAYS = 30;

/** Its period is from the first to the last watched instant of the one that was asked for. */
export interface HistoryScreen extends VersionSeries {
  /** All that history holds of the cluster. */
  held: Period;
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
  return { held, ...versionSeries(period, watches, (at) => past.store.countsAt(past.name, at)?.[by]) };
}
