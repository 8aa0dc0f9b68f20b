// A result or a failure as plain data, which can cross to another thread or process.
import { detailOf, isProblem, Problem, type ProblemDetail } from "@/lib/core/common/problem";

export type Outcome<Result> =
  { readonly result: Result } | { readonly problem: ProblemDetail; readonly status: number };

export function failedOutcome(error: unknown): Outcome<never> {
  return { problem: detailOf(error), status: isProblem(error) ? error.status : 500 };
}

/** Throws a failure as the Problem that it was. */
export function resultOf<Result>(outcome: Outcome<Result>): Result {
  if ("result" in outcome) return outcome.result;
  const { code, message, hint } = outcome.problem;
  throw new Problem(code, message, hint, outcome.status);
}
