import { unique } from "@/lib/core/common/collections";
import type { Capture } from "@/lib/core/evidence/capture";
import { evidenceOf } from "@/lib/core/evidence/capture";
import { permissionFor } from "@/lib/core/evidence/kind";
import type { KindName } from "@/lib/core/evidence/registry";
import { KINDS } from "@/lib/core/evidence/registry";
import { kindsLacking, relevantEvidence } from "@/lib/core/evidence/relevance";
import type { Gap, Outcome, Rule, Situation } from "./rule";

/** Runs a rule, and gives it a gap if it read evidence that is not complete. */
export function outcomeOf(rule: Rule, { capture, ...situation }: Situation): Outcome {
  const lacking = new Set<KindName>();
  const outcome = rule.check({
    ...situation,
    now: capture.capturedAt,
    read(name) {
      const evidence = relevantEvidence(capture, name);
      if (evidence.state !== "complete") lacking.add(name);
      return evidence;
    },
    has: (name) => relevantEvidence(capture, name).state === "complete",
    manifests: capture.manifests ?? [],
  });
  const undeclared = outcome.findings.find(({ severity }) => !rule.severities.includes(severity));
  if (undeclared) throw new Error(`The rule ${rule.id} does not declare the severity ${undeclared.severity}.`);
  // If the rule found something, it did apply, so its "not applicable" gap is dropped.
  const applied = outcome.gap?.cause === "not-applicable" && outcome.findings.length > 0;
  if (lacking.size === 0) return applied ? { findings: outcome.findings } : outcome;
  return { ...outcome, gap: gapOf(rule, capture) };
}

/**
 * The gap names all the evidence that the rule lacks, so that nobody grants one permission only to be asked for the
 * next.
 */
function gapOf({ needs }: Rule, capture: Capture): Gap {
  const lacks = unique(needs.flatMap((name) => kindsLacking(capture, name))).flatMap((kind) => {
    const evidence = evidenceOf(capture, kind);
    return evidence.state === "complete" ? [] : { kind, ...evidence };
  });
  return {
    cause: lacks.some(({ cause }) => cause === "failed") ? "failed" : "no-input",
    reason: unique(lacks.map(({ reason }) => reason)).join(" "),
    missing: lacks.map(({ kind, reason, remedy = null }) => ({
      kind,
      title: KINDS[kind].title,
      permission: permissionFor(KINDS[kind]),
      remedy,
      reason,
    })),
  };
}
