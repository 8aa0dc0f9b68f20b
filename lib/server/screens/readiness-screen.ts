import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { examine, type Question } from "@/lib/core/assess/examine";
import { readinessOf } from "@/lib/core/assess/readiness";
import type { Readiness, Verdict } from "@/lib/core/assess/schema";
import { resolveRelease, resolveTarget } from "@/lib/core/assess/target";
import { oncePer } from "@/lib/core/common/collections";
import { poolNamesOf } from "@/lib/core/model/roll";
import { kubernetesSupport, newestMinor, stateOfSupport } from "@/lib/core/model/support";
import { memo } from "@/lib/core/rehearsal/memo";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { formatTargetVersion, type PatchRelease } from "@/lib/core/versions/target-version";
import { type FindingLink, linkToFinding } from "./finding-link";

interface TargetOption {
  target: string;
  verdict: Verdict;
  supportEnd: string | null;
  supportEnded: boolean;
}

export interface ReadinessScreen {
  readiness: Readiness;
  targets: TargetOption[];

  /** The pools that a roll can name. */
  rollable: string[];
  /** The entries of `readiness.notices` that only say which manifests were read. */
  manifestsRead: string[];
  /** The link to each finding's nodes, by the finding's id. */
  links: Record<string, FindingLink | null>;
}

export function readinessScreen(assessment: Assessment, question: Question, criteria: Criteria): ReadinessScreen {
  const readiness = readinessOf(assessment, question, criteria);
  const { rows } = assessment;
  return {
    readiness,
    targets: targetOptions(assessment, question, criteria, readiness.verdict),

    rollable: assessment.cluster ? poolNamesOf(assessment.cluster) : [],
    manifestsRead: question.manifests?.map(({ summary }) => summary) ?? [],
    links: Object.fromEntries(readiness.findings.map((each) => [each.id, linkToFinding(each, readiness, rows)])),
  };
}

/**
 * The screen for each target also shows the verdicts of all other targets, so verdicts are cached by their question.
 */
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
  // Verdicts that rest on one viewer's manifests are not shared.
  const verdicts = question.manifests?.length ? new Map<string, Verdict>() : verdictsOf(assessment)(criteria);
  const keyOf = (target: Minor | PatchRelease): string => JSON.stringify({ ...question, target, manifests: undefined });
  const chosenMinor = resolveTarget(question.target, cluster.controlPlane) ?? oldest;
  const release = resolveRelease(question.target, cluster.controlPlane);
  verdicts.set(keyOf(release ?? chosenMinor), chosen);
  const targets = [...minors.add(chosenMinor)].flatMap((minor) =>
    release?.minor === minor ? [minor, release] : minor,
  );
  return targets.map((target) => {
    const minor = typeof target === "number" ? target : target.minor;
    const verdict = memo(
      verdicts,
      keyOf(target),
      () => examine({ ...assessment, cluster, capture }, { ...question, target }, criteria).judgement.verdict,
    );
    const support = kubernetesSupport(criteria.lifecycle, cluster.platform, minor);
    return {
      target: typeof target === "number" ? formatMinor(target) : formatTargetVersion(target),
      verdict,
      supportEnd: support.release?.end ?? null,
      supportEnded: stateOfSupport(support, criteria.today) === "ended",
    };
  });
}
