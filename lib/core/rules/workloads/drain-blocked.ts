import { append, groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { compareText, formatDuration, listOf } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { NewFinding } from "@/lib/core/model/finding";
import { budgetLookup, evictionRefusal, scaled } from "@/lib/core/rehearsal/eviction";
import { isFinished, isLive } from "@/lib/core/rehearsal/pods";
import type { Rule } from "../rule";
import { isEvictedByDrain, NO_DRAINS, nodesOf, qualifiedName } from "./drains";

/** Longer than a healthy rollout keeps a budget at zero. */
const STUCK_AFTER_MS = 15 * 60_000;
const OWNERS_WITHOUT_SCALE: ReadonlySet<string | undefined> = new Set(["Job", "DaemonSet"]);
const COUNT_WITHOUT_SCALE =
  "Narrow its selector to leave out pods whose owner has no scale, such as a Job's, or give it a whole number as minAvailable.";

type Diagnosis = Pick<NewFinding, "severity" | "action" | "message" | "fix">;

/** The pods that a budget matches, and whether the evidence holds all of them. */
interface Members {
  readonly pods: readonly Pod[];
  readonly whole: boolean;
}

export const drainBlocked: Rule<"budgets" | "pods"> = {
  id: "drain-blocked",
  title: "Budget blocks a drain",
  summary: "Pods that the Eviction API would refuse to evict, on nodes that the plan drains.",
  source: "https://kubernetes.io/docs/concepts/scheduling-eviction/api-eviction/",
  needs: ["budgets", "pods"],
  severities: ["blocker", "warning"],
  flagsNodes: false,
  check({ drained, read, now }) {
    if (drained.size === 0) return NO_DRAINS;
    const budgets = read("budgets").items;
    if (budgets.length === 0) return { findings: [] };
    const pods = read("pods");

    const budgetsOf = budgetLookup(budgets);
    const held = new Map<Budget, Pod[]>();
    const contested: Pod[] = [];
    for (const pod of pods.items) {
      const matching = budgetsOf(pod);
      if (!matching[0] || !isEvictedByDrain(pod, drained)) continue;
      const refusal = evictionRefusal(pod, matching);
      if (refusal === "several-budgets") contested.push(pod);
      else if (refusal) append(held, matching[0], pod);
    }
    const matched = new Map<Budget, Pod[]>();
    const holdingAmong = oncePer((matching: readonly Budget[]) => matching.filter((budget) => held.has(budget)));
    for (const pod of pods.items) for (const budget of holdingAmong(budgetsOf(pod))) append(matched, budget, pod);

    // An overlap's subject names all its budgets, so that a waiver of one of them does not cover it.
    const subjectOf = oncePer((causes: readonly Budget[]) => causes.map(qualifiedName).sort(compareText).join("+"));
    const finding = (causes: readonly Budget[], refused: readonly Pod[], diagnosis: Diagnosis): NewFinding => ({
      ...diagnosis,
      subject: subjectOf(causes),
      nodes: nodesOf(refused, drained),
      blocks: "nodes",
      commands: causes.map(
        ({ namespace, name }) => `kubectl describe poddisruptionbudget -n ${shellQuote(namespace)} ${shellQuote(name)}`,
      ),
    });
    const overlaps = [...groupBy(contested, (pod) => subjectOf(budgetsOf(pod))).values()].map((refused) => {
      const causes = unique(unique(refused.map(budgetsOf)).flat()).sort((a, b) => compareText(a.name, b.name));
      return finding(causes, refused, overlap(causes));
    });
    const refusals = [...held].map(([budget, refused]) => {
      const members = { pods: matched.get(budget) ?? [], whole: pods.state === "complete" };
      return finding([budget], refused, uncountable(budget, members) ?? tooTight(budget, members, now));
    });
    return { findings: [...overlaps, ...refusals] };
  },
};

function overlap(budgets: readonly Budget[]): Diagnosis {
  const names = listOf(budgets.map(qualifiedName));
  return {
    severity: "blocker",
    action: `separate the budgets ${names}`,
    message: `The budgets ${names} overlap. A pod under more than one cannot be evicted, whatever they allow.`,
    fix: "Narrow their selectors, or delete one, so that each pod has a single budget.",
  };
}

/** A budget for which the disruption controller cannot count replicas allows nothing, however long one waits. */
function uncountable(budget: Budget, { pods }: Members): Diagnosis | null {
  const blocker = (cause: string, fix: string): Diagnosis => ({
    severity: "blocker",
    action: `repair the budget ${qualifiedName(budget)}`,
    message: `The budget ${qualifiedName(budget)} allows no eviction, because ${cause}.`,
    fix,
  });
  if (budget.syncFailure !== null) {
    return blocker(`the disruption controller fails on it: "${budget.syncFailure}"`, COUNT_WITHOUT_SCALE);
  }
  if (typeof budget.minAvailable === "number") return null;
  const owner = pods.find(({ controller }) => OWNERS_WITHOUT_SCALE.has(controller?.kind))?.controller;
  if (owner) {
    return blocker(`it covers pods of the ${owner.kind} ${owner.name}, which has no scale`, COUNT_WITHOUT_SCALE);
  }
  if (budget.statusOutdated || budget.expectedPods > 0) return null;
  return blocker(
    "the disruption controller counts no replicas for its pods",
    "For pods whose owner has no scale, such as a Job's or bare ones, give the budget a whole number as minAvailable.",
  );
}

function tooTight(budget: Budget, members: Members, now: string): Diagnosis {
  const { statusOutdated, currentHealthy, desiredHealthy, blockedSince } = budget;
  const name = qualifiedName(budget);
  const replicas = replicasOf(budget, members);
  const setting = settingThatLeavesNoRoom(budget, replicas);
  if (setting) {
    return {
      severity: "blocker",
      action: `loosen the budget ${name}`,
      message: `The budget ${name} allows no eviction even with every replica healthy (${setting}).`,
      fix: "Add a replica or loosen the budget, for example to maxUnavailable: 1. If an operator owns it, use that operator's maintenance procedure.",
    };
  }
  const health = `${currentHealthy} of ${replicas ?? "its"} replicas are healthy, and it needs ${desiredHealthy}`;
  const blockedFor = blockedSince === null ? 0 : Date.parse(now) - Date.parse(blockedSince);
  if (blockedFor >= STUCK_AFTER_MS) {
    return {
      severity: "blocker",
      action: `repair the replicas under the budget ${name}`,
      message: `The budget ${name} has allowed no eviction for ${formatDuration(blockedFor)}: ${health}.`,
      fix: "Repair the unhealthy replicas, or add healthy ones. To let broken pods go, set unhealthyPodEvictionPolicy: AlwaysAllow.",
    };
  }
  return {
    severity: "warning",
    message: `The budget ${name} allows no eviction at the moment: ${statusOutdated ? "its status has not caught up with a change to it" : health}.`,
    fix: "This passes when a rollout ends, and a drain waits for it. Check again before you start.",
  };
}

/** How many replicas there would be if all were healthy. Null if that takes pods that the evidence may lack. */
function replicasOf({ statusOutdated, expectedPods, minAvailable }: Budget, { pods, whole }: Members): number | null {
  if (statusOutdated || expectedPods === 0) {
    return whole ? pods.filter(isLive).length : null;
  }
  // For a whole number, the controller expects every matching pod, even an evicted one that will never run again.
  return Math.max(0, expectedPods - (typeof minAvailable === "number" ? pods.filter(isFinished).length : 0));
}

/** The part of the spec that would refuse even if all `replicas` were healthy. */
function settingThatLeavesNoRoom({ maxUnavailable, minAvailable }: Budget, replicas: number | null): string | null {
  if (maxUnavailable !== null) {
    return Number.parseFloat(String(maxUnavailable)) === 0 ? `maxUnavailable: ${maxUnavailable}` : null;
  }
  if (replicas === null) return minAvailable === "100%" ? "minAvailable: 100%" : null;
  if (minAvailable === null || scaled(minAvailable, replicas) < replicas) return null;
  return `minAvailable: ${minAvailable}, replicas: ${replicas}`;
}
