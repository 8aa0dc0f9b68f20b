import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { compareText, listOf } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { isDecisive, type NewFinding, referenceTo } from "@/lib/core/model/finding";
import { OPERATOR_KINDS, type OperatorKind } from "@/lib/core/operators/operator";
import { evictionRefusal } from "@/lib/core/rehearsal/eviction";
import { staysOnNode } from "@/lib/core/rehearsal/pods";
import type { Rule, RuleContext } from "../rule";
import { type Diagnosis, overlap, refusal } from "./budget-diagnosis";
import { gracePeriodOf } from "./drainers";
import { NO_DRAINS, nodesOf, qualifiedName } from "./drains";
import { operatorFindings } from "./operator-findings";
import { refusalsOf } from "./refusals";

export const drainBlocked: Rule<"budgets" | "pods" | "nodeClaims" | OperatorKind> = {
  id: "drain-blocked",
  title: "Budget blocks a drain",
  summary: "Pods that a PodDisruptionBudget or an operator would not let go, on nodes that the plan drains.",
  source: "https://kubernetes.io/docs/concepts/scheduling-eviction/api-eviction/",
  needs: ["budgets", "pods", "nodeClaims", ...OPERATOR_KINDS],
  severities: ["blocker", "confirm", "warning", "info"],
  flagsNodes: false,
  check(context) {
    const { drained, read, now } = context;
    if (drained.size === 0) return NO_DRAINS;
    const pods = read("pods");
    const refusals = refusalsOf(pods.items, read("budgets").items, drained);
    const { budgetsOf, held, contested, members } = refusals;
    const operators = operatorFindings(pods, refusals, context);

    const overlaps = [...groupBy(contested, (pod) => subjectOf(budgetsOf(pod))).values()].map((refused) => {
      const causes = unique(unique(refused.map(budgetsOf)).flat()).sort((a, b) => compareText(a.name, b.name));
      return findingOf(causes, refused, overlap(causes), context);
    });
    const others = [...held].flatMap(([budget, refused]) => {
      if (operators.explained.has(budget)) return [];
      const diagnosis = refusal(budget, { pods: members.get(budget) ?? [], whole: pods.state === "complete" }, now);
      return diagnosis ? findingOf([budget], refused, diagnosis, context) : [];
    });
    return { findings: [...overlaps, ...operators.findings, ...others] };
  },
};

/** An overlap's subject names all its budgets, so that a waiver of one of them does not cover it. */
const subjectOf = oncePer((causes: readonly Budget[]) => causes.map(qualifiedName).sort(compareText).join("+"));

function findingOf(
  causes: readonly Budget[],
  refused: readonly Pod[],
  diagnosis: Diagnosis,
  context: RuleContext<"nodeClaims">,
): NewFinding {
  const common = {
    ...diagnosis,
    subject: subjectOf(causes),
    objects: causes.map((budget) => referenceTo("PodDisruptionBudget", budget)),
    nodes: nodesOf(refused, context.drained),
    blocks: "nodes",
    commands: causes.map(
      ({ namespace, name }) => `kubectl describe poddisruptionbudget -n ${shellQuote(namespace)} ${shellQuote(name)}`,
    ),
  } as const;
  if (!isDecisive(diagnosis.severity)) return common;

  const holding = refused.filter((pod) => gracePeriodOf(pod, context) === null);
  if (holding.length === 0) {
    const periods = listOf(unique(refused.flatMap((pod) => gracePeriodOf(pod, context) ?? [])));
    const override = `Karpenter deletes the pods all the same, after the terminationGracePeriod of ${periods}.`;
    return { ...common, severity: "warning", message: `${diagnosis.message} ${override}` };
  }
  const onlyKarpenterRefuses = holding.every((pod) => staysOnNode(pod) || evictionRefusal(pod, causes) === null);
  const note = onlyKarpenterRefuses ? " Karpenter skips these pods' nodes, although kubectl could drain them." : "";
  return { ...common, nodes: nodesOf(holding, context.drained), message: diagnosis.message + note };
}
