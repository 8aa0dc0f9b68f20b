// Which times history can answer for. Between two watches it knows nothing, however alike their ends are.
import { least } from "@/lib/core/common/collections";
import { DAY_MS } from "@/lib/core/common/durations";
import { Problem } from "@/lib/core/common/problem";
import { plural } from "@/lib/core/common/text";
import { dayOf, formatTime, type Moment } from "./time";

export interface Period {
  readonly since: number;
  readonly until: number;
}

/** A period in which a cluster was followed without a break. A saved snapshot is one of no length. */
export interface Watch extends Period {
  /** It began with none of the nodes that the watch before it ended with, so it may be of another cluster. */
  readonly afresh: boolean;
}

/** The instant that meets a moment best, or null if none was watched. */
export function heldInstant(watches: readonly Period[], { best, earliest, latest }: Moment): number | null {
  const candidates = watches
    .filter(({ since, until }) => since <= latest && until >= earliest)
    .map(({ since, until }) => Math.min(Math.max(best, since), until));
  return least(candidates, (a, b) => Math.abs(a - best) - Math.abs(b - best)) ?? null;
}

/** The periods between two instants in which the cluster was not watched. `watches` is oldest first. */
export function gapsBetween(watches: readonly Period[], from: number, to: number): Period[] {
  const gaps: Period[] = [];
  let since = from;
  for (const watch of watches) {
    if (watch.until < from || watch.since > to) continue;
    // A watch that begins in the very next millisecond carries on from the one before.
    if (watch.since > since + 1) gaps.push({ since, until: watch.since });
    since = watch.until;
  }
  return since < to ? [...gaps, { since, until: to }] : gaps;
}

/** When, between two instants, the name may have passed to another cluster. */
export function freshStartsBetween(watches: readonly Watch[], from: number, to: number): number[] {
  return watches.filter(({ afresh, since }) => afresh && since > from && since <= to).map(({ since }) => since);
}

export function formatPeriod({ since, until }: Period): string {
  const [first, last] = [formatTime(since), formatTime(until)];
  return first === last ? first : `${first} to ${last}`;
}

/** Says what is held in place of a moment that is not. */
export function notHeld(cluster: string, watches: readonly Period[], moment: Moment): Problem {
  const [first] = watches;
  const last = watches.at(-1);
  if (!first || !last) {
    const hint = "It is recorded while `skewboard serve` follows it, and by `skewboard snapshot --save`.";
    return new Problem("no-history", `History holds nothing of ${cluster}.`, hint, 404);
  }
  const isDay = moment.latest - moment.earliest === DAY_MS - 1;
  const asked = isDay ? `on ${dayOf(moment.best)}` : `at ${formatTime(moment.best)}`;
  const whole = formatPeriod({ since: first.since, until: last.until });
  const { length } = gapsBetween(watches, first.since, last.until);
  const gaps = length > 0 ? `, with ${plural(length, "gap")}` : "";
  const nearest = [
    watches.findLast(({ until }) => until < moment.best),
    watches.find(({ since }) => since > moment.best),
  ];
  const periods = nearest.flatMap((watch) => (watch ? formatPeriod(watch) : []));
  return new Problem(
    "no-history",
    `History holds nothing of ${cluster} ${asked}. It holds ${whole}${gaps}.`,
    gaps ? `Choose a time that was watched. Nearest: ${periods.join(", and ")}.` : "Choose a time in that period.",
    404,
  );
}
