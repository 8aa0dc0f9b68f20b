import { nodeReaderFor } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { DAY_MS } from "@/lib/core/common/durations";
import { type RollPace, rollPacesOf } from "@/lib/core/rollout/roll-pace";
import { ALL_TIME, nodeIdsIn } from "./database/nodes";
import type { Past } from "./past";

/**
 * How far back to look. 120 days hold a quarterly upgrade. The shorter periods are for clusters that replace too many
 * nodes to read that far back.
 */
const LOOK_BACK_DAYS = [120, 40, 10, 2];
const MOST_NODES = 12_000;

/** The pace of each pool that history has seen roll. */
export async function rollPacesIn(past: Past, { poolLabels }: Criteria, now: number): Promise<RollPace[]> {
  const isFew = (since: number): boolean => nodeIdsIn(past.tables, { ...ALL_TIME, since }).length <= MOST_NODES;
  const since = LOOK_BACK_DAYS.map((days) => now - days * DAY_MS).find(isFew);
  if (since === undefined) return [];
  const readNode = poolLabels.length > 0 ? nodeReaderFor(poolLabels) : null;
  const spans = (await past.versionSpans(since)).map(({ node, until }) => ({ node: readNode?.(node) ?? node, until }));
  return rollPacesOf(spans, past.periods());
}
