import type { FindingRecord, Readiness } from "@/lib/core/assess/schema";
import { listOf, plural } from "@/lib/core/common/text";

const MOST_NAMED = 10;

function namesOf(findings: readonly Pick<FindingRecord, "severity" | "title" | "subject">[]): string {
  const names = findings.map(
    ({ severity, title, subject }) => `${title} (${subject ? `${subject}, ` : ""}${severity})`,
  );
  return listOf(names, MOST_NAMED);
}

/** What is new and what was fixed. Empty without a baseline. */
export function baselineSentences({ baseline, findings, notChecked }: Readiness): string[] {
  if (!baseline) return [];
  const { asOf, fixed, newlyUnchecked } = baseline;
  const added = findings.filter((finding) => finding.new);
  const unrun = notChecked.filter(({ rule }) => newlyUnchecked.includes(rule)).map(({ rule }) => rule);
  const since = `since the baseline of ${asOf}`;
  return [
    added.length > 0 ? `${plural(added.length, "finding is", "findings are")} new ${since}: ${namesOf(added)}.` : [],
    added.length === 0 ? `${unrun.length > 0 ? "No finding" : "Nothing"} is new ${since}.` : [],
    unrun.length > 0 ? `${plural(unrun.length, "check")} can no longer run: ${listOf(unrun, MOST_NAMED)}.` : [],
    fixed.length > 0 ? `${plural(fixed.length, "finding was", "findings were")} fixed: ${namesOf(fixed)}.` : [],
  ].flat();
}
