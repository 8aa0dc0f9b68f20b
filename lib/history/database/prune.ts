import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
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

/**
 * Deletes a cluster's history from before the cut-off. Every answer about a later time stays as it was.
 * Gives the first instant that was deleted, or null if there was nothing so old.
 */
export function deleteBefore(database: Database, cluster: number, cutOff: number): number | null {
  const sql = "SELECT min(since) FROM periods WHERE cluster = :cluster AND since < :cutOff";
  const first = database.value<number | null>(sql, { cluster, cutOff }) ?? null;
  if (first !== null) for (const removal of REMOVALS) database.run(removal, { cluster, cutOff });
  return first;
}

/** It reads every state of every cluster, so call it once after all deletions. */
export function deleteUnusedTemplates(database: Database): void {
  database.run("DELETE FROM templates WHERE id NOT IN (SELECT template FROM states)");
}

/** Tallies only speed up the chart, so thinning them loses no history. */
export function thinTallies(database: Database, cluster: number, now: number): void {
  database.run(
    `DELETE FROM tallies WHERE ${ITS_PERIODS} AND at < :detailedSince
     AND at > (SELECT since FROM periods WHERE id = period) AND EXISTS (
       SELECT 1 FROM tallies AS later
       WHERE period = tallies.period AND at > tallies.at AND at < tallies.at - tallies.at % ${HOUR_MS} + ${HOUR_MS}
     )`,
    { cluster, detailedSince: now - DETAILED_MS },
  );
}
