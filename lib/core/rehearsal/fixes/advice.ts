// Finds the fixes to offer. Each was applied to the model, and cleared its incident there.
import { append } from "@/lib/core/common/collections";
import type { RehearsalInput } from "../input";
import type { Incident } from "../simulation";
import type { Simulations } from "../simulations";
import { isLasting } from "../simulations";
import { addNodes, freeResources, uncordonNodes } from "./capacity";
import type { Fix } from "./trials";
import { Trials } from "./trials";
import { loosenBudget, removeObstacle } from "./workload";

type Search = (incident: Incident, trials: Trials) => Fix | null;

/** Each row is a list of searches for a fix. An incident gets the first fix that works from each row. */
const ALTERNATIVES: readonly (readonly Search[])[] = [
  [uncordonNodes, reuseSharedFix, addNodes],
  [removeObstacle, freeResources],
  [loosenBudget],
];

/** `incidents` come worst first. Each gets one fix before any gets a second, in case the effort runs out. */
export function adviceFor(
  incidents: readonly Incident[],
  input: RehearsalInput,
  simulations: Simulations,
): Map<Incident, string[]> {
  const trials = new Trials(input, simulations);
  const advice = new Map<Incident, string[]>();
  for (const wanting of [incidents.filter(isLasting), incidents.filter(({ kind }) => kind === "outage")]) {
    for (const searches of ALTERNATIVES) {
      for (const incident of wanting) {
        const fix = searches.reduce<Fix | null>((found, search) => found ?? search(incident, trials), null);
        if (fix) append(advice, incident, fix.advice);
      }
    }
  }
  return advice;
}

/** A node that was added to fix one workload often fixes others too, and that fix has already been rehearsed. */
function reuseSharedFix(incident: Incident, trials: Trials): Fix | null {
  return [...trials.shared].find((fix) => trials.run(fix, incident) === "cleared") ?? null;
}
