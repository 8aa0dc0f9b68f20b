// Why a PodDisruptionBudget refuses an eviction, and the change after which it allows one.
import { least, unique } from "@/lib/core/common/collections";
import { capitalised, formatDuration, listOf, plural } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { NewFinding } from "@/lib/core/model/finding";
import { budgetOwnerOf, mayBeLiftedDuringDrain } from "@/lib/core/operators/registry";
import { isStarting, namesOf, STUCK_AFTER_MS, unreadyAmong } from "@/lib/core/operators/reports";
import { scaled } from "@/lib/core/rehearsal/eviction";
import { isFinished, isLive, isReplicated } from "@/lib/core/rehearsal/pods";
import { qualifiedName } from "./drains";

const OWNERS_WITHOUT_SCALE: ReadonlySet<string | undefined> = new Set(["Job", "DaemonSet"]);

export type Diagnosis = Pick<NewFinding, "severity" | "action" | "message" | "fix">;

/** The pods that a budget matches. `isComplete` is false if some of the cluster's pods were not read. */
export interface Members {
  readonly pods: readonly Pod[];
  readonly isComplete: boolean;
}

export function overlap(budgets: readonly Budget[]): Diagnosis {
  const names = listOf(budgets.map(qualifiedName));
  const owned = budgets.filter((budget) => budgetOwnerOf(budget) !== null);
  const kept = least(
    owned.length > 0 ? owned : budgets,
    (a, b) =>
      Number(b.disruptionsAllowed > 0) - Number(a.disruptionsAllowed > 0) ||
      (b.selector?.length ?? 0) - (a.selector?.length ?? 0),
  );
  const others = budgets.filter((budget) => budget !== kept);
  const editable = others.filter((budget) => !owned.includes(budget));
  return {
    severity: "blocker",
    action: `separate the budgets ${names}`,
    message: `The budgets ${names} overlap. A pod under more than one cannot be evicted, whatever they allow.`,
    fix: [
      ...(editable.length > 0 ? [`Delete ${namesOf(editable)}, or leave these pods out of the selector.`] : []),
      ...others
        .filter((budget) => owned.includes(budget))
        .map((budget) => `Configure ${budgetOwnerOf(budget)} so that ${budget.name} does not cover these pods.`),
      `That leaves them under ${kept?.name} alone.`,
    ].join(" "),
  };
}

/**
 * Why the budget refuses, and the fix. Null if only Unschedulable pods keep it at zero, which the rule drain-stranded
 * judges.
 */
export function refusal(budget: Budget, members: Members, now: string): Diagnosis | null {
  return uncountable(budget, members) ?? leavesNoRoom(budget, members) ?? lacksHealthyPods(budget, members, now);
}

/** Returns `edit`, unless an operator manages the budget. The operator would undo the edit, and may need the budget. */
function fixFor(budget: Budget, edit: string): string {
  const owner = budgetOwnerOf(budget);
  if (owner === null) return edit;
  return `${capitalised(owner)} manages this budget, so leave the budget itself alone. Follow that operator's procedure for node maintenance, or configure it to allow one unavailable pod.`;
}

function healthyAmong({ pods }: Members): number {
  return pods.filter((pod) => isLive(pod) && pod.ready).length;
}

/** A budget for which the disruption controller cannot count replicas allows nothing, however long one waits. */
function uncountable(budget: Budget, members: Members): Diagnosis | null {
  const cause = whyUncountable(budget, members.pods);
  if (cause === null) return null;
  const field = budget.maxUnavailable === null ? "the percentage" : "maxUnavailable";
  const edit = `Replace ${field} with minAvailable: ${Math.max(0, healthyAmong(members) - 1)}, since a whole number needs no count of replicas.`;
  return {
    severity: "blocker",
    action: `repair the budget ${qualifiedName(budget)}`,
    message: `The budget ${qualifiedName(budget)} allows no eviction, because ${cause}.`,
    fix: fixFor(budget, edit),
  };
}

function whyUncountable(budget: Budget, pods: readonly Pod[]): string | null {
  if (budget.syncFailure !== null) return `the disruption controller fails on it: "${budget.syncFailure}"`;
  if (typeof budget.minAvailable === "number") return null;
  const owner = pods.find(({ controller }) => OWNERS_WITHOUT_SCALE.has(controller?.kind))?.controller;
  if (owner) return `it covers pods of the ${owner.kind} ${owner.name}, which has no scale subresource`;
  return budget.statusOutdated || budget.expectedPods > 0
    ? null
    : "the disruption controller counts no replicas for its pods";
}

/** The diagnosis for a budget whose spec would refuse even if every replica were healthy. */
function leavesNoRoom(budget: Budget, members: Members): Diagnosis | null {
  const replicas = replicasOf(budget, members);
  const setting = settingThatLeavesNoRoom(budget, replicas);
  if (setting === null) return null;
  const name = qualifiedName(budget);
  const owner = budgetOwnerOf(budget);
  const doubt = mayBeLiftedDuringDrain(budget)
    ? " An operator that Skewboard does not know owns the PDB, and may relax it during a drain."
    : "";
  const needed = members.pods.every(isReplicated) ? replicasThatLeaveRoom(budget) : null;
  const edit = `${loosening(budget, replicas, members)}${needed === null ? "" : `, or run ${needed} healthy replicas`}.`;
  return {
    severity: doubt ? "confirm" : "blocker",
    action: owner === null ? `loosen the budget ${name}` : `have ${owner} allow an eviction`,
    message: `The budget ${name} allows no eviction even with every replica healthy (${setting}).${doubt}`,
    fix: fixFor(budget, edit),
  };
}

