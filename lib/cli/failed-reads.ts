import type { Assessment } from "@/lib/core/assess/assessment";
import { failedReadsOf } from "@/lib/core/diff/failed-reads";
import { tellProblem } from "./terminal";

/** Prints the reads of a live cluster that failed, and returns whether there were any. */
export function tellFailedReads({ name, kind, capture }: Assessment): boolean {
  const reasons = kind === "live" && capture ? failedReadsOf(capture) : [];
  for (const message of reasons) tellProblem({ code: "read-failed", message, hint: "Run the command again." }, name);
  return reasons.length > 0;
}
