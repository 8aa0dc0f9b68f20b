// Finds the fixes to offer. A fix is offered only if the trouble goes away when the upgrade is rehearsed with it.
import { append } from "@/lib/core/common/collections";
import { withWorkloadChanges } from "../input";
import type { Incident } from "../simulation";
import { isLasting } from "../simulations";
import { addNodes, freeResources, raisePoolLimit, uncordonNodes } from "./capacity";
import type { JointTrials } from "./joint-trials";
import { type Fix, type Trials, workloadIn } from "./trials";
import { changesFor, loosenBudget, removeObstacle } from "./workload";

type Search = (incident: Incident, trials: Trials) => Fix | null;

/** Each row is a list of searches for a fix. An incident gets the first fix that works from each row. */
const ALTERNATIVES: readonly (readonly Search[])[] = [
  [uncordonNodes, raisePoolLimit, reuseSharedFix, addNodes],
  [removeObstacle, freeResources],
  [loosenBudget],
];

/**
 * `incidents` come worst first. Each gets one fix before any gets a second, because the number of trials is limited.
 */
export function adviceFor(incidents: readonly Incident[], trials: Trials, joint: JointTrials): Map<Incident, string[]> {
  const advice = new Map<Incident, string[]>();
  for (const batch of [incidents.filter(isLasting), incidents.filter(({ kind }) => kind === "outage")]) {
    for (const searches of ALTERNATIVES) {
      for (const incident of batch) {
        const fix = searches.reduce<Fix | null>((found, search) => found ?? search(incident, trials), null);
        if (fix) append(advice, incident, fix.advice);
      }
    }
  }
  // Trying one fix at a time costs too much for hundreds of stalls, so the remaining fixes are tried in one rehearsal.
  const left = trials.finish().filter((incident) => isLasting(incident) && !advice.has(incident));
  const found = joint.run(new Map(left.map((each) => [workloadIn(each), changesFor(each)])), withWorkloadChanges);
  for (const incident of left) {
    const fix = found.get(workloadIn(incident));
    if (fix) append(advice, incident, fix);
  }
  return advice;
}

/** A node that was added to fix one workload often fixes others too, and that fix has already been rehearsed. */
function reuseSharedFix(incident: Incident, trials: Trials): Fix | null {
  return [...trials.shared].find((fix) => trials.run(fix, incident) === "cleared") ?? null;
}
