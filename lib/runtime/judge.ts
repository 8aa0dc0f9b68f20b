import { setImmediate as nextTurn } from "node:timers/promises";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";

/** A pure function that may take seconds, such as `readinessOf`. What it is asked and what it gives are plain data. */
export type Job<Asked, Result> = (assessment: Assessment, asked: Asked, criteria: Criteria) => Result;

/** Runs a job, on this thread or on another. */
export type Judge = <Asked, Result>(
  job: Job<Asked, Result>,
  assessment: Assessment,
  asked: Asked,
  criteria: Criteria,
) => Promise<Result>;

export const judgeHere: Judge = async (job, assessment, asked, criteria) => {
  // Requests that have arrived go first.
  await nextTurn();
  return job(assessment, asked, criteria);
};
