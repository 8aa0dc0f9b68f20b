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

/** What made the budget and would undo a change to it, known operator or not. Null for one that a person may edit. */
export function budgetOwnerOf(budget: Budget): string | null {
  const { owner, managedBy } = budget;
  return owner ? `the ${owner.kind} ${owner.name}` : (operatorOf(budget)?.title ?? managedBy ?? null);
}

/** Its operator lifts it during a drain. Whether the operator can do so today is for drain-blocked to say. */
export function isHandedOver(budget: Budget): boolean {
  return operatorOf(budget)?.handsOver?.(budget) ?? false;
}

/** These own budgets, and are known to take no notice of a drain. */
const ORDINARY_GROUPS = ["postgres-operator.crunchydata.com", "pxc.percona.com", "psmdb.percona.com"];

/** An operator of which nothing is known owns it, and may lift it during a drain as some of the known ones do. */
export function mayBeHandedOver(budget: Budget): boolean {
  const group = budget.owner?.group;
  return group !== undefined && !ORDINARY_GROUPS.includes(group) && operatorOf(budget) === undefined;
}

/** When its node goes, its operator makes a different pod or none, so this one needs no other node. */
export function isReplacedByOperator(pod: Pod): boolean {
  return OPERATORS.some((operator) => operator.replaces?.(pod));
}

/** "longhorn-system/instance-manager": one name for an operator's pods whose own names follow their nodes. */
export function perNodeWorkloadOf(pod: Pod): string | null {
  for (const operator of OPERATORS) {
    const name = operator.perNodeNameOf?.(pod);
    if (name) return `${pod.namespace}/${name}`;
  }
  return null;
}
