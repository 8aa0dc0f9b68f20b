// Karpenter's budget windows: a cron line in UTC says when one opens, and a duration how long it stays open.

import { MINUTE_MS } from "@/lib/core/common/durations";
import { goDuration } from "./go-duration";

const WEEK_MINUTES = 7 * 24 * 60;
const DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const SHORTHANDS: ReadonlyMap<string, string> = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
]);

export interface Window {
  /** Without one, the window is always open. */
  readonly schedule?: string;
  readonly duration?: string;
}

/** Whether at every moment of the week one of the windows is open. */
export function coverTheWeek(windows: readonly Window[]): boolean {
  if (windows.some(({ schedule }) => schedule === undefined)) return true;
  const longestFrom = new Float64Array(WEEK_MINUTES);
  for (const { schedule = "", duration = "" } of windows) {
    const minutes = goDuration(duration) / MINUTE_MS || 0;
    for (const opening of openingsOf(schedule)) longestFrom[opening] = Math.max(longestFrom[opening] ?? 0, minutes);
  }
  // The first week only finds out what is still open when the second starts.
  let openUntil = 0;
  for (let minute = 0; minute < 2 * WEEK_MINUTES; minute++) {
    openUntil = Math.max(openUntil, minute + (longestFrom[minute % WEEK_MINUTES] ?? 0));
    if (minute >= WEEK_MINUTES && openUntil < minute + 1) return false;
  }
  return true;
}

/** In minutes since Sunday began. None for a line that cannot be read, or that differs from week to week. */
function openingsOf(schedule: string): number[] {
  const line = schedule.trim().toLowerCase();
  const [minute = "", hour = "", date = "", month = "", day = ""] = (SHORTHANDS.get(line) ?? line).split(/\s+/);
  if (valuesOf(date, 1, 31).length < 31 || valuesOf(month, 1, 12).length < 12) return [];
  // Where both the date and the day are spelt out, cron fires on either.
  const days = /^[*?](\/1)?$/.test(date) ? day.replace(/[a-z]+/g, (name) => String(DAYS.indexOf(name))) : "*";
  const [hours, minutes] = [valuesOf(hour, 0, 23), valuesOf(minute, 0, 59)];
  return valuesOf(days, 0, 6).flatMap((d) => hours.flatMap((h) => minutes.map((m) => (d * 24 + h) * 60 + m)));
}

/** What a field such as "0,30", "9-17" or "8/2" stands for. */
function valuesOf(field: string, lowest: number, highest: number): number[] {
  const values = new Set<number>();
  for (const term of field.split(",")) {
    const [match, from, to, step] = /^(?:[*?]|(\d+)(?:-(\d+))?)(?:\/([1-9]\d*))?$/.exec(term) ?? [];
    const first = Number(from ?? lowest);
    const last = Number(to ?? (from === undefined || step ? highest : from));
    if (!match || first < lowest || last > highest) return [];
    for (let value = first; value <= last; value += Number(step ?? 1)) values.add(value);
  }
  return [...values];
}
