import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import type { Database } from "./database";

/** After this long, a chart needs one tally for each hour and not for each minute. */
const DETAILED_MS = 2 * DAY_MS;

/** A row from before the cut-off stays for as long as it is the one that tells how things stood at the cut-off. */
const REMOVALS = [
  "DELETE FROM watches WHERE until < :cutOff AND NOT (open AND until > :recently)",
  "UPDATE watches SET since = min(until, :cutOff) WHERE since < :cutOff",
  "DELETE FROM clusters WHERE id NOT IN (SELECT cluster FROM watches)",
  "DELETE FROM nodes WHERE cluster IN (SELECT id FROM clusters) AND gone <= :cutOff",
  `DELETE FROM states WHERE node IN (SELECT id FROM nodes WHERE joined < :cutOff) AND at < (
     SELECT max(at) FROM states AS later WHERE node = states.node AND part = states.part AND at <= :cutOff
   )`,
  `DELETE FROM facts WHERE at < (
     SELECT max(at) FROM facts AS later WHERE cluster = facts.cluster AND kind = facts.kind AND at <= :cutOff
   )`,
  `DELETE FROM tallies WHERE at < (
     SELECT max(at) FROM tallies AS later WHERE watch = tallies.watch AND at <= :cutOff
   )`,
];

/** Removes what is older than `days`. Every answer about a later time stays as it was. */
export function prune(database: Database, now: number, days: number): void {
  const bindings = { cutOff: now - days * DAY_MS, recently: now - HOUR_MS };
  database.write(() => {
    if (database.value("SELECT count(*) FROM watches WHERE since < :cutOff", bindings) !== 0) {
      for (const sql of REMOVALS) database.run(sql, bindings);
      database.run("DELETE FROM templates WHERE id NOT IN (SELECT template FROM states)");
    }
    database.run(
      `DELETE FROM tallies WHERE at < :detailedSince AND at > (SELECT since FROM watches WHERE id = watch) AND EXISTS (
         SELECT 1 FROM tallies AS later
         WHERE watch = tallies.watch AND at > tallies.at AND at < tallies.at - tallies.at % ${HOUR_MS} + ${HOUR_MS}
       )`,
      { detailedSince: now - DETAILED_MS },
    );
  });
}
