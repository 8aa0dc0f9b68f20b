import { DAY_MS } from "@/lib/core/common/durations";
import { heldInstant, type Period } from "@/lib/core/history/coverage";
import { type VersionSeries, versionSeries } from "@/lib/core/history/series";
import { atItsStart, exactly, type Moment } from "@/lib/core/history/time";
import type { TalliedKey } from "@/lib/history/database/tallies";
import type { Past } from "@/lib/history/past";

const DEFAULT_DAYS = 30;

/** The period runs from the first to the last recorded instant within the period that was asked for. */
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
  const recorded = past.periods();
  const held = { since: recorded[0]?.since ?? now, until: recorded.at(-1)?.until ?? now };
  const end = to ?? exactly(held.until);
  const start = from ? atItsStart(from) : exactly(Math.min(end.best, held.until) - DEFAULT_DAYS * DAY_MS);
  // If an end of the period was not recorded, it moves to the nearest recorded instant inside, and the page says so.
  const until = heldInstant(recorded, end) ?? heldInstant(recorded, { ...end, earliest: start.earliest });
  const since = until && (heldInstant(recorded, start) ?? heldInstant(recorded, { ...start, latest: until }));
  if (until === null || since === null) throw past.notHeld(until === null ? end : start);

  const period = { since: Math.min(since, until), until: Math.max(since, until) };
  return { held, ...versionSeries(period, recorded, (at) => past.countsAt(at)?.[by]) };
}
