// Karpenter's budget windows: a cron line in UTC says when one opens, and a duration how long it stays open.

import { MINUTE_MS } from "@/lib/core/common/durations";
import { goDuration } from "./go-duration";

const WEEK_MINUTES = 7 * 24 * 60;
const DAYS = ["sun", "mon", "tue", "wed", "thu", "fri", "sat"];
const MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
const SHORTHANDS: ReadonlyMap<string, string> = new Map([
  ["@hourly", "0 * * * *"],
  ["@daily", "0 0 * * *"],
  ["@midnight", "0 0 * * *"],
  ["@weekly", "0 0 * * 0"],
  ["@monthly", "0 0 1 * *"],
  ["@yearly", "0 0 1 1 *"],
  ["@annually", "0 0 1 1 *"],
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
  // Two weeks are walked through. The first only finds the windows that are still open when the second starts.
  let openUntil = 0;
  for (let minute = 0; minute < 2 * WEEK_MINUTES; minute++) {
    openUntil = Math.max(openUntil, minute + (longestFrom[minute % WEEK_MINUTES] ?? 0));
    if (minute >= WEEK_MINUTES && openUntil < minute + 1) return false;
  }
  return true;
}

export function isValidSchedule(schedule: string): boolean {
  return parse(schedule) !== null;
}

/** In minutes since Sunday began. None for a line that cannot be read, or that differs from week to week. */
function openingsOf(schedule: string): number[] {
  const cron = parse(schedule);
  if (!cron || cron.dates.length < 31 || cron.months.length < 12) return [];
  // Where both the date and the day are spelt out, cron fires on either.
  const days = cron.anyDate ? cron.days : valuesOf("*", 0, 6);
  return days.flatMap((day) => cron.hours.flatMap((hour) => cron.minutes.map((min) => (day * 24 + hour) * 60 + min)));
}

type Cron = Record<"minutes" | "hours" | "dates" | "months" | "days", number[]> & { anyDate: boolean };

/** Null for a line that Karpenter refuses. Cron libraries accept more, such as day 7, `L` and a sixth field. */
function parse(schedule: string): Cron | null {
  const line = schedule.trim().toLowerCase();
  const [minute = "", hour = "", date = "", month = "", day = "", ...extra] = (SHORTHANDS.get(line) ?? line).split(
    /\s+/,
  );
  const fields = {
    minutes: valuesOf(minute, 0, 59),
    hours: valuesOf(hour, 0, 23),
    dates: valuesOf(date, 1, 31),
    months: valuesOf(month, 1, 12, MONTHS),
    days: valuesOf(day, 0, 6, DAYS),
  };
  if (extra.length > 0 || Object.values(fields).some(({ length }) => length === 0)) return null;
  return { ...fields, anyDate: /^[*?](\/1)?$/.test(date) };
}

/** What a field such as "0,30", "9-17", "8/2" or "mon-fri" stands for. Nothing, if it cannot be read. */
function valuesOf(field: string, lowest: number, highest: number, names: readonly string[] = []): number[] {
  const values = new Set<number>();
  const numbered = field.replace(/[a-z]+/g, (name) =>
    names.includes(name) ? `${lowest + names.indexOf(name)}` : name,
  );
  for (const term of numbered.split(",").filter(Boolean)) {
    const [match, from, to, step] = /^(?:[*?]|(\d+)(?:-(\d+))?)(?:\/(0*[1-9]\d*))?$/.exec(term) ?? [];
    const first = Number(from ?? lowest);
    const last = Number(to ?? (from === undefined || step ? highest : from));
    if (!match || first < lowest || last > highest || first > last) return [];
    for (let value = first; value <= last; value += Number(step ?? 1)) values.add(value);
  }
  return [...values];
}
