// Each row of a cluster is a difference from the row before, so rows must be in order of time. A row that a wrong clock
// dated in the future would block all later ones.
import { DAY_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { formatDuration } from "@/lib/core/common/text";
import { formatTime } from "@/lib/core/history/time";
import type { ClusterTables } from "./database";
import { recordedUntil } from "./periods";
import { NEVER } from "./schema";

/** Clocks are normally corrected by up to this much. After such a step, new rows are dated after the last one. */
export const CLOCK_STEP_MS = 10_000;
/** A smaller difference from the cluster's clock is not worth a notice. */
const WRONG_CLOCK_MS = MINUTE_MS;
/**
 * Rows that are dated in the future are moved back. If the clock's error was not recorded, the distance is a guess, so
 * they are moved only if they span less than this.
 */
const MOST_GUESSED_MS = DAY_MS;

export interface ClockCorrection {
  /** What to add to this machine's time, so that new rows come after the stored ones. */
  readonly offset: number;
  /** How far the new rows will be ahead of the cluster's clock. It is 0 unless they are plainly ahead. */
  readonly ahead: number;
  readonly notices: readonly string[];
}

/** Ensures that new rows are dated after the stored rows. `clockAhead` is this machine's lead over the cluster. */
export function prepareDating(tables: ClusterTables, now: number, clockAhead: number): ClockCorrection {
  const notices: string[] = [];
  const latest = recordedUntil(tables);
  const present = now + Math.max(0, -clockAhead);
  if (latest > present + CLOCK_STEP_MS) {
    const outcome = moveBack(tables, now)
      ? "Those rows have been moved to before the present, so their times may be a little off."
      : "New rows are dated just after that.";
    notices.push(`History had rows up to ${formatTime(latest)}, which is in the future. ${outcome}`);
  }

  const offset = recordedUntil(tables) > now + CLOCK_STEP_MS ? present - now : 0;
  if (Math.abs(clockAhead) <= WRONG_CLOCK_MS) return { offset, ahead: 0, notices };
  const error = `${formatDuration(Math.abs(clockAhead))} ${clockAhead > 0 ? "ahead of" : "behind"}`;
  const used = offset > 0 ? "the cluster's" : "this machine's";
  notices.push(`This machine's clock is ${error} the cluster's. History is dated by ${used} clock.`);
  return { offset, ahead: Math.max(0, clockAhead), notices };
}

interface PeriodRow {
  readonly since: number;
  readonly until: number;
  readonly ahead: number;
}

const OF_CLUSTER = "cluster = :cluster";

/** Every time that is stored: its table, its column, and which of the table's rows are a cluster's. */
const TIMES = [
  ["periods", "since", OF_CLUSTER],
  ["periods", "until", OF_CLUSTER],
  ["nodes", "joined", OF_CLUSTER],
  ["nodes", "gone", `${OF_CLUSTER} AND gone < ${NEVER}`],
  ["states", "at", `node IN (SELECT id FROM nodes WHERE ${OF_CLUSTER} AND gone >= :since)`],
  ["facts", "at", OF_CLUSTER],
  ["facts", "confirmed", OF_CLUSTER],
  ["tallies", "at", `period IN (SELECT id FROM periods WHERE ${OF_CLUSTER})`],
] as const;

/**
 * Moves the periods that end after `now` back in time, keeping their order. Returns false, and moves nothing, if that
 * would be too much of a guess.
 */
function moveBack(tables: ClusterTables, now: number): boolean {
  const future = tables.rows<PeriodRow>(
    `SELECT since, until, clock_ahead AS ahead FROM periods WHERE ${OF_CLUSTER} AND until > :now ORDER BY since`,
    { now },
  );
  const guessed = future.filter(({ ahead }) => ahead === 0);
  if ((guessed.at(-1)?.until ?? 0) - (guessed[0]?.since ?? 0) > MOST_GUESSED_MS) return false;

  const bindings = { since: future[0]?.since ?? NEVER };
  const selects = TIMES.map(
    ([table, at, rows]) => `SELECT ${at} AS at FROM ${table} WHERE ${rows} AND ${at} >= :since`,
  );
  const times = tables.rows<{ at: number }>(`${selects.join(" UNION ")} ORDER BY 1`, bindings).map(({ at }) => at);
  const floor = tables.value<number>(`SELECT max(until) FROM periods WHERE ${OF_CLUSTER} AND since < :since`, bindings);

  tables.execute("CREATE TEMP TABLE moves (old INTEGER PRIMARY KEY, new INTEGER NOT NULL)");
  const moves = JSON.stringify([...newTimes(times, future, floor ?? 0, now)]);
  tables.run("INSERT INTO moves SELECT value ->> 0, value ->> 1 FROM json_each(:moves)", { moves });
  tables.run(`UPDATE periods SET clock_ahead = 0 WHERE ${OF_CLUSTER} AND since >= :since`, bindings);
  // The states are found by their nodes' times, so they move first.
  for (const [table, at, rows] of TIMES.toReversed()) {
    // Times are part of the keys. They are made negative first, so that a moved row collides with no other.
    const moved = `-(SELECT new FROM moves WHERE old = ${at})`;
    tables.run(`UPDATE ${table} SET ${at} = ${moved} WHERE ${rows} AND ${at} >= :since`, bindings);
    tables.run(`UPDATE ${table} SET ${at} = -${at} WHERE ${rows} AND ${at} < 0`, bindings);
  }
  tables.execute("DROP TABLE moves");
  return true;
}

/** Maps old times to new. A period moves back by its clock's error, and far enough to end before the next period. */
function newTimes(times: number[], periods: readonly PeriodRow[], floor: number, now: number): Map<number, number> {
  let next = now;
  const shifts = periods.toReversed().map(({ since, until, ahead }) => {
    const shift = Math.max(ahead, until - next + 1000);
    next = since - shift;
    return { since, shift };
  });
  let last = floor;
  return new Map(
    times.map((time) => {
      last = Math.max(last + 1, time - (shifts.find(({ since }) => since <= time)?.shift ?? 0));
      return [time, last];
    }),
  );
}
