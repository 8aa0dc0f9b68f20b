import type { Criteria } from "@/lib/core/assess/criteria";
import { historyFile } from "@/lib/history/database/open";
import { HistoryStore } from "@/lib/history/database/store";
import type { ClusterSource } from "@/lib/sources/source";

/** The history to record these clusters in: the user's own, or for the samples a made-up one. */
export async function openHistoryOf(sources: readonly ClusterSource[], criteria: Criteria): Promise<HistoryStore> {
  if (!sources.some(({ kind }) => kind === "sample")) return HistoryStore.forWriting(historyFile());
  return (await import("@/lib/history/sample-history")).sampleHistory(sources, criteria);
}
