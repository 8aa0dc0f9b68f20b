import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onTestFinished } from "vitest";
import type { Capture } from "@/lib/core/evidence/capture";
import { IN_MEMORY } from "@/lib/history/database/database";
import { HistoryStore } from "@/lib/history/database/store";
import { pastCalled } from "@/lib/history/find-past";
import type { Past } from "@/lib/history/past";
import { captureFor } from "./clusters";
import { type NodeOptions, rawNode } from "./objects";

export const START = Date.parse("2026-06-01T00:00:00Z");

export function emptyHistory(): Promise<HistoryStore> {
  return HistoryStore.forWriting(IN_MEMORY);
}

/** Its folder does not exist yet. */
export function freshHistoryFile(): string {
  const root = mkdtempSync(path.join(os.tmpdir(), "skewboard-history-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  return path.join(root, "data", "history.sqlite");
}

/** A cluster of the nodes "a" and "b", where "a" has these options. */
export function withNodeA(options: NodeOptions = {}): Capture {
  return captureFor({ nodes: [rawNode("a", options), rawNode("b")] });
}

export function prodIn(store: HistoryStore): Past {
  return pastCalled(store, "prod");
}

export function kernelsAt(past: Past, at: number): (string | undefined)[] {
  return past.captureAt(at).evidence.nodes?.items.map(({ nodeInfo }) => nodeInfo.kernelVersion) ?? [];
}

export function rowsIn({ database }: HistoryStore): Record<string, number | null> {
  const tables = ["clusters", "periods", "nodes", "states", "templates", "facts", "tallies"];
  return Object.fromEntries(tables.map((table) => [table, database.value<number>(`SELECT count(*) FROM ${table}`)]));
}
