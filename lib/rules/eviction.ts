// The Eviction API's decision, made from the same objects and in the same order.
import { append, countBy, groupBy, least } from "@/lib/common/collections";
import { matchesSelector, type Requirement } from "@/lib/model/selector";
import type { Budget, Pod } from "@/lib/model/workloads";
import { isFinished } from "./drains";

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

/** Finds the budgets that match a pod without trying each: one namespace can hold thousands of both. */
export function budgetLookup(budgets: readonly Budget[]): (pod: Pod) => Budget[] {
  const byNamespace = groupBy(budgets, (budget) => budget.namespace);
  const indexes = new Map([...byNamespace].map(([namespace, members]) => [namespace, indexOf(members)]));
  return ({ namespace, labels }) => {
    const index = indexes.get(namespace);
    if (!index) return [];
    const filed = Object.entries(labels).flatMap(([key, value]) => index.byLabel.get(`${key}=${value}`) ?? []);
    return [...filed, ...index.unfiled].filter(({ selector }) => selector && matchesSelector(selector, labels));
  };
}

interface BudgetIndex {
  readonly byLabel: ReadonlyMap<string, readonly Budget[]>;
  readonly unfiled: readonly Budget[];
}

/** Files each budget under the label that it requires and the fewest others do. */
function indexOf(budgets: readonly Budget[]): BudgetIndex {
  const labelsOf = ({ key, values }: Requirement): string[] => [...new Set(values)].map((value) => `${key}=${value}`);
  const choicesOf = ({ selector }: Budget): string[][] =>
    (selector ?? []).filter(({ operator }) => operator === "In").map(labelsOf);
  const demand = countBy(budgets.flatMap(choicesOf).flat(), (label) => label);
  const crowding = (labels: string[]): number => labels.reduce((sum, label) => sum + (demand.get(label) ?? 0), 0);

  const byLabel = new Map<string, Budget[]>();
  const unfiled: Budget[] = [];
  for (const budget of budgets) {
    const rarest = least(choicesOf(budget), (a, b) => crowding(a) - crowding(b));
    if (!rarest) unfiled.push(budget);
    else for (const label of rarest) append(byLabel, label, budget);
  }
  return { byLabel, unfiled };
}
