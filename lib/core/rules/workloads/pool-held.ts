import { groupBy } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import type { NodePool, NodePoolBudget } from "@/lib/core/evidence/kinds/karpenter";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { scaled } from "@/lib/core/rehearsal/eviction";
import { notApplicable, type Rule } from "../rule";
import { isJoining, isKarpenters } from "./drains";
import { coverTheWeek } from "./weekly-schedule";

export const poolHeld: Rule<"nodePools"> = {
  id: "pool-held",
  title: "Pool will not roll",
  summary: "A Karpenter NodePool whose budgets let no drifted node be replaced.",
  source: "https://karpenter.sh/docs/concepts/disruption/",
  needs: ["nodePools"],
  severities: ["confirm"],
  flagsNodes: false,
  check({ cluster, drained, read, now }) {
    const pools = groupBy(cluster.realNodes.filter(isKarpenters), ({ providerPool }) => providerPool);
    if (![...drained.values()].some(isKarpenters)) return notApplicable("The plan replaces no node of Karpenter's.");
    const findings = read("nodePools").items.flatMap((pool): NewFinding[] => {
      const members = pools.get(pool.name) ?? [];
      const nodes = members.filter(({ name }) => drained.has(name));
      const hold = nodes.length > 0 ? holdOn(pool, members, now) : null;
      if (!hold) return [];
      return [
        {
          ...hold,
          severity: "confirm",
          subject: pool.name,
          action: `let the pool ${pool.name} roll`,
          nodes,
          blocks: "nodes",
          commands: [`kubectl describe ${shellQuote(`nodepools.karpenter.sh/${pool.name}`)}`],
        },
      ];
    });
    return { findings };
  },
};

function holdOn(
  { name, budgets }: NodePool,
  members: readonly ClusterNode[],
  now: string,
): Pick<NewFinding, "message" | "fix"> | null {
  const forDrift = withoutPlansHold(budgets).filter(({ reasons }) => reasons?.includes("Drifted") ?? true);
  // A window that ends only delays the roll, unless another is open by then.
  const neverAllowsMoreThan = (count: number): boolean =>
    coverTheWeek(forDrift.filter((budget) => allowanceOf(budget, members.length) <= count));
  if (neverAllowsMoreThan(0)) {
    return {
      message: `The NodePool ${name} has a budget of zero for drift at all times, so Karpenter replaces none of its nodes until they expire.`,
      fix: "Raise the NodePool's budget of zero, or limit it to other reasons than Drifted. If you replace the nodes another way, waive this.",
    };
  }
  // Karpenter counts a node that is not ready as disrupted already.
  if (!neverAllowsMoreThan(members.filter((node) => !node.ready && !isJoining(node, now)).length)) return null;
  return {
    message: `Nodes that are not ready use up the disruption budget of the NodePool ${name}, so Karpenter replaces no other.`,
    fix: "Repair or delete the nodes that are not ready, or raise the budget.",
  };
}

/** The plan puts a hold of just this form in front of a pool's own budgets, and takes it out at the pool's step. */
function withoutPlansHold(budgets: readonly NodePoolBudget[]): readonly NodePoolBudget[] {
  const [first, ...own] = budgets;
  const isHold = String(first?.nodes) === "0" && first?.reasons?.join() === "Drifted" && first.schedule === undefined;
  return isHold && own.length > 0 ? own : budgets;
}

function allowanceOf({ nodes = "10%" }: NodePoolBudget, poolSize: number): number {
  return scaled(String(nodes).endsWith("%") ? nodes : Number(nodes), poolSize);
}
