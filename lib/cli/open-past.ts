import type { Criteria } from "@/lib/core/assess/criteria";
import { detailOf, Problem } from "@/lib/core/common/problem";
import type { ClusterIdentity, Reading } from "@/lib/core/evidence/reading";
import type { Moment } from "@/lib/core/history/time";
import { historyFile } from "@/lib/history/database/open";
import { HistoryStore } from "@/lib/history/database/store";
import { Past } from "@/lib/history/past";
import type { ClusterSource } from "@/lib/sources/source";
import { openHistoryOf } from "./open-history";
import { noKubeconfig, openSources, type Sources } from "./open-sources";
import type { SharedOptions } from "./options";

/** The history of each cluster that the source flags choose. No cluster is contacted. */
export async function openPasts(
  options: SharedOptions,
  criteria: Criteria,
): Promise<(ClusterIdentity & { past: Past })[]> {
  if (options.filename) {
    throw new Problem(
      "bad-usage",
      "A file has no history, since files are never stored.",
      "Leave out -f, or the time.",
    );
  }
  const stored = options.demo ? null : await HistoryStore.forReading(historyFile());
  // A cluster that has been deleted has no context any more, and still has its history.
  if (stored && options.context?.every((name) => stored.names().includes(name))) {
    return [...new Set(options.context)].map((name) => ({ name, kind: "live", past: new Past(stored, name) }));
  }
  const sources = await openSources(options, criteria);
  if (!sources) throw noKubeconfig();
  const store = options.demo ? await openHistoryOf(sources.chosen, criteria) : stored;
  if (!store) {
    const hint = "It is recorded while `skewboard serve` follows a cluster, and by `skewboard snapshot --save`.";
    throw new Problem("no-history", `There is no history yet: ${historyFile()} does not exist.`, hint);
  }
  return sources.chosen.map(({ name, kind }) => ({ name, kind, past: new Past(store, name) }));
}

/** The chosen clusters as they were. History holds the inventory's evidence and no other. */
export async function openPastSources(options: SharedOptions, criteria: Criteria, moment: Moment): Promise<Sources> {
  const chosen = (await openPasts(options, criteria)).map(async ({ name, kind, past }): Promise<ClusterSource> => {
    const reading = await past
      .instantOf(moment)
      .then((at): Reading => past.readingAt(at))
      .catch((error): Reading => ({ state: "error", capture: null, observedAt: null, error: detailOf(error) }));
    return {
      name,
      kind,
      read: async () => reading,
      follow: () => () => reading,
      readKinds: () => Promise.reject(new Error("History holds only the inventory.")),
    };
  });
  return { origin: "history", chosen: await Promise.all(chosen), others: [] };
}
