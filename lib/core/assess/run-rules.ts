import { groupBy, isPresent } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Finding, NewFinding, ObjectReference, Waiver } from "@/lib/core/model/finding";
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
  const parts = found.flatMap((finding) =>
    applyWaivers(
      {
        ...finding,
        id: idOf(rule.id, finding),
        rule: rule.id,
        title: finding.title ?? rule.title,
        source: finding.source ?? rule.source,
      },
      waivers,
    ),
  );

  // If a rule could not check some nodes, that no longer counts once the rule is waived for all of those nodes.
  const gapParts = gap?.nodes ? applyWaivers({ subject: null, nodes: gap.nodes }, waivers) : [];
  const gapWaiver = gapParts.every(({ waiver }) => waiver) ? gapParts[0]?.waiver : null;
  return {
    rule,
    findings: withBarePodsNumbered(parts),
    gap: gapWaiver ? { cause: "skipped", reason: `Waived where it could not run: ${gapWaiver.reason}` } : gap,
    usedWaivers: [...parts, ...gapParts].flatMap(({ waiver }) => waiver ?? []),
  };
}

/** The id leaves out the nodes, the severity and the wording, all of which can change while the cause lasts. */
function idOf(rule: string, { subject, variant }: NewFinding): string {
  return [rule, subject, variant].filter(isPresent).join(":");
}

/**
 * Replaces the names of pods without a controller in ids, since those names do not last. They are numbered within a
 * namespace: shop/pod#1 is the worst that is not waived.
 */
function withBarePodsNumbered(findings: readonly Finding[]): Finding[] {
  const idWith = (finding: Finding, number: number): string =>
    idOf(finding.rule, { ...finding, subject: `${barePodOf(finding)?.namespace}/pod#${number}` });
  const ofPods = findings
    .filter(barePodOf)
    .sort(
      (a, b) =>
        Number(!!a.waiver) - Number(!!b.waiver) || compareSeverity(a.severity, b.severity) || compareText(a.id, b.id),
    );
  const alike = [...groupBy(ofPods, (finding) => idWith(finding, 0)).values()];
  return [
    ...findings.filter((finding) => !barePodOf(finding)),
    ...alike.flatMap((group) => group.map((finding, index) => ({ ...finding, id: idWith(finding, index + 1) }))),
  ];
}

function barePodOf({ subject, objects }: Finding): ObjectReference | undefined {
  return objects?.find(({ kind, namespace, name }) => kind === "Pod" && subject === `${namespace}/${name}`);
}

/** Worst first; otherwise in the rules' order, then by subject. */
export function findingsOf(results: readonly RuleResult[]): Finding[] {
  return results
    .flatMap(({ findings }) => findings.toSorted((a, b) => compareText(a.subject ?? "", b.subject ?? "")))
    .sort((a, b) => compareSeverity(a.severity, b.severity));
}
