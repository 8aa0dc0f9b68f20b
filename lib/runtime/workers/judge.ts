import { setImmediate as nextTurn } from "node:timers/promises";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { type BriefVerdict, nextVerdictOf, unknownVerdict } from "@/lib/core/assess/next-verdict";

/** A pure function that may take seconds, such as `readinessOf`. Its input and its result are plain data. */
export type Job<Asked, Result> = (assessment: Assessment, asked: Asked, criteria: Criteria) => Result;

/** Runs a job, on this thread or on another. */
export type Judge = <Asked, Result>(
  job: Job<Asked, Result>,
  assessment: Assessment,
  asked: Asked,
  criteria: Criteria,
) => Promise<Result>;

export function verdictJob(assessment: Assessment, _asked: null, criteria: Criteria): BriefVerdict {
  return nextVerdictOf(assessment, criteria) ?? unknownVerdict("Unknown: the cluster could not be read.");
}

export const judgeHere: Judge = async (job, assessment, asked, criteria) => {
  // Yield first, so that waiting HTTP requests are answered before the job blocks this thread.
  await nextTurn();
  return job(assessment, asked, criteria);
};

/** How long work may run before it lets requests in. */
const SLICE_MS = 3;
/** Next needs several turns of the event loop for one request. With fewer, each turn would wait for a whole slice. */
const TURNS_BETWEEN_SLICES = 4;

/** Runs work that comes in steps on this thread, and lets requests in between them. */
export async function betweenRequests<Result>(steps: Generator<void, Result>): Promise<Result> {
  let step = steps.next();
  while (!step.done) {
    for (let turn = 0; turn < TURNS_BETWEEN_SLICES; turn++) await nextTurn();
    const until = performance.now() + SLICE_MS;
    do step = steps.next();
    while (!step.done && performance.now() < until);
  }
  return step.value;
}
