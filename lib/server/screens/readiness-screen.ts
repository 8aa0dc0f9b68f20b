import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import type { Question } from "@/lib/core/assess/examine";
import { examine } from "@/lib/core/assess/examine";
import { readinessOf } from "@/lib/core/assess/readiness";
import type { Readiness, Verdict } from "@/lib/core/assess/schema";
import { resolveTarget } from "@/lib/core/assess/target";
import { oncePer } from "@/lib/core/common/collections";
import { tallyOf } from "@/lib/core/inventory/tally";
import { kubernetesSupport, newestMinor, stateOfSupport } from "@/lib/core/model/support";
import { memo } from "@/lib/core/rehearsal/memo";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { type FindingLink, linkToFinding } from "./finding-link";
import { minorsByPool, type PoolMinors } from "./fleet-status";

export interface TargetOption {
  target: string;
  verdict: Verdict;
  supportEnd: string | null;
  supportEnded: boolean;
}

export interface ReadinessScreen {
  readiness: Readiness;
  targets: TargetOption[];
  /** Where each pool stands today. */
  pools: PoolMinors[];
  /** In the order of `readiness.findings`. */
  links: (FindingLink | null)[];
}

export function readinessScreen(assessment: Assessment, question: Question, criteria: Criteria): ReadinessScreen {
  const readiness = readinessOf(assessment, question, criteria);
  const { rows } = assessment;
  return {
    readiness,
    targets: targetOptions(assessment, question, criteria, readiness.verdict),
    pools: minorsByPool(tallyOf(rows).where(({ traits }) => !traits.virtual)),
    links: readiness.findings.map((finding) => linkToFinding(finding, readiness, rows)),
  };
}

/** Each target's screen shows the verdicts of all the others, so those are kept, by their question. */
const verdictsOf = oncePer((_: Assessment) => oncePer((_: Criteria) => new Map<string, Verdict>()));

/** From today's minor to the newest known, and always the next and the chosen one, whose verdict is given. */
function targetOptions(
  assessment: Assessment,
  question: Question,
  criteria: Criteria,
  chosen: Verdict,
): TargetOption[] {
  const { cluster, capture } = assessment;
  if (!capture || !cluster?.controlPlane) return [];
  const { oldest } = cluster.controlPlane;
  const last = Math.max(newestMinor(criteria.lifecycle), oldest + 1);
  const minors = new Set(Array.from({ length: last - oldest + 1 }, (_, index) => oldest + index));
  const verdicts = verdictsOf(assessment)(criteria);
  const keyOf = (target: number): string => JSON.stringify({ ...question, target });
  const chosenTarget = resolveTarget(question.target, cluster.controlPlane);
  if (chosenTarget !== null) verdicts.set(keyOf(chosenTarget), chosen);
  return [...minors.add(chosenTarget ?? oldest)].map((target) => {
    const verdict = memo(
      verdicts,
      keyOf(target),
      () => examine({ ...assessment, cluster, capture }, { ...question, target }, criteria).judgement.verdict,
    );
    const support = kubernetesSupport(criteria.lifecycle, cluster.platform, target);
    return {
      target: formatMinor(target),
      verdict,
      supportEnd: support.release?.end ?? null,
      supportEnded: stateOfSupport(support, criteria.today) === "ended",
    };
  });
}
