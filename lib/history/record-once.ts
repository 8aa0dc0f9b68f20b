// Records a single instant of a cluster, for keeping history from a scheduled job instead of a server.
import { setTimeout as sleep } from "node:timers/promises";
import type { Side } from "@/lib/core/diff/side";
import { heldInstant } from "@/lib/core/history/coverage";
import { formatTime, isoOf } from "@/lib/core/history/time";
import type { ClusterTables } from "./database/database";
import { writeFact } from "./database/facts";
import { ABANDONED_MS, isBeingRecorded, periodsOf, recordedUntil } from "./database/periods";
import type { Sighting } from "./database/recording";
import type { HistoryStore } from "./database/store";

const POLL_MS = 100;

export interface RecordedInstant {
  readonly tables: ClusterTables;
  readonly at: number;
  readonly notices: readonly string[];
}

/** Records the cluster's inventory as of now, unless a running server is already recording it. */
export async function recordOnce(store: HistoryStore, sighting: Omit<Sighting, "at">): Promise<RecordedInstant> {
  const known = store.identify(sighting.name, sighting.capture);
  const byServer = known === null ? null : await recordedByServer(store.database.of(known));
  if (byServer) return byServer;
  return store.database.write(() => {
    const recording = store.begin({ ...sighting, at: Date.now() });
    recording.end();
    return { tables: recording.tables, at: recording.since, notices: recording.notices };
  });
}

export function addFacts({ tables, at }: RecordedInstant, { addons, upgrade }: Side): void {
  tables.write(() => {
    if (addons) writeFact(tables, "addons", at, addons.value);
    if (upgrade) writeFact(tables, "upgrade", at, upgrade.value);
  });
}

/** The time by which a user can ask for this instant. It has milliseconds only if the second alone is ambiguous. */
export function timeToAskFor({ tables, at }: RecordedInstant): string {
  const second = wholeSecondOf(at);
  return heldInstant(periodsOf(tables), { best: second, earliest: second, latest: at }) === at
    ? formatTime(at)
    : isoOf(at);
}

/**
 * If a server is following the cluster, it already records the nodes, and its period must not be broken. A server that
 * was just killed looks the same, so this waits to see the period grow past the present.
 */
async function recordedByServer(tables: ClusterTables): Promise<RecordedInstant | null> {
  const mustPass = Math.max(recordedUntil(tables), Date.now());
  const deadline = performance.now() + ABANDONED_MS + 1000;
  while (performance.now() < deadline && isBeingRecorded(tables)) {
    const at = wholeSecondOf(recordedUntil(tables));
    if (at > mustPass) return { tables, at, notices: [] };
    await sleep(POLL_MS);
  }
  return null;
}

function wholeSecondOf(time: number): number {
  return time - (time % 1000);
}
