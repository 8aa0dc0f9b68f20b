import { gateOf } from "@/lib/core/assess/gate";
import type { Readiness } from "@/lib/core/assess/schema";

export const EXIT = { success: 0, blocked: 1, different: 1, failure: 2, unknown: 3 } as const;

/** Whether the cluster could not be read at all. A stale cluster's CSV has an error too, but it was read. */
export function isUnread({ error, platform }: Readiness): boolean {
  return error !== null && platform === null;
}

/** The code of the worst outcome among the clusters. From worst to best: unreadable, blocked, unknown, ready. */
export function exitCodeOf(results: readonly Readiness[], strict: boolean): number {
  if (results.some(isUnread)) return EXIT.failure;
  const outcomes = results.map((result) => gateOf(result, strict));
  if (outcomes.includes("blocked")) return EXIT.blocked;
  return outcomes.includes("unknown") ? EXIT.unknown : EXIT.success;
}
