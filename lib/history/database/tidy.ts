import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import { formatPeriod } from "@/lib/core/history/coverage";
import type { Database } from "./database";

/** After this long, a chart needs one tally for each hour and not for each minute. */
const DETAILED_MS = 2 * DAY_MS;

const ITS_PERIODS = "period IN (SELECT id FROM periods WHERE cluster = :cluster)";

/** A row from before the cut-off is kept if it still gives the state at the cut-off. */
const REMOVALS = [
  "DELETE FROM periods WHERE cluster = :cluster AND until < :cutOff",
  "UPDATE periods SET since = :cutOff WHERE cluster = :cluster AND since < :cutOff",
  "DELETE FROM nodes WHERE cluster = :cluster AND gone <= :cutOff",
  `DELETE FROM states WHERE node IN (SELECT id FROM nodes WHERE cluster = :cluster AND joined < :cutOff) AND at < (
     SELECT max(at) FROM states AS later WHERE node = states.node AND part = states.part AND at <= :cutOff
   )`,
  `DELETE FROM facts WHERE cluster = :cluster AND at < (
     SELECT max(at) FROM facts AS later WHERE cluster = :cluster AND kind = facts.kind AND at <= :cutOff
   )`,
  `DELETE FROM tallies WHERE ${ITS_PERIODS} AND at < (
     SELECT max(at) FROM tallies AS later WHERE period = tallies.period AND at <= :cutOff
   )`,
];

/** Tallies only speed up the chart, so thinning them loses no history. */
const THINNING = `DELETE FROM tallies WHERE ${ITS_PERIODS} AND at < :detailedSince
  AND at > (SELECT since FROM periods WHERE id = period) AND EXISTS (
    SELECT 1 FROM tallies AS later
    WHERE period = tallies.period AND at > tallies.at AND at < tallies.at - tallies.at % ${HOUR_MS} + ${HOUR_MS}
  )`;

/**
 * The daily upkeep of some clusters' history. With `days`, it deletes what is older, and says what that was. Every
 * answer about a later time stays as it was.
 */
export function tidy(
  database: Database,
  clusters: { id: number; name: string; now: number }[],
  days?: number,
): string[] {
  return database.write(() => {
    const notices = clusters.flatMap(({ id, name, now }) => {
      const tables = database.of(id);
      tables.run(THINNING, { detailedSince: now - DETAILED_MS });
      if (days === undefined) return [];
      // Whole days go at a time, so a restart finds nothing more to delete.
      const cutOff = now - (now % DAY_MS) - days * DAY_MS;
      const since = tables.value<number>("SELECT min(since) FROM periods WHERE cluster = :cluster") ?? cutOff;
      if (since >= cutOff) return [];
      for (const removal of REMOVALS) tables.run(removal, { cutOff });
      const deleted = formatPeriod({ since, until: cutOff });
      return `The history of ${name} from ${deleted} was deleted, as --history-days ${days} asks.`;
    });
    // This reads every state of every cluster, so it runs only once.
    if (notices.length > 0) database.run("DELETE FROM templates WHERE id NOT IN (SELECT template FROM states)");
    return notices;
  });
}
