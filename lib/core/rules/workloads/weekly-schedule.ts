// Karpenter's budget windows: a cron line in UTC says when one opens, and a duration how long it stays open.

import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { goDuration } from "./go-duration";

const WEEK_MS = 7 * DAY_MS;
/** Every cron line fires within four years, so a longer window adds nothing. */
const LONGEST_MS = 4 * 366 * DAY_MS;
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
  /** Without a schedule, the window is always open. */
  readonly schedule?: string;
  readonly duration?: string;
}

/** Whether one of the windows is open at every moment of the seven days from `now`. */
export function coverTheWeek(windows: readonly Window[], now: number): boolean {
  if (windows.some(({ schedule }) => schedule === undefined)) return true;
  const spans = windows.flatMap(({ schedule = "", duration = "" }) => {
    const length = Math.min(goDuration(duration) || 0, LONGEST_MS);
    return openingsOf(schedule, now - length, now).map((start) => ({ start, end: start + length }));
  });
  let openUntil = now;
  for (const { start, end } of spans.sort((a, b) => a.start - b.start)) {
    if (start <= openUntil) openUntil = Math.max(openUntil, end);
  }
  return openUntil >= now + WEEK_MS;
}

export function isValidSchedule(schedule: string): boolean {
  return parse(schedule) !== null;
}

/**
 * The times at which a schedule fires: in the week from `now`, and on its last day before that, if not before `since`.
 */
function openingsOf(schedule: string, since: number, now: number): number[] {
  const cron = parse(schedule);
  if (!cron) return [];
  const times = cron.hours.flatMap((hour) => cron.minutes.map((minute) => hour * HOUR_MS + minute * MINUTE_MS));
  const today = now - (now % DAY_MS);
  const days: number[] = [];
  for (let day = today + WEEK_MS; day > since - DAY_MS; day -= DAY_MS) {
    if (!firesOn(cron, new Date(day))) continue;
    days.push(day);
    if (day < today) break;
  }
  return days.flatMap((day) => times.map((time) => day + time));
}

function firesOn({ months, dates, days, needsBoth }: Cron, day: Date): boolean {
  const [isDate, isDay] = [dates.includes(day.getUTCDate()), days.includes(day.getUTCDay())];
  return months.includes(day.getUTCMonth() + 1) && (needsBoth ? isDate && isDay : isDate || isDay);
}

type Cron = Record<"minutes" | "hours" | "dates" | "months" | "days", number[]> & { needsBoth: boolean };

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
  // If both the day of the month and the day of the week are restricted, cron fires when either matches.
  return { ...fields, needsBoth: [date, day].some((field) => /^[*?](\/1)?$/.test(field)) };
}

/** The numbers that a field such as "0,30", "9-17", "8/2" or "mon-fri" stands for. Empty if it cannot be parsed. */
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
