import { HOUR_MS } from "@/lib/core/common/durations";

/** Some nodes reached their goal at this time. */
export interface Arrival {
  readonly at: number;
  readonly nodes: number;
}

export interface Estimate {
  /** Null when nodes have stopped arriving. */
  secondsLeft: number | null;
  nodesPerHour: number;
  lastArrivalAt: string;
}

/** Only arrivals this recent count, since the pace before a long pause says little about the pace now. */
const PACE_WINDOW_MS = 6 * HOUR_MS;
const LEAST_STALL_MS = 30 * 60_000;

/**
 * The time that `left` more nodes take at the pace so far. Null until there have been two arrivals to tell a pace from.
 */
export function estimateOf(arrivals: readonly Arrival[], left: number, now: number): Estimate | null {
  const recent = arrivals.filter(({ at }) => now - at <= PACE_WINDOW_MS).sort((a, b) => a.at - b.at);
  const [first] = recent;
  const last = recent.at(-1);
  if (left === 0 || !first || !last || last.at === first.at) return null;
  // The first arrivals only start the clock, since nothing shows how long they took.
  const later = recent.filter(({ at }) => at > first.at);
  const perNode = (last.at - first.at) / later.reduce((sum, { nodes }) => sum + nodes, 0);
  const idle = now - last.at;
  const isStalled = idle > Math.max(LEAST_STALL_MS, (3 * (last.at - first.at)) / later.length);
  return {
    secondsLeft: isStalled ? null : Math.round((left * perNode) / 1000),
    nodesPerHour: Number((HOUR_MS / perNode).toPrecision(3)),
    lastArrivalAt: new Date(last.at).toISOString(),
  };
}
