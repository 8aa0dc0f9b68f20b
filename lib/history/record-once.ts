// One instant of a cluster, for those who keep history from a scheduled job and not a server.
import { setTimeout as sleep } from "node:timers/promises";
import type { Side } from "@/lib/core/diff/side";
import { heldInstant } from "@/lib/core/history/coverage";
import { formatTime, isoOf } from "@/lib/core/history/time";
import { writeFact } from "./database/facts";
import { ABANDONED_MS, isBeingRecorded, periodsOf, recordedUntil } from "./database/periods";
import type { Sighting } from "./database/recording";
import type { HistoryStore } from "./database/store";

const POLL_MS = 100;

export interface RecordedInstant {
  readonly cluster: number;
  readonly at: number;
  readonly notices: readonly string[];
}

/** Once this resolves, history gives the cluster's inventory back for that instant. */
export async function recordOnce(store: HistoryStore, sighting: Omit<Sighting, "at">): Promise<RecordedInstant> {
  const known = store.identify(sighting.name, sighting.capture);
  const byServer = known === null ? null : await recordedByServer(store, known);
  if (byServer) return byServer;
  return store.write(() => {
    const recording = store.begin({ ...sighting, at: Date.now() });
    recording.end();
    return { cluster: recording.cluster, at: recording.since, notices: recording.notices };
  });
}

export function addFacts(store: HistoryStore, { cluster, at }: RecordedInstant, { addons, upgrade }: Side): void {
  store.write((database) => {
    if (addons) writeFact(database, cluster, "addons", at, addons.value);
    if (upgrade) writeFact(database, cluster, "upgrade", at, upgrade.value);
  });
}

/**
 * The time by which to ask for this instant. It has milliseconds only if the whole second would select an earlier
 * instant.
 */
export function timeToAskFor(store: HistoryStore, { cluster, at }: RecordedInstant): string {
  const second = wholeSecondOf(at);
  const periods = store.read((database) => periodsOf(database, cluster));
  return heldInstant(periods, { best: second, earliest: second, latest: at }) === at ? formatTime(at) : isoOf(at);
}

/**
 * If a server is following the cluster, it already records the nodes, and its period must not be broken. A server that
 * was just killed looks the same, so this waits to see the period grow past the present.
 */
async function recordedByServer(store: HistoryStore, cluster: number): Promise<RecordedInstant | null> {
  const until = (): number => store.read((database) => recordedUntil(database, cluster));
  const [mustPass, deadline] = [Math.max(until(), Date.now()), performance.now() + ABANDONED_MS + 1000];
  while (performance.now() < deadline && store.read((database) => isBeingRecorded(database, cluster, Date.now()))) {
    const at = wholeSecondOf(until());
    if (at > mustPass) return { cluster, at, notices: [] };
    await sleep(POLL_MS);
  }
  return null;
}

function wholeSecondOf(time: number): number {
  return time - (time % 1000);
}
