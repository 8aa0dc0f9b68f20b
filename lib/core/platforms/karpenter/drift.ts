// Holds a NodePool's drift until its step of the plan, and releases it there.

import { shellQuote } from "@/lib/core/common/shell";
import type { NodeMove } from "@/lib/core/model/move";
import type { PlanContext, Script } from "@/lib/core/model/playbook";
import { kubectl } from "../commands/script";
import { checkNodes } from "../generic/playbook";

// The hold goes in front of the pool's own budgets, and only the hold is ever taken out again.
const FIRST_BUDGET = "/spec/disruption/budgets/0";
/** Karpenter reads this as zero. No person writes it so, which tells the plan's hold from a freeze of the user's own. */
export const HOLD_NODES = "00%";
const NO_DRIFT = { nodes: HOLD_NODES, reasons: ["Drifted"] };
const HOLD = [{ op: "add", path: FIRST_BUDGET, value: NO_DRIFT }];
const RELEASE = [
  { op: "test", path: FIRST_BUDGET, value: NO_DRIFT },
  { op: "remove", path: FIRST_BUDGET },
];

export function holdDrift(pools: readonly string[], context: PlanContext): string[] {
  return patchPools(pools, HOLD, context);
}

export function releaseDrift(
  move: NodeMove,
  heldPools: readonly string[],
  context: PlanContext,
  comments: readonly string[],
): Script {
  const [command, ...others] = patchPools(heldPools, RELEASE, context);
  if (!command) return checkNodes(move, context, ...comments);
  const release = [
    "# This releases the hold on the pool. With no hold, it is refused and changes nothing.",
    ...[command, ...others].map((patch) => `${patch} || echo 'There was no hold to release.'`),
    "# Afterwards, hold the pool again if another control-plane step follows.",
  ];
  return { ...checkNodes(move, context, ...comments, ...release), command };
}

function patchPools(pools: readonly string[], patch: readonly object[], context: PlanContext): string[] {
  return pools
    .map((pool) => shellQuote(`nodepools.karpenter.sh/${pool}`))
    .map((pool) => `${kubectl(context)} patch ${pool} --type json --patch ${shellQuote(JSON.stringify(patch))}`);
}
