import { MINUTE_MS } from "@/lib/core/common/durations";
import type { ClusterNode } from "@/lib/core/model/node";
import { versionCounts } from "@/lib/core/model/version-counts";
import type { Database } from "./database";

export const TALLIED_KEYS = ["kubelet", "kernel", "os", "runtime"] as const;
export type TalliedKey = (typeof TALLIED_KEYS)[number];

/** How many real nodes ran each raw version. */
export type Counts = Record<TalliedKey, [version: string, nodes: number][]>;

export interface Tally {
  readonly at: number;
  readonly counts: Counts;
}

export function countsOf(nodes: readonly ClusterNode[]): Counts {
  const { kubelet, kernel, os, runtime } = versionCounts(nodes.filter(({ virtual }) => !virtual));
  return { kubelet: [...kubelet].sort(), kernel: [...kernel].sort(), os: [...os].sort(), runtime: [...runtime].sort() };
}

/** A recorded period keeps its first tally, and the last of each minute. */
export function writeTally(database: Database, period: number, { at, counts }: Tally): void {
  database.run(
    `DELETE FROM tallies WHERE period = :period AND at >= :minute AND at > (SELECT since FROM periods WHERE id = :period)`,
    { period, minute: at - (at % MINUTE_MS) },
  );
  database.run("INSERT INTO tallies VALUES (:period, :at, :counts)", { period, at, counts: JSON.stringify(counts) });
}

/** The counts as they stood at an instant that was recorded. */
export function countsAt(database: Database, cluster: number, at: number): Counts | null {
  const json = database.value<string>(
    `SELECT counts FROM tallies WHERE at <= :at AND period = (
       SELECT id FROM periods WHERE cluster = :cluster AND since <= :at ORDER BY since DESC LIMIT 1
     ) ORDER BY at DESC LIMIT 1`,
    { cluster, at },
  );
  return json === undefined ? null : JSON.parse(json);
}

/** Each change of the counts in a period, oldest first. */
export function talliesBetween(database: Database, cluster: number, from: number, to: number): Tally[] {
  const rows = database.rows<{ at: number; counts: string }>(
    `SELECT at, counts FROM periods JOIN tallies ON period = id
     WHERE cluster = :cluster AND until >= :from AND at BETWEEN :from AND :to ORDER BY at`,
    { cluster, from, to },
  );
  return rows.map(({ at, counts }) => ({ at, counts: JSON.parse(counts) }));
}
