// Fixes that change the workload: one of its constraints, or its PodDisruptionBudget.
import { plural } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import { budgetOwnerOf } from "@/lib/core/operators/registry";
import { withWorkloadChange } from "../input";
import type { Incident } from "../simulation";
import type { Fix, Trials } from "./trials";
import { workloadIn } from "./trials";

/** A budget is loosened by at most this many pods. Beyond that it would no longer protect anything. */
const MOST_LOOSENING = 8;

export function removeObstacle(incident: Incident, trials: Trials): Fix | null {
  const scope = workloadIn(incident);
  const fixes = incident.obstacles
    .flatMap(({ changes }) => changes)
    .map(
      (change): Fix => ({ advice: change.advice, scope, apply: (input) => [withWorkloadChange(input, scope, change)] }),
    );
  return fixes.find((fix) => trials.run(fix, incident) === "cleared") ?? null;
}

export function loosenBudget(incident: Incident, trials: Trials): Fix | null {
  const { budget } = incident.pod.podClass;
  // An operator would undo the change, and may need the budget to guard its data.
  if (incident.kind !== "stall" || !budget || budgetOwnerOf(budget) !== null) return null;
  const fewest = Math.max(0, budget.desiredHealthy - MOST_LOOSENING);
  for (let desiredHealthy = budget.desiredHealthy - 1; desiredHealthy >= fewest; desiredHealthy--) {
    const fix = loosening(budget, desiredHealthy);
    const result = trials.run(fix, incident);
    if (result === "cleared") return fix;
    if (result === "untried" || result.kind !== "stall") return null;
  }
  return null;
}

function loosening(budget: Budget, desiredHealthy: number): Fix {
  const name = `${budget.namespace}/${budget.name}`;
  const setting =
    budget.maxUnavailable === null
      ? `minAvailable: ${desiredHealthy}`
      : `maxUnavailable: ${budget.expectedPods - desiredHealthy}`;
  const cost = desiredHealthy === 0 ? "an outage" : `as few as ${plural(desiredHealthy, "running replica")}`;
  return {
    advice: `set ${setting} on the PodDisruptionBudget ${name}, and accept ${cost} during a drain`,
    scope: name,
    apply: (input) => [
      { ...input, budgets: input.budgets.map((each) => (each === budget ? { ...each, desiredHealthy } : each)) },
    ],
  };
}
