// The result that decides a pipeline's exit code. It is the verdict, unless an owner or a baseline narrows what counts.
import type { FindingRecord, Readiness, Verdict } from "./schema";

export function gateOf(readiness: Readiness, strict: boolean): Verdict {
  const { findings, notChecked, verdict, owner, baseline } = readiness;
  const outcomes = findings.map((finding) => gateOfFinding(finding, strict));
  if (outcomes.includes("blocked")) return "blocked";
  if (owner === null && !baseline) return verdict;
  const isOpen =
    outcomes.includes("unknown") ||
    notChecked.some((gap) => gapCounts(gap, readiness)) ||
    (owner !== null && !readiness.ownersComplete) ||
    (!baseline && verdict !== "ready" && readiness.current === null);
  return isOpen ? "unknown" : "ready";
}

export function gateOfFinding(finding: FindingRecord, strict: boolean): Verdict {
  const { severity } = finding;
  if (finding.new === false) return "ready";
  if (severity === "blocker" || (strict && severity === "warning")) return "blocked";
  return severity === "confirm" ? "unknown" : "ready";
}

/** A rule that could not run counts for every owner, since it might have found something of theirs. */
export function gapCounts({ rule, decisive }: Readiness["notChecked"][number], { baseline }: Readiness): boolean {
  return decisive && (baseline?.newlyUnchecked.includes(rule) ?? true);
}
