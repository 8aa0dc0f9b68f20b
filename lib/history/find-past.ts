import { Problem } from "@/lib/core/common/problem";
import type { Capture } from "@/lib/core/evidence/capture";
import { heldInstant } from "@/lib/core/history/coverage";
import type { Moment } from "@/lib/core/history/time";
import type { HistoryStore } from "./database/store";
import { namesakesHint, storedAs } from "./names";
import { NOT_RECORDED, Past } from "./past";

/** The history of the cluster that a context points to. Without a capture to identify it by, it is found by name. */
export function pastOfContext(store: HistoryStore, name: string, capture: Capture | null, moment?: Moment): Past {
  if (capture) return new Past(store.database.of(store.identify(name, capture) ?? NOT_RECORDED), name);
  return pastCalled(store, name, moment, [`${name} cannot be read now, so its history was found by its name.`]);
}

/** Finds a cluster's history by name. If several had that name, it takes the only one that was recorded at `moment`. */
export function pastCalled(store: HistoryStore, name: string, moment?: Moment, notes?: readonly string[]): Past {
  const called = storedAs(store.clusters(), name);
  const pasts = called.map(({ id }) => new Past(store.database.of(id), name, notes));
  const held =
    pasts.length > 1 && moment ? pasts.filter((past) => heldInstant(past.periods(), moment) !== null) : pasts;
  if (pasts.length > 1 && held.length !== 1) {
    throw new Problem("ambiguous-cluster", `History knows several clusters called ${name}.`, namesakesHint(called));
  }
  return held[0] ?? new Past(store.database.of(NOT_RECORDED), name);
}
