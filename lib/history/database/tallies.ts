import { MINUTE_MS } from "@/lib/core/common/durations";
import type { ClusterNode } from "@/lib/core/model/node";
import { versionCounts } from "@/lib/core/model/version-counts";
import type { ClusterTables } from "./database";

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
export function writeTally(tables: ClusterTables, period: number, { at, counts }: Tally): void {
  tables.run(
    `DELETE FROM tallies WHERE period = :period AND at >= :minute AND at > (SELECT since FROM periods WHERE id = :period)`,
    { period, minute: at - (at % MINUTE_MS) },
  );
  tables.run("INSERT INTO tallies VALUES (:period, :at, :counts)", { period, at, counts: JSON.stringify(counts) });
}

/** The counts as they stood at an instant that was recorded. */
export function countsAt(tables: ClusterTables, at: number): Counts | null {
  return tables.json(
    `SELECT counts FROM tallies WHERE at <= :at AND period = (
       SELECT id FROM periods WHERE cluster = :cluster AND since <= :at ORDER BY since DESC LIMIT 1
     ) ORDER BY at DESC LIMIT 1`,
    { at },
  );
}

/** Each change of the counts in a period, oldest first. */
export function talliesBetween(tables: ClusterTables, from: number, to: number): Tally[] {
  return tables.json(
    `SELECT json_group_array(json_object('at', at, 'counts', json(counts)) ORDER BY at)
     FROM periods JOIN tallies ON period = id WHERE cluster = :cluster AND until >= :from AND at BETWEEN :from AND :to`,
    { from, to },
  );
}
