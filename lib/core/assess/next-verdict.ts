import type { Finding } from "@/lib/core/model/finding";
import { formatMinorOrNull } from "@/lib/core/versions/kubernetes";
import type { Assessment } from "./assessment";
import type { Criteria } from "./criteria";
import { examine, type Question } from "./examine";
import type { Verdict } from "./schema";

export const NEXT_MINOR: Question = { target: "next", nodesOnly: false };

/** As much of a cluster's readiness as the fleet's plan and the metrics show. */
export interface BriefVerdict {
  readonly target: string | null;
  readonly verdict: Verdict;
  readonly summary: string;
  /** Those that are not waived. */
  readonly findings: readonly Pick<Finding, "id" | "rule" | "severity" | "title">[];
  /** The ids of the rules that could not run in full. */
  readonly unchecked: readonly string[];
  /** When its pods and budgets were read. */
  readonly judgedAt: string | null;
}

/** Null for a cluster that has not been read. */
export function nextVerdictOf(assessment: Assessment, criteria: Criteria): BriefVerdict | null {
  const { cluster, capture } = assessment;
  if (!cluster || !capture) return null;
  const { target, judgement, results } = examine({ ...assessment, cluster, capture }, NEXT_MINOR, criteria);
  const counted = results.flatMap(({ findings }) => findings).filter(({ waiver }) => !waiver);
  return {
    target: formatMinorOrNull(target),
    verdict: judgement.verdict,
    summary: judgement.summary,
    findings: counted.map(({ id, rule, severity, title }) => ({ id, rule, severity, title })),
    unchecked: results.filter(({ gap }) => gap).map(({ rule }) => rule.id),
    judgedAt: capture.capturedAt,
  };
}
