// Tries a fix for each of many workloads in the same rehearsal, so that the cost does not grow with their number.
import type { RehearsalInput } from "../input";
import { memo } from "../memo";
import { modelOf } from "../model";
import { isLasting, Simulations } from "../simulations";
import { workloadIn } from "./trials";

/** If a workload's fix fails, its next candidate is tried in another round. */
const MOST_ROUNDS = 4;

export class JointTrials {
  readonly #results = new Map<string, Map<string, string>>();

  /** `troubled` are the workloads that have lasting trouble without any fix. */
  constructor(
    readonly input: RehearsalInput,
    private readonly unexplained: ReadonlySet<string>,
    private readonly troubled: ReadonlySet<string>,
  ) {}

  /**
   * Tries each workload's candidate fixes, the mildest first, and returns the advice of the first that works. A fix
   * works if it leaves the workload without lasting trouble (see `isLasting`) and harms no other workload.
   */
  run<Candidate extends { readonly advice: string }>(
    candidates: ReadonlyMap<string, readonly Candidate[]>,
    apply: (input: RehearsalInput, chosen: ReadonlyMap<string, Candidate>) => RehearsalInput[],
  ): ReadonlyMap<string, string> {
    const key = JSON.stringify([...candidates].map(([workload, all]) => [workload, all.map(({ advice }) => advice)]));
    return memo(this.#results, key, () => {
      const failures = new Map<string, number>();
      for (let round = 1; ; round++) {
        const chosen = new Map<string, Candidate>();
        for (const [workload, all] of candidates) {
          const candidate = all[failures.get(workload) ?? 0];
          if (candidate) chosen.set(workload, candidate);
        }
        const suffering = chosen.size > 0 ? this.#workloadsSufferingIn(apply(this.input, chosen)) : [];
        const failed = suffering.filter((workload) => chosen.delete(workload));
        for (const workload of failed) failures.set(workload, (failures.get(workload) ?? 0) + 1);
        if (failed.length > 0 && round < MOST_ROUNDS) continue;
        const harms = suffering.some((workload) => !failures.has(workload) && !this.troubled.has(workload));
        return new Map(harms ? [] : [...chosen].map(([workload, { advice }]) => [workload, advice]));
      }
    });
  }

  #workloadsSufferingIn(variants: readonly RehearsalInput[]): string[] {
    const incidents = variants.flatMap((input) => [
      ...new Simulations(() => modelOf(input), this.unexplained).incidents(),
    ]);
    return [...new Set(incidents.filter(isLasting).map(workloadIn))];
  }
}
