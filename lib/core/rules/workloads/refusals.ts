// Which pods on the plan's nodes would not be evicted at this moment, and under which PodDisruptionBudgets.
import { append, oncePer } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Taint } from "@/lib/core/model/node";
import { toleratesTaint } from "@/lib/core/model/placement";
import { budgetLookup, evictionRefusal, type Refusal } from "@/lib/core/rehearsal/eviction";
import { isLive } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../rule";
import { isEvictedByDrain, isKarpenterNode } from "./drains";

const KARPENTER_TAINT: Taint = { key: "karpenter.sh/disrupted", effect: "NoSchedule" };

export interface Refusals {
  budgetsOf(pod: Pod): readonly Budget[];
  /** For each budget, the pods whose eviction it refuses. Only pods under exactly one budget are here. */
  readonly held: ReadonlyMap<Budget, readonly Pod[]>;
  /** The pods that are refused because several budgets match them. */
  readonly underSeveral: readonly Pod[];
  /** For each budget in `held`, all the pods that it matches, on any node. */
  readonly members: ReadonlyMap<Budget, readonly Pod[]>;
}

export function refusalsOf(
  pods: readonly Pod[],
  budgets: readonly Budget[],
  drained: RuleContext["drained"],
): Refusals {
  const budgetsOf = budgetLookup(budgets);
  const held = new Map<Budget, Pod[]>();
  const underSeveral: Pod[] = [];
  for (const pod of pods) {
    const matching = budgetsOf(pod);
    if (!matching[0]) continue;
    const refusal = isKarpenterNode(drained.get(pod.nodeName ?? ""))
      ? karpenterRefusal(pod, matching)
      : isEvictedByDrain(pod, drained) && evictionRefusal(pod, matching);
    if (refusal === "several-budgets") underSeveral.push(pod);
    else if (refusal) append(held, matching[0], pod);
  }
  const members = new Map<Budget, Pod[]>();
  const holdingAmong = oncePer((matching: readonly Budget[]) => matching.filter((budget) => held.has(budget)));
  for (const pod of pods) for (const budget of holdingAmong(budgetsOf(pod))) append(members, budget, pod);
  return { budgetsOf, held, underSeveral, members };
}

/**
 * Karpenter looks at the budgets before it starts on a node, and is stricter than the Eviction API: it also counts
 * Pending, unready and DaemonSet pods. It leaves alone any pod that tolerates its taint.
 */
function karpenterRefusal(pod: Pod, [budget, ...others]: readonly Budget[]): Refusal | null {
  if (!budget || !isLive(pod) || pod.mirror || toleratesTaint(pod.placement, KARPENTER_TAINT)) return null;
  if (others.length > 0) return "several-budgets";
  if (!pod.ready && budget.unhealthyPodEvictionPolicy === "AlwaysAllow") return null;
  return budget.disruptionsAllowed > 0 ? null : "no-disruptions";
}
