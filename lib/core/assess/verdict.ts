import { unique } from "@/lib/core/common/collections";
import { capitalised, listOf, plural } from "@/lib/core/common/text";
import type { ControlPlane } from "@/lib/core/model/control-plane";
import type { Finding } from "@/lib/core/model/finding";
import { actionOf } from "@/lib/core/model/finding";
import { isDecisiveRule } from "@/lib/core/rules/rule";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { type Cause, triage } from "./causes";
import { missingEvidenceOf, sentencesFor } from "./missing-evidence";
import type { RuleResult } from "./run-rules";
import type { MissingEvidence, Verdict } from "./schema";

export interface Judgement {
  readonly verdict: Verdict;
  readonly summary: string;
  readonly toSettle: string[];
  readonly missingEvidence: MissingEvidence[];
}

interface VerdictInput {
  /** What was asked for, in words: "1.35", "a roll of web". Null for the cluster as it stands. */
  readonly goal: string | null;
  readonly results: readonly RuleResult[];
  readonly controlPlane: ControlPlane | null;
  readonly target: Minor | null;
  readonly maxTarget: Minor | null;
  /** How many nodes are below the target. */
  readonly behind: number;
  readonly stale: boolean;
  readonly requireAll: boolean;
}

/** True if the rule did not run in full, and either it could have blocked or every rule is required. */
export function leavesUnknown({ rule, gap }: RuleResult, requireAll: boolean): boolean {
  return (
    (gap?.cause === "failed" || gap?.cause === "no-input") &&
    (requireAll || (isDecisiveRule(rule) && !gap.couldOnlyWarn))
  );
}

export function judge({
  goal,
  results,
  controlPlane,
  target,
  maxTarget,
  behind,
  stale,
  requireAll,
}: VerdictInput): Judgement {
  const counted = results.flatMap(({ findings }) => findings).filter(({ waiver }) => !waiver);
  const blockers = counted.filter(({ severity }) => severity === "blocker");
  const confirms = counted.filter(({ severity }) => severity === "confirm");
  const unrun = results.filter((result) => leavesUnknown(result, requireAll));
  const missingEvidence = missingEvidenceOf(unrun);
  const toSettle = unique([
    ...sentencesFor(missingEvidence),
    ...unrun
      .flatMap(({ gap }) => (gap && !gap.missing ? gap.reason : []))
      .filter((own) => !missingEvidence.some(({ reason }) => reason === own)),
    ...confirms.map((finding) => `${capitalised(actionOf(finding))}. ${finding.fix}`),
  ]);

  const forGoal = goal ? `for ${goal}` : "as it stands";
  const assumption = controlPlane?.assumed
    ? `, assuming that the control plane is at ${formatMinor(controlPlane.oldest)}`
    : "";
  const answer = (verdict: Verdict, sentence: string): Judgement => ({
    verdict,
    summary: `${sentence}${assumption}.`,
    toSettle,
    missingEvidence,
  });

  if (blockers.length > 0) return answer("blocked", `Blocked ${forGoal}: ${whatStandsInTheWay(counted)}`);
  if (stale)
    return answer("unknown", "Unknown: the cluster has stopped answering, and its last data may be out of date");
  if (!controlPlane) return answer("unknown", "Unknown: skew cannot be judged without the control plane's version");
  if (confirms.length > 0 || unrun.length > 0) {
    const open = [
      unrun.length > 0 ? `${plural(unrun.length, "rule")} could not be checked` : [],
      confirms.length > 0 ? whatStandsInTheWay(confirms) : [],
    ];
    return answer("unknown", `Unknown: ${whatVersionsAllow(results, goal)}, but ${open.flat().join(", and ")}`);
  }

  const count = (number: number, noun: string, rest: string = ""): string[] =>
    number > 0 ? [plural(number, noun) + rest] : [];
  const caveats = [
    ...count(counted.filter(({ severity }) => severity === "warning").length, "warning"),
    ...count(results.filter(({ gap }) => gap?.cause === "skipped").length, "rule", " skipped"),
  ];
  // A target beyond the skew limit can be "ready" only if a rule was skipped or waived. That does not make it safe, so
  // the summary says so.
  const beyond =
    maxTarget !== null && target !== null && target > maxTarget
      ? `, although skew allows only ${formatMinor(maxTarget)}`
      : "";
  // If nodes are still behind, say so: "Ready as it stands" would read as if the upgrade were finished.
  const readyFor =
    !goal && behind > 0
      ? `to roll the ${plural(behind, "node")} still behind ${formatMinor(controlPlane.oldest)}`
      : forGoal;
  return answer("ready", `Ready ${readyFor}${caveats.length > 0 ? `, with ${listOf(caveats)}` : ""}${beyond}`);
}

/**
 * Counts the causes, and gives the title if there is only one. Objects are not named, since names can be mostly a hash.
 */
function whatStandsInTheWay(findings: readonly Finding[]): string {
  const { forPeople, forPlan } = triage(findings);
  const isBlocker = ({ severity }: Cause<Finding>): boolean => severity === "blocker";
  const cleared = forPlan.filter(isBlocker);
  const toFix = forPeople.filter(isBlocker).length;
  const toConfirm = forPeople.length - toFix;
  const [first, ...others] = [...forPeople, ...cleared];
  const named = first && others.length === 0 ? ` (${first.title})` : "";
  if (forPeople.length === 0)
    return `${plural(cleared.length, "thing")} must be fixed first, which the plan does${named}`;

  const forThem =
    toFix === 0
      ? `${plural(toConfirm, "thing")} must be confirmed`
      : `${plural(toFix, "thing")} must be fixed${toConfirm > 0 ? ` and ${toConfirm} confirmed` : ""}`;
  return `${forThem} first${cleared.length > 0 ? `, and the plan clears ${plural(cleared.length, "blocker")}` : named}`;
}

/** Says what the versions allow, but only as far as the skew rules ran in full and without waivers. */
function whatVersionsAllow(results: readonly RuleResult[], goal: string | null): string {
  const cleared = (id: string): boolean =>
    results.some(({ rule, gap, findings }) => rule.id === id && !gap && !findings.some(({ waiver }) => waiver));
  if (!cleared("kubelet-skew")) return `nothing is known to block ${goal ?? "this cluster"}`;
  const versions = cleared("kube-proxy-skew") ? "versions" : "kubelet versions";
  return goal ? `${versions} allow ${goal}` : `${versions} are within the skew policy`;
}
