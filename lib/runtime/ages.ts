// How old a read of a cluster's pods and other workloads may be, for each of its uses.
import { HOUR_MS } from "@/lib/core/common/durations";

export const MAX_AGE_MS = {
  /** For Readiness: long enough to try several targets on one read, and short enough that a fix shows soon. */
  read: 60_000,
  /** For Fleet and Add-ons, which cover many clusters. */
  summary: 300_000,
  /** For the metrics, so that a "ready" verdict expires on a server that nobody looks at. */
  verdict: 25 * HOUR_MS,
};

const MIN_COOLDOWN_MS = 8000;
const COOLDOWN_FACTOR = 10;

/** When a read started and ended, by `Date.now()`. */
export interface ReadTimes {
  readonly startedAt: number;
  readonly endedAt: number;
}

/** A read that seems to be in the future counts as old, since the clock has been set back and its age is unknown. */
export function isYoungerThan({ endedAt }: ReadTimes, maxAgeMs: number): boolean {
  const age = Date.now() - endedAt;
  return age >= 0 && age < maxAgeMs;
}

/**
 * Automatic rereads leave a cluster alone for a while after each read of all its pods. The longer the read took, the
 * longer the pause.
 */
export function isInCooldown(read: ReadTimes): boolean {
  return isYoungerThan(read, Math.max(MIN_COOLDOWN_MS, (read.endedAt - read.startedAt) * COOLDOWN_FACTOR));
}
