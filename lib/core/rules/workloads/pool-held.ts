import { groupBy } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import type { NodePool, NodePoolBudget } from "@/lib/core/evidence/kinds/karpenter";
import type { NewFinding } from "@/lib/core/model/finding";
import { referenceTo } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { HOLD_NODES } from "@/lib/core/platforms/karpenter/drift";
import { limitsToRaise } from "@/lib/core/rehearsal/autoscalers";
import { scaled } from "@/lib/core/rehearsal/eviction";
import { notApplicable, type Rule, type RuleContext } from "../rule";
import { isJoining, isKarpenterNode } from "./drains";
import { hasSpareNode } from "./pool-limits";
import { coverTheWeek, isValidSchedule } from "./weekly-schedule";

export const poolHeld: Rule<"nodePools" | "pods"> = {
  id: "pool-held",
  title: "Pool will not roll",
  summary: "A Karpenter NodePool whose budgets or limits let no drifted node be replaced.",
  source: "https://karpenter.sh/docs/concepts/disruption/",
  needs: ["nodePools", "pods"],
  severities: ["confirm"],
  flagsNodes: false,
  check(context) {
    const { cluster, drained, read, now } = context;
    const pools = groupBy(cluster.realNodes.filter(isKarpenterNode), ({ providerPool }) => providerPool);
    if (![...drained.values()].some(isKarpenterNode)) return notApplicable("The plan replaces no node of Karpenter's.");
    const findings = read("nodePools").items.flatMap((pool): NewFinding[] => {
      const members = pools.get(pool.name) ?? [];
      const nodes = members.filter(({ name }) => drained.has(name));
      const hold =
        nodes.length > 0 ? (heldByBudgets(pool, members, now) ?? heldByLimits(pool, members, context)) : null;
      if (!hold) return [];
      return [
        {
          ...hold,
          severity: "confirm",
          subject: pool.name,
          objects: [referenceTo("NodePool", pool)],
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

type Hold = Pick<NewFinding, "message" | "fix">;

function heldByLimits(pool: NodePool, members: readonly ClusterNode[], { read }: RuleContext<"pods">): Hold | null {
  const raised = limitsToRaise(pool, members.length, 1);
  if (raised.length === 0) return null;
  const pods = read("pods");
  if (pods.state === "complete" && hasSpareNode(members, pods.items)) return null;
  return {
    message: `Karpenter adds a node before it drains one, and the limits of the NodePool ${pool.name} leave no room for another like today's. Unless the pods fit elsewhere, it replaces none.`,
    fix: `Raise the NodePool's spec.limits to ${listOf(raised)} for the upgrade.`,
  };
}

function heldByBudgets({ name, budgets }: NodePool, members: readonly ClusterNode[], now: string): Hold | null {
  // One schedule that cannot be parsed stops every disruption, whatever reasons its budget names.
  const unreadable = budgets.find(({ schedule }) => schedule !== undefined && !isValidSchedule(schedule));
  if (unreadable) {
    return {
      message: `Karpenter cannot parse the schedule "${unreadable.schedule}" in the NodePool ${name}, and so replaces none of its nodes.`,
      fix: "Correct the schedule. It has five fields and no time zone, and its days of the week run from 0 (Sunday) to 6.",
    };
  }
  const forDrift = withoutPlansHold(budgets).filter(({ reasons }) => reasons?.includes("Drifted") ?? true);
  // A budget with a schedule may only delay the roll. So a pool counts as held only if such budgets cover the whole
  // coming week.
  const neverAllowsMoreThan = (count: number): boolean =>
    coverTheWeek(
      forDrift.filter((budget) => allowanceOf(budget, members.length) <= count),
      Date.parse(now),
    );
  if (neverAllowsMoreThan(0)) {
    return {
      message: `The NodePool ${name} has a budget of zero for drift throughout the coming week. Until that changes, Karpenter replaces only nodes that expire.`,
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

/** Ignores the budget that the plan itself puts first to pause a pool, since the plan removes it at the pool's step. */
function withoutPlansHold(budgets: readonly NodePoolBudget[]): readonly NodePoolBudget[] {
  return budgets[0]?.nodes === HOLD_NODES ? budgets.slice(1) : budgets;
}

function allowanceOf({ nodes = "10%" }: NodePoolBudget, poolSize: number): number {
  return scaled(String(nodes).endsWith("%") ? nodes : Number(nodes), poolSize);
}