/** How many replicas there would be if all were healthy. Null if that depends on pods that may not have been read. */
function replicasOf(
  { statusOutdated, expectedPods, minAvailable }: Budget,
  { pods, isComplete }: Members,
): number | null {
  if (statusOutdated || expectedPods === 0) return isComplete ? pods.filter(isLive).length : null;
  // With an integer minAvailable, expectedPods counts every matching pod, even those that have finished.
  return Math.max(0, expectedPods - (typeof minAvailable === "number" ? pods.filter(isFinished).length : 0));
}

function settingThatLeavesNoRoom({ maxUnavailable, minAvailable }: Budget, replicas: number | null): string | null {
  if (maxUnavailable !== null) {
    return Number.parseFloat(String(maxUnavailable)) === 0 ? `maxUnavailable: ${maxUnavailable}` : null;
  }
  if (replicas === null) return minAvailable === "100%" ? "minAvailable: 100%" : null;
  if (minAvailable === null || scaled(minAvailable, replicas) < replicas) return null;
  return `minAvailable: ${minAvailable}, replicas: ${replicas}`;
}

/** The fewest replicas with which the budget allows an eviction. Null if no number helps. */
function replicasThatLeaveRoom({ minAvailable }: Budget): number | null {
  if (typeof minAvailable !== "string") return minAvailable === null ? null : minAvailable + 1;
  const spare = 100 - Number.parseFloat(minAvailable);
  return spare > 0 ? Math.ceil(100 / spare) : null;
}

/** The smallest change to the spec that allows one eviction today. */
function loosening(budget: Budget, replicas: number | null, members: Members): string {
  const healthy = budget.statusOutdated ? healthyAmong(members) : budget.currentHealthy;
  const unhealthy = healthy === 0 ? 0 : Math.max(0, (replicas ?? healthy) - healthy);
  const amount =
    budget.maxUnavailable === null ? `minAvailable: ${Math.max(0, healthy - 1)}` : `maxUnavailable: ${unhealthy + 1}`;
  // If no pod is healthy, no number lets an unready pod go, so the eviction policy must change too.
  return `Set ${amount}${healthy === 0 ? " and unhealthyPodEvictionPolicy: AlwaysAllow" : ""}`;
}

const OVERDUE_FACTOR = 3;
const LEAST_OVERDUE_SECONDS = 120;

/**
 * Returns a test for a running pod that has taken far longer to get ready than the slowest ready replica did. Such a
 * pod may never pass its readiness probe.
 */
function overdueAmong({ pods }: Members, now: string): (pod: Pod) => boolean {
  const slowest = least(
    pods.flatMap(({ secondsToReady }) => secondsToReady ?? []),
    (a, b) => b - a,
  );
  const allowedMs = 1000 * Math.max(LEAST_OVERDUE_SECONDS, OVERDUE_FACTOR * (slowest ?? Number.POSITIVE_INFINITY));
  return ({ phase, startedAt }) => phase === "Running" && Date.parse(now) - Date.parse(startedAt ?? now) > allowedMs;
}

function lacksHealthyPods(budget: Budget, members: Members, now: string): Diagnosis | null {
  const { statusOutdated, currentHealthy, desiredHealthy, blockedSince } = budget;
  const name = qualifiedName(budget);
  const replicas = replicasOf(budget, members);
  const unready = unreadyAmong(members.pods.filter(isLive));
  const unschedulable = unready.filter((pod) => pod.unschedulable !== undefined).length;
  if (unschedulable > 0 && currentHealthy + unschedulable > desiredHealthy) return null;

  const health = `${currentHealthy} of ${replicas ?? "its"} replicas are healthy, and it needs ${desiredHealthy}`;
  const blockedFor = blockedSince === null ? 0 : Date.parse(now) - Date.parse(blockedSince);
  const isStuck = blockedFor >= STUCK_AFTER_MS;
  const failures = unique(unready.flatMap(({ failure }) => failure ?? []));
  const isOverdue = overdueAmong(members, now);
  const isOnItsWay = (pod: Pod): boolean => isStarting(pod, now) && !isOverdue(pod);
  if (!isStuck && failures.length === 0 && unready.every(isOnItsWay)) {
    return {
      severity: "warning",
      message: `The budget ${name} allows no eviction at the moment: ${statusOutdated ? "its status has not caught up with a change to it" : health}.`,
      fix: "The budget allows evictions again once the new pods are ready, and a drain waits for that. Check again before you start.",
    };
  }
  const lacking = plural(Math.max(1, desiredHealthy + 1 - currentHealthy), "more replica");
  const repair = `Get ${lacking} ready${unready.length > 0 ? ` (see ${namesOf(unready)})` : ""}.`;
  const edit =
    currentHealthy === 0
      ? "Set unhealthyPodEvictionPolicy: AlwaysAllow to let the broken pods go instead."
      : `${loosening(budget, replicas, members)} to accept fewer instead.`;
  return {
    severity: isStuck ? "blocker" : "confirm",
    action: `repair the replicas under the budget ${name}`,
    message: isStuck
      ? `The budget ${name} has allowed no eviction for ${formatDuration(blockedFor)}: ${health}.`
      : `The budget ${name} allows no eviction: ${health}. The pods that are not ready ${failures.length > 0 ? `show ${listOf(failures)}` : "are not just starting up"}, so waiting is unlikely to help.`,
    fix: budgetOwnerOf(budget) === null ? `${repair} ${edit}` : repair,
  };
}
