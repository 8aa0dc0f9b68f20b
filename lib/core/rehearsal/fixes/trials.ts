// Rehearses the upgrade again with one fix applied. The number of such trials is limited, to bound the time taken.
import type { RehearsalInput } from "../input";
import { memo } from "../memo";
import { modelOf } from "../model";
import type { Incident } from "../simulation";
import { isLasting, Simulations } from "../simulations";

/** A change to the cluster that a person can make. */
export interface Fix {
  /**
   * What to do, as the start of a sentence in lower case. Two fixes with the same `advice` and `scope` are the same.
   */
  readonly advice: string;
  /** The workload that the advice is about, if the advice refers to it as "it". */
  readonly scope?: string;
  /** The cluster with the fix applied. If the fix can turn out in several ways, it must work in each of them. */
  apply(input: RehearsalInput): RehearsalInput[];
}

/**
 * "cleared" if the fix works, "untried" if the limit on trials was reached, and otherwise the incident that remains.
 */
export type TrialResult = "cleared" | "untried" | Incident;

/** Fixes are tried until about this many pods have been simulated, or half as many once an incident has a fix. */
const MOST_PODS_SIMULATED = 200_000;
/** This many trials run however large the cluster is, which is enough to find that each of three zones needs a node. */
const FEWEST_TRIALS = 3;

export class Trials {
  /** The fixes that worked for some workload and may help others too. */
  readonly shared = new Set<Fix>();
  readonly #tried = new Map<string, Simulations[]>();
  readonly #cleared = new Set<Incident>();
  readonly #cutShort = new Set<Incident>();
  #podsSimulated = 0;

  /** `troubled` are the workloads that have lasting trouble without any fix. */
  constructor(
    readonly input: RehearsalInput,
    private readonly unexplained: ReadonlySet<string>,
    private readonly troubled: ReadonlySet<string>,
  ) {}

  /**
   * A fix works if the workload no longer has this incident or any lasting trouble, and no other workload is harmed.
   */
  run(fix: Fix, incident: Incident): TrialResult {
    const key = `${fix.scope} ${fix.advice}`;
    if (!this.#tried.has(key) && this.#isOverLimitFor(incident)) {
      this.#cutShort.add(incident);
      return "untried";
    }
    const variants = memo(this.#tried, key, () =>
      fix.apply(this.input).map((changed) => new Simulations(() => modelOf(changed), this.unexplained)),
    );
    const countsAgainst = (other: Incident): boolean =>
      workloadIn(other) === workloadIn(incident)
        ? isLasting(other) || other.kind === incident.kind
        : isLasting(other) && !this.troubled.has(workloadIn(other));
    for (const simulations of variants) {
      const left = this.#find(simulations, countsAgainst);
      if (left) return left;
    }
    if (fix.scope === undefined) this.shared.add(fix);
    this.#cleared.add(incident);
    return "cleared";
  }

  /** Frees the trials' memory, and returns the incidents for which the limit on trials left some fix untried. */
  finish(): Incident[] {
    this.#tried.clear();
    return [...this.#cutShort];
  }

  #isOverLimitFor(incident: Incident): boolean {
    if (this.#cleared.has(incident)) return this.#podsSimulated > MOST_PODS_SIMULATED / 2;
    return this.#podsSimulated > MOST_PODS_SIMULATED && this.#tried.size >= FEWEST_TRIALS;
  }

  #find(simulations: Simulations, wanted: (incident: Incident) => boolean): Incident | undefined {
    const before = simulations.podsSimulated;
    let found: Incident | undefined;
    for (const incident of simulations.incidents()) {
      if (!wanted(incident)) continue;
      found = incident;
      break;
    }
    this.#podsSimulated += simulations.podsSimulated - before;
    return found;
  }
}

export function workloadIn({ pod }: Incident): string {
  return pod.podClass.workload;
}
