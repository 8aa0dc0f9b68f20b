// All the simulations of one model. Each is run when it is first needed.

import type { ClusterModel } from "./model";
import { RandomChoices } from "./random-choices";
import type { Incident, SimulationResult } from "./simulation";
import { INCIDENT_KINDS, simulate } from "./simulation";

const MOST_RANDOM_RUNS = 200;
/** The random simulations of one model try at most about this many pairs of a pod and a node. */
const RANDOM_EFFORT = 400_000;

export class Simulations {
  /** The simulations that have run so far. The first makes no random choices. */
  readonly results: SimulationResult[] = [];
  /** The smaller a cluster, the more the scheduler's choices matter, and the more of them can be tried. */
  readonly randomRuns: number;

  constructor(
    readonly model: ClusterModel,
    readonly unexplained: ReadonlySet<string>,
  ) {
    this.randomRuns = Math.min(MOST_RANDOM_RUNS, Math.floor(RANDOM_EFFORT / (model.pods.length * model.nodes.length)));
  }

  /**
   * Random runs report only lasting trouble, such as a stalled drain. A pod that merely waits after an unlucky choice
   * is ignored.
   */
  *incidents(): Generator<Incident> {
    for (let run = 0; run <= this.randomRuns; run++) {
      const result =
        this.results[run] ?? simulate(this.model, this.unexplained, run === 0 ? null : new RandomChoices(run));
      this.results[run] = result;
      yield* run === 0 ? result.incidents : result.incidents.filter(isLasting);
    }
  }
}

/** True for an incident that stops the upgrade, or that is still there after it. */
export function isLasting({ kind }: Pick<Incident, "kind">): boolean {
  return INCIDENT_KINDS.indexOf(kind) <= INCIDENT_KINDS.indexOf("stranded");
}
