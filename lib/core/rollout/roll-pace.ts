// Estimates how long a pool takes to roll from its last roll in history. Without one, there is no estimate.
import { groupBy } from "@/lib/core/common/collections";
import { HOUR_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { type Period, unrecordedBetween } from "@/lib/core/history/coverage";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";

/** A longer pause between two nodes splits a roll in two, as between a canary and the rest. */
const LONGEST_PAUSE_MS = 2 * HOUR_MS;

/** A period in which a node ran one set of versions. `until` is null if it still does. */
export interface NodeSpan {
  readonly node: ClusterNode;
  readonly until: number | null;
}

export interface RollPace {
  pool: string;
  secondsPerNode: number;
  /** The end of the roll that this pace was measured on. */
  seenAt: string;
}

export function rollPacesOf(spans: Iterable<NodeSpan>, recorded: readonly Period[]): RollPace[] {
  return [...groupBy(spans, ({ node }) => poolOrRole(node))].flatMap(([pool, ofPool]) => {
    const present = ofPool.filter(({ until }) => until === null);
    const times = sinceLastPause(departuresFromOldVersions(ofPool, present));
    const [first = 0, last = 0] = [times[0], times.at(-1)];
    // The first batch only starts the clock, since nothing shows how long it took.
    const later = times.filter((time) => time > first + MINUTE_MS).length;
    const isRoll = present.length > 0 && later > 0 && times.length >= present.length / 2;
    // A change during an unrecorded period is stored at the period's end, so its time cannot be used.
    if (!isRoll || unrecordedBetween(recorded, first - 2, last).length > 0) return [];
    return { pool, secondsPerNode: (last - first) / 1000 / later, seenAt: new Date(last).toISOString() };
  });
}

/**
 * When each node stopped running versions that the pool no longer has, oldest first. A node removed by scaling down
 * does not count, since its versions are still in the pool.
 */
function departuresFromOldVersions(spans: readonly NodeSpan[], present: readonly NodeSpan[]): number[] {
  const versionsOf = ({ node }: NodeSpan): string =>
    [node.kubelet.raw, node.kernel.raw, node.os.raw, node.nodeImage].join();
  const current = new Set(present.map(versionsOf));
  const left = spans.filter((span) => !current.has(versionsOf(span))).sort((a, b) => (a.until ?? 0) - (b.until ?? 0));
  return [...new Map(left.map(({ node, until }) => [node.name, until ?? 0])).values()].sort((a, b) => a - b);
}

function sinceLastPause(times: readonly number[]): number[] {
  return times.slice(times.findLastIndex((time, index) => time - (times[index - 1] ?? -Infinity) > LONGEST_PAUSE_MS));
}
