import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { cloudNativePg } from "./cloudnative-pg";
import { eck } from "./eck";
import { kubeVirt } from "./kubevirt";
import { longhorn } from "./longhorn";
import type { Operator } from "./operator";
import { rook } from "./rook";
import { strimzi } from "./strimzi";
import { zalando } from "./zalando";

export const OPERATORS: readonly Operator[] = [cloudNativePg, zalando, strimzi, longhorn, rook, eck, kubeVirt];

function operatorOf(budget: Budget): Operator | undefined {
  return OPERATORS.find((operator) => operator.owns(budget));
}

/**
 * What made the budget and would undo a change to it, whether or not it is a known operator. Null if a person may edit
 * the budget.
 */
export function budgetOwnerOf(budget: Budget): string | null {
  const { owner, managedBy } = budget;
  return owner ? `the ${owner.kind} ${owner.name}` : (operatorOf(budget)?.title ?? managedBy ?? null);
}

/**
 * True if the budget's operator lifts it during a drain. The rule drain-blocked checks whether the operator can do so
 * today.
 */
export function isLiftedDuringDrain(budget: Budget): boolean {
  return operatorOf(budget)?.liftsDuringDrain?.(budget) ?? false;
}

/** The API groups of operators that own budgets and are known not to lift them during a drain. */
const ORDINARY_GROUPS = ["postgres-operator.crunchydata.com", "pxc.percona.com", "psmdb.percona.com"];

/** True if an unknown operator owns the budget. It may lift the budget during a drain, as some of the known ones do. */
export function mayBeLiftedDuringDrain(budget: Budget): boolean {
  const group = budget.owner?.group;
  return group !== undefined && !ORDINARY_GROUPS.includes(group) && operatorOf(budget) === undefined;
}

/**
 * True if the pod need not be rescheduled, because its operator makes a different pod, or none, when its node is
 * removed.
 */
export function isReplacedByOperator(pod: Pod): boolean {
  return OPERATORS.some((operator) => operator.replaces?.(pod));
}

/**
 * One workload name for an operator's pods that are named after their nodes, such as
 * "longhorn-system/instance-manager".
 */
export function perNodeWorkloadOf(pod: Pod): string | null {
  for (const operator of OPERATORS) {
    const name = operator.perNodeNameOf?.(pod);
    if (name) return `${pod.namespace}/${name}`;
  }
  return null;
}
