import { setMaxListeners } from "node:events";
import { detailOf } from "@/lib/core/common/problem";
import { type Capture, captureOf, type EvidenceByKind } from "@/lib/core/evidence/capture";
import type { Reading } from "@/lib/core/evidence/reading";
import { INVENTORY_KINDS, KINDS, type KindName } from "@/lib/core/evidence/registry";
import { readWhereRelevant } from "@/lib/core/evidence/relevance";
import { complete } from "@/lib/core/model/evidence";
import type { OnProgress } from "@/lib/sources/source";
import { scoped } from "./abort";
import { clusterUidDuring } from "./cluster-uid";
import { readKind, whyMissing } from "./evidence";
import type { Client } from "./http/client";

/** Reads the inventory's evidence once. */
export async function readInventory(client: Client, onProgress: OnProgress): Promise<Reading> {
  try {
    const reading = readKinds(client, INVENTORY_KINDS, onProgress);
    const clusterUid = await clusterUidDuring(client, reading);
    const capture = { ...(await reading), clusterUid };
    return { state: "ready", capture, observedAt: capture.capturedAt, error: null };
  } catch (error) {
    return { state: "error", capture: null, observedAt: null, error: detailOf(error) };
  }
}

/** Reads those of `names` that apply to the cluster. Only failing to read nodes rejects: other kinds become missing. */
export function readKinds(
  client: Client,
  names: readonly KindName[],
  onProgress: OnProgress,
  callOff?: AbortSignal,
  known: EvidenceByKind = {},
): Promise<Capture> {
  const capturedAt = new Date().toISOString();
  // Pods are listed at the same time as nodes. Progress is reported for the nodes, since people know how many of those
  // they have.
  const tellsProgress = (name: KindName): boolean => name === "nodes" || !names.includes("nodes");
  return scoped(callOff, async (signal) => {
    // Each kind listens to the signal, and past ten listeners Node would print a warning of a leak.
    setMaxListeners(2 * names.length + 10, signal);
    const evidence = await readWhereRelevant(names, known, async (name) => {
      try {
        const options = { signal, onProgress: tellsProgress(name) ? onProgress : undefined };
        return complete(await readKind(client, KINDS[name], options));
      } catch (error) {
        if (name === "nodes") throw error;
        return whyMissing(error, KINDS[name]);
      }
    });
    return captureOf(capturedAt, evidence);
  });
}
