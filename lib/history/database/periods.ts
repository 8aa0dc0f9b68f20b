import type { Period, RecordedPeriod } from "@/lib/core/history/coverage";
import type { ClusterTables } from "./database";

/** How often a running server extends its periods, which is all that it writes while nothing changes. */
export const EXTEND_EVERY_MS = 3000;
/** If an open period has not been extended for this long, the process that recorded it is taken to have died. */
export const ABANDONED_MS = 2 * EXTEND_EVERY_MS;

/** The periods in which the cluster was recorded, oldest first. */
export function periodsOf(tables: ClusterTables): RecordedPeriod[] {
  return tables
    .rows<Period & { unproven: number }>("SELECT * FROM periods WHERE cluster = :cluster ORDER BY since")
    .map(({ since, until, unproven }) => ({ since, until, isUnproven: unproven === 1 }));
}

/** The cluster's last recorded instant, or 0 if it has none. */
export function recordedUntil(tables: ClusterTables): number {
  return tables.value<number>("SELECT max(until) FROM periods WHERE cluster = :cluster") ?? 0;
}

/** Whether some process seems to be following the cluster. One that was just killed still seems so. */
export function isBeingRecorded(tables: ClusterTables): boolean {
  const sql = "SELECT count(*) FROM periods WHERE cluster = :cluster AND open AND until > :lately";
  return tables.value(sql, { lately: Date.now() - ABANDONED_MS }) !== 0;
}
