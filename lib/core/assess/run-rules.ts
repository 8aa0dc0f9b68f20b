import { isPresent } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Finding, NewFinding, Waiver } from "@/lib/core/model/finding";
import { compareSeverity } from "@/lib/core/model/finding";
import { outcomeOf } from "@/lib/core/rules/outcome-of";
import type { Gap, Rule, Situation } from "@/lib/core/rules/rule";
import { applyWaivers, isExpired } from "./waivers";

export interface RuleResult {
  readonly rule: Rule;
  readonly findings: readonly Finding[];
  readonly gap: Gap | null;
  readonly usedWaivers: readonly Waiver[];
}

export function runRule(rule: Rule, situation: Situation, clusterWaivers: readonly Waiver[]): RuleResult {
  const waivers = clusterWaivers.filter((waiver) => waiver.rule === rule.id && !isExpired(waiver, situation.today));
  const { findings: found, gap = null } = outcomeOf(rule, situation);
  const findings = found.flatMap((finding) =>
    applyWaivers(
      {
        ...finding,
        id: idOf(rule, finding),
        rule: rule.id,
        title: finding.title ?? rule.title,
        source: finding.source ?? rule.source,
      },
      waivers,
    ),
  );

  // If a rule could not check some nodes, that no longer counts once the rule is waived for all of those nodes.
  const gapParts = gap?.nodes ? applyWaivers({ subject: null, nodes: gap.nodes }, waivers) : [];
  const excuse = gapParts.every(({ waiver }) => waiver) ? gapParts[0]?.waiver : null;
  return {
    rule,
    findings,
    gap: excuse ? { cause: "skipped", reason: `Waived where it could not run: ${excuse.reason}` } : gap,
    usedWaivers: [...findings, ...gapParts].flatMap(({ waiver }) => waiver ?? []),
  };
}

/** The id leaves out the nodes, the severity and the wording, all of which can change while the cause lasts. */
function idOf(rule: Rule, { subject, variant }: NewFinding): string {
  return [rule.id, subject, variant].filter(isPresent).join(":");
}

/** Worst first; otherwise in the rules' order, then by subject. */
export function findingsOf(results: readonly RuleResult[]): Finding[] {
  return results
    .flatMap(({ findings }) => findings.toSorted((a, b) => compareText(a.subject ?? "", b.subject ?? "")))
    .sort((a, b) => compareSeverity(a.severity, b.severity));
}
