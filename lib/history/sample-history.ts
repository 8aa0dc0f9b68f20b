import { addonsFoundIn } from "@/lib/core/addons/found";
import { clusterOf } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { type AddonVersion, addonsOf } from "@/lib/core/diff/side";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
import { samplePast } from "@/lib/sources/sample/past";
import type { ClusterSource } from "@/lib/sources/source";
import { IN_MEMORY } from "./database/database";
import { HistoryStore } from "./database/store";

/** The made-up history runs this far into the future, so that no gap precedes the server's own recording. */
const HANDOVER_MS = 3000;

/** A made-up history of the sample clusters up to now. It is kept in memory, apart from the user's history file. */
export async function sampleHistory(samples: readonly ClusterSource[], criteria: Criteria): Promise<HistoryStore> {
  const store = await HistoryStore.forWriting(IN_MEMORY);
  for (const sample of samples) {
    const present = await sample.readKinds(KIND_NAMES, () => null);
    const now = Date.now();
    const addons =
      addonsOf(addonsFoundIn(present, clusterOf(present, criteria).platform, criteria.addons))?.value ?? [];
    for (const { captures, until } of samplePast(present, now)) {
      const [first = present, ...later] = until === null ? [...captures, present] : captures;
      const recording = store.begin({ name: sample.name, capture: first, at: Date.parse(first.capturedAt) });
      const addonsThen = until === null ? addons : addons.map(aReleaseEarlier);
      recording.recordFact("addons", addonsThen, Date.parse(first.capturedAt));
      for (const capture of later) recording.record(capture, Date.parse(capture.capturedAt));
      recording.recordFact("addons", addonsThen, until ?? now);
      recording.end(until ?? now + HANDOVER_MS);
    }
  }
  return store;
}

function aReleaseEarlier(addon: AddonVersion): AddonVersion {
  return { ...addon, version: addon.version.replace(/(?<=^\d+\.)[1-9]\d*/, (minor) => `${Number(minor) - 1}`) };
}
