// Which times history covers. Nothing is assumed about the time between two recorded periods, even if the cluster looks
// the same at both ends.
import { least } from "@/lib/core/common/collections";
import { DAY_MS } from "@/lib/core/common/durations";
import { Problem } from "@/lib/core/common/problem";
import { plural } from "@/lib/core/common/text";
import { dayOf, formatTime, type Moment } from "./time";

export interface Period {
  readonly since: number;
  readonly until: number;
}

/** A period in which a cluster was recorded without a break. A saved snapshot is a period of zero length. */
export interface RecordedPeriod extends Period {
  /**
   * Only the cluster's name links this period to the one before: they share no node, and there was no UID to compare.
   */
  readonly isUnproven: boolean;
}

/** The recorded instant that is closest to the time asked for, within that time's range. Null if none was recorded. */
export function heldInstant(periods: readonly Period[], { best, earliest, latest }: Moment): number | null {
  const candidates = periods
    .filter(({ since, until }) => since <= latest && until >= earliest)
    .map(({ since, until }) => Math.min(Math.max(best, since), until));
  return least(candidates, (a, b) => Math.abs(a - best) - Math.abs(b - best)) ?? null;
}

/** The periods between two instants in which the cluster was not recorded. `periods` is oldest first. */
export function unrecordedBetween(periods: readonly Period[], from: number, to: number): Period[] {
  const unrecorded: Period[] = [];
  let since = from;
  for (const period of periods) {
    if (period.until < from || period.since > to) continue;
    // A period that begins in the very next millisecond carries on from the one before.
    if (period.since > since + 1) unrecorded.push({ since, until: period.since });
    since = period.until;
  }
  return since < to ? [...unrecorded, { since, until: to }] : unrecorded;
}

/** The times between `from` and `to` at which a different cluster may have taken over the name. */
export function unprovenStartsBetween(periods: readonly RecordedPeriod[], from: number, to: number): number[] {
  return periods.filter(({ isUnproven, since }) => isUnproven && since > from && since <= to).map(({ since }) => since);
}

export function formatPeriod({ since, until }: Period): string {
  const [first, last] = [formatTime(since), formatTime(until)];
  return first === last ? first : `${first} to ${last}`;
}

/** The error for a time that history does not hold. It says which times history does hold. */
export function notHeld(cluster: string, periods: readonly Period[], moment: Moment): Problem {
  const [first] = periods;
  const last = periods.at(-1);
  if (!first || !last) {
    const hint = "It is recorded while `skewboard serve` follows it, and by `skewboard snapshot --save`.";
    return new Problem("no-history", `History holds nothing of ${cluster}.`, hint, 404);
  }
  const isDay = moment.latest - moment.earliest === DAY_MS - 1;
  const asked = isDay ? `on ${dayOf(moment.best)}` : `at ${formatTime(moment.best)}`;
  const whole = formatPeriod({ since: first.since, until: last.until });
  const { length } = unrecordedBetween(periods, first.since, last.until);
  const breaks = length > 0 ? `, with ${plural(length, "break")}` : "";
  const nearest = [
    periods.findLast(({ until }) => until < moment.best),
    periods.find(({ since }) => since > moment.best),
  ];
  const choices = nearest.flatMap((period) => (period ? formatPeriod(period) : []));
  return new Problem(
    "no-history",
    `History holds nothing of ${cluster} ${asked}. It holds ${whole}${breaks}.`,
    breaks ? `Choose a time that was recorded. Nearest: ${choices.join(", and ")}.` : "Choose a time in that period.",
    404,
  );
}
