// The outline of a readiness result, which the page, the terminal and the report each lay out in their own way.
import { type Cause, type Triage, triage } from "@/lib/core/assess/causes";
import type { Readiness } from "@/lib/core/assess/schema";
import { groupBy, unique } from "@/lib/core/common/collections";
import { formatNumber, listOf, plural } from "@/lib/core/common/text";
import { formatTime } from "@/lib/core/history/time";
import { checkTitle } from "./check-titles";

/** The sections of a readiness report, in the order in which they appear. */
export const HEADINGS = {
  forPeople: "Fix first",
  missing: "Missing evidence",
  forPlan: "The plan handles",
  expectations: "What to expect",
  versions: "Versions before and after",
  plan: "Plan",
  warnings: "Warnings",
  info: "For information",
  waived: "Waived",
  notChecked: "Not checked",
  passed: "Passed",
  notApplicable: "Does not apply",
  support: "Support dates",
  lowest: "Lowest versions",
} as const;

/** The checks that did not run for the same reason. */
export interface UncheckedGroup {
  readonly reason: string;
  readonly rules: readonly string[];
  /** This gap keeps the verdict from being ready. */
  readonly decisive: boolean;
}

export interface Outline extends Triage {
  /** Why decisive checks could not run, where granting a permission or collecting more would not help. */
  readonly otherNeeds: readonly string[];
  readonly notChecked: readonly UncheckedGroup[];
  readonly notApplicable: readonly UncheckedGroup[];
  readonly passed: readonly string[];
}

const LACKS_LISTED_EVIDENCE = "The evidence that is asked for above is missing.";

export function outlineOf(readiness: Readiness): Outline {
  const { findings, missingEvidence, notChecked, passed } = readiness;
  const rules = new Set(missingEvidence.flatMap((each) => each.rules));
  const reasons = new Set(missingEvidence.map(({ reason }) => reason));
  const gaps = notChecked.map((gap) =>
    rules.has(gap.rule) || reasons.has(gap.reason) ? { ...gap, reason: LACKS_LISTED_EVIDENCE } : gap,
  );
  const unchecked = groupedByReason(gaps.filter(({ cause }) => cause !== "not-applicable"));
  const needs = unchecked.filter(({ decisive, reason }) => decisive && reason !== LACKS_LISTED_EVIDENCE);
  return {
    ...triage(findings),
    otherNeeds: unique(
      [...missingEvidence.filter(({ remedy }) => remedy === null), ...needs].map(({ reason }) => reason),
    ),
    notChecked: unchecked,
    notApplicable: groupedByReason(gaps.filter(({ cause }) => cause === "not-applicable")),
    passed: passed.map(checkTitle),
  };
}

function groupedByReason(gaps: Readiness["notChecked"]): UncheckedGroup[] {
  return [...groupBy(gaps, ({ reason }) => reason)].map(([reason, alike]) => ({
    reason,
    rules: alike.map(({ rule }) => rule),
    decisive: alike.some(({ decisive }) => decisive),
  }));
}

export function countOf(causes: readonly Cause[]): number {
  return causes.reduce((sum, { findings }) => sum + findings.length, 0);
}

/** "Below a security fix (5); cgroup v1". */
export function causesInWords(causes: readonly Cause[]): string {
  const titles = causes.map(({ title, findings: { length } }) =>
    length > 1 ? `${title} (${formatNumber(length)})` : title,
  );
  return titles.join("; ");
}

export function subjectsInWords({ findings }: Cause): string {
  return listOf(unique(findings.flatMap(({ subject }) => subject ?? [])));
}

/** The cluster's summary counts all owners' causes, so a single owner gets a sentence that counts only theirs. */
export function headlineOf({ summary, verdict, owner }: Readiness, { forPeople }: Outline): string {
  if (!owner) return summary;
  const toFix = forPeople.filter(({ severity }) => severity === "blocker").length;
  const toConfirm = forPeople.length - toFix;
  const tasks = [
    ...(toFix > 0 ? [`${plural(toFix, "thing")} to fix`] : []),
    ...(toConfirm > 0 ? [`${plural(toConfirm, "thing")} to confirm`] : []),
  ];
  const state = verdict === "unknown" ? "The cluster's verdict is unknown" : `The cluster is ${verdict}`;
  return `${state}, and ${owner} has ${listOf(tasks) || "nothing to fix first"}.`;
}

export function scopeSentence({ owner }: Readiness): string | null {
  return owner && `Only the findings of ${owner} are listed. The plan is the whole cluster's.`;
}

/**
 * Counts of the warnings and other caveats. They are listed after the plan, so the counts are shown beside the verdict.
 */
export function caveatCounts(
  { waived }: Readiness,
  { warnings, notChecked }: Outline,
): [keyof typeof HEADINGS, string][] {
  const unrun = notChecked.flatMap(({ rules }) => rules).length;
  const counts: [keyof typeof HEADINGS, number, string][] = [
    ["warnings", countOf(warnings), "warning"],
    ["waived", waived.length, "waived finding"],
    ["notChecked", unrun, "rule"],
  ];
  return counts.flatMap(([part, count, noun]) =>
    count > 0 ? [[part, `${plural(count, noun)}${part === "notChecked" ? " not checked" : ""}`]] : [],
  );
}

/** A sentence on how old the data is. For files it gives the time when they were saved, not when they were read. */
export function dataSentence({ source, savedAt, observedAt, workloadsReadAt, platform }: Readiness): string | null {
  if (platform === null) return null;
  if (source === "file") {
    return `The data is from files${savedAt ? `, and dates from ${formatTime(savedAt)} or later` : " that do not say when they were saved"}.`;
  }
  const pods = workloadsReadAt ? `, and pods at ${formatTime(workloadsReadAt)}` : "";
  return observedAt && `Nodes were read at ${formatTime(observedAt)}${pods}.`;
}

export function judgedSentence({ asOf, supportDatesAsOf }: Readiness): string {
  return `Judged as of ${asOf}, with support dates of ${supportDatesAsOf}.`;
}
