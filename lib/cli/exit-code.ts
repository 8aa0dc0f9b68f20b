import type { Readiness } from "@/lib/core/assess/schema";

export const EXIT = { success: 0, blocked: 1, different: 1, failure: 2, unknown: 3 } as const;

/** An import of a stale cluster's CSV has an error too, but it was read, so it does not count as unreadable. */
export function isUnread({ error, platform }: Readiness): boolean {
  return error !== null && platform === null;
}

/** The code of the worst outcome among the clusters. From worst to best: unreadable, blocked, unknown, ready. */
export function exitCodeOf(results: readonly Readiness[], strict: boolean): number {
  const warned = ({ findings }: Readiness): boolean => findings.some(({ severity }) => severity === "warning");
  if (results.some(isUnread)) return EXIT.failure;
  if (results.some((result) => result.verdict === "blocked" || (strict && warned(result)))) return EXIT.blocked;
  return results.some(({ verdict }) => verdict === "unknown") ? EXIT.unknown : EXIT.success;
}
