import type { Readiness } from "@/lib/core/assess/schema";
import { formatNumber, plural } from "@/lib/core/common/text";
import type { RollPace } from "@/lib/core/rollout/roll-pace";

/** "25 min" or "8.5 h". More precision would mislead in an estimate. */
export function roughDuration(seconds: number): string {
  const minutes = Math.max(1, Math.round(seconds / 60));
  return minutes < 90 ? `${minutes} min` : `${formatNumber(Math.round(minutes / 30) / 2)} h`;
}

export function paceSentence({ pool, secondsPerNode, seenAt }: RollPace, nodes: number): string {
  const time = roughDuration(secondsPerNode * nodes);
  return `Expect about ${time} for ${plural(nodes, "node")} of ${pool}, at the pace of its roll on ${seenAt.slice(0, 10)}.`;
}

/** Adds an estimated duration to the steps of each pool that has an earlier roll in history. */
export function withRollPaces(readiness: Readiness, paces: readonly RollPace[]): Readiness {
  const plan = readiness.plan.map((step) => {
    const pace = step.action === "nodes" && paces.find(({ pool }) => pool === step.group);
    return pace ? { ...step, notes: [...step.notes, paceSentence(pace, step.nodeCount)] } : step;
  });
  return { ...readiness, plan };
}
