// Predicts the Eviction API's answer, with the same checks in the same order as the API server.
import { groupBy } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectOf } from "@/lib/core/evidence/workload-of";
import { selectorIndex } from "@/lib/core/model/selector-index";
import { isFinished } from "./pods";

export type Refusal = "several-budgets" | "status-outdated" | "no-disruptions";

/** Why the API server would refuse to evict `pod`, given the budgets that match it; null if it would evict it. */
export function evictionRefusal(pod: Pod, budgets: readonly Budget[]): Refusal | null {
  if (isFinished(pod) || pod.phase === "Pending" || pod.terminating) return null;
  if (budgets.length > 1) return "several-budgets";
  const [budget] = budgets;
  if (!budget || (!pod.ready && releasesUnreadyPods(budget))) return null;
  if (budget.statusOutdated) return "status-outdated";
  return budget.disruptionsAllowed > 0 ? null : "no-disruptions";
}

function releasesUnreadyPods({ unhealthyPodEvictionPolicy, currentHealthy, desiredHealthy }: Budget): boolean {
  const policy = unhealthyPodEvictionPolicy ?? "IfHealthyBudget";
  if (policy === "AlwaysAllow") return true;
  return policy === "IfHealthyBudget" && desiredHealthy > 0 && currentHealthy >= desiredHealthy;
}

/** A budget's number or percentage, as a count of pods. The disruption controller rounds both percentages up. */
export function scaled(value: number | string, replicas: number): number {
  return typeof value === "number" ? value : Math.ceil((Number.parseFloat(value) * replicas) / 100);
}

const NONE: readonly Budget[] = [];

/** The pod's workload, as a budget's `target` names it. */
export function targetOf(pod: Pod): string {
  const { kind, name } = workloadObjectOf(pod);
  return `${kind}/${name}`;
}

/**
 * Returns a function that finds a pod's budgets. Pods with the same matching selectors share one array, unless a budget
 * names their workload as its `target`.
 */
export function budgetLookup(budgets: readonly Budget[]): (pod: Pod) => readonly Budget[] {
  const byNamespace = groupBy(budgets, (budget) => budget.namespace);
  const indexes = new Map([...byNamespace].map(([namespace, members]) => [namespace, selectorIndex(members)]));
  const bySelector = ({ namespace, labels }: Pod): readonly Budget[] => indexes.get(namespace)?.(labels) ?? NONE;
  const byTarget = groupBy(
    budgets.filter(({ target }) => target),
    ({ namespace, target }) => `${namespace}/${target}`,
  );
  if (byTarget.size === 0) return bySelector;
  return (pod) => byTarget.get(`${pod.namespace}/${targetOf(pod)}`)?.concat(bySelector(pod)) ?? bySelector(pod);
}
