import { type Survey, surveyOf } from "@/lib/core/addons/survey";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { kindsNeeded } from "@/lib/core/assess/examine";
import { type BriefVerdict, NEXT_MINOR, nextVerdictOf } from "@/lib/core/assess/next-verdict";
import { unique } from "@/lib/core/common/collections";
import type { KindName } from "@/lib/core/evidence/registry";
import type { Cluster } from "@/lib/core/model/cluster";

export interface AddonVersion {
  readonly name: string;
  readonly title: string;
  /** Its image, where that shows no version. */
  readonly version: string;
}

export type JudgedUpgrade = Pick<BriefVerdict, "target" | "verdict" | "findings" | "unchecked">;

/** Something that is learnt from a read of all pods, which is not made at every change. */
export interface Learnt<Value> {
  readonly value: Value;
  /** When it was last found to be so. */
  readonly at: string;
}

/** One side of a comparison. */
export interface Side {
  readonly name: string;
  readonly at: string;
  readonly cluster: Cluster;
  /** Null unless all pods were read. */
  readonly addons: Learnt<readonly AddonVersion[]> | null;
  /** Of the next minor. */
  readonly upgrade: Learnt<JudgedUpgrade> | null;
  /** Signs that its files lack nodes, which would then look added or removed. */
  readonly doubts: readonly string[];
}

/** The evidence beyond the inventory's that `sideOf` looks at. */
export function kindsOfSide(criteria: Criteria): KindName[] {
  return unique<KindName>(["pods", ...kindsNeeded(NEXT_MINOR, criteria)]);
}

/** Null for a cluster that could not be read. */
export function sideOf(assessment: Assessment, criteria: Criteria): Side | null {
  const { cluster, capture } = assessment;
  if (!cluster || !capture) return null;
  const survey = surveyOf(capture, cluster.platform, criteria.addons);
  return sideWith(assessment, survey, nextVerdictOf(assessment, criteria));
}

/** The same, from a survey and a verdict that are at hand. */
export function sideWith(assessment: Assessment, survey: Survey | null, verdict: BriefVerdict | null): Side | null {
  const { name, cluster, capture, observedAt } = assessment;
  if (!cluster || !capture) return null;
  return {
    name,
    at: observedAt ?? capture.capturedAt,
    cluster,
    addons: addonsOf(survey),
    upgrade: upgradeOf(verdict),
    doubts: capture.evidence.nodes?.doubts?.map(({ message }) => message) ?? [],
  };
}

export function addonsOf(survey: Survey | null): Side["addons"] {
  if (survey?.state !== "complete") return null;
  const value = survey.items.map(({ definition: { name, title }, version, image }) => ({
    name,
    title,
    version: version ?? image,
  }));
  return { value, at: survey.readAt };
}

export function upgradeOf(judged: BriefVerdict | null): Side["upgrade"] {
  if (!judged?.judgedAt) return null;
  const { target, verdict, findings, unchecked, judgedAt } = judged;
  return { value: { target, verdict, findings, unchecked }, at: judgedAt };
}
