// The page imports this file, so it must depend only on the findings' records and not on the rules.
import { groupBy } from "@/lib/core/common/collections";
import type { FindingRecord } from "./schema";

type Sortable = Pick<FindingRecord, "rule" | "title" | "severity"> & { readonly resolvedByPlan?: boolean };

/** Findings that are one kind of trouble, such as every PodDisruptionBudget that blocks a drain. */
export interface Cause<Finding extends Sortable = FindingRecord> extends Pick<Sortable, "title" | "severity"> {
  readonly key: string;
  readonly findings: readonly Finding[];
}

/** Causes, grouped by who must deal with them. */
export interface Triage<Finding extends Sortable = FindingRecord> {
  /** The blockers that the plan does not clear, and whatever must be confirmed. */
  readonly forPeople: Cause<Finding>[];
  readonly forPlan: Cause<Finding>[];
  readonly warnings: Cause<Finding>[];
  readonly info: Cause<Finding>[];
}

/** Groups findings into causes, and keeps their order within each group. */
export function triage<Finding extends Sortable>(findings: readonly Finding[]): Triage<Finding> {
  const parts = groupBy(findings, partOf);
  const causesIn = (part: keyof Triage): Cause<Finding>[] =>
    [...groupBy(parts.get(part) ?? [], ({ severity, rule, title }) => `${severity} ${rule} ${title}`)].flatMap(
      ([key, alike]) => alike.slice(0, 1).map(({ title, severity }) => ({ key, title, severity, findings: alike })),
    );
  return {
    forPeople: causesIn("forPeople"),
    forPlan: causesIn("forPlan"),
    warnings: causesIn("warnings"),
    info: causesIn("info"),
  };
}

function partOf({ severity, resolvedByPlan }: Sortable): keyof Triage {
  if (severity === "info") return "info";
  if (severity === "confirm") return "forPeople";
  if (resolvedByPlan) return "forPlan";
  return severity === "blocker" ? "forPeople" : "warnings";
}
