import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { compareText, listOf } from "@/lib/core/common/text";
import { type Budget, kindOfBudget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { isDecisive, type NewFinding, referenceTo } from "@/lib/core/model/finding";
import { OPERATOR_KINDS } from "@/lib/core/operators/operator";
import { evictionRefusal } from "@/lib/core/rehearsal/eviction";
import { staysOnNode } from "@/lib/core/rehearsal/pods";
import type { Rule, RuleContext } from "../rule";
import { type Diagnosis, overlap, refusal } from "./budget-diagnosis";
import { gracePeriodOf } from "./drainers";
import { NO_DRAINS, nodesOf, qualifiedName } from "./drains";
import { kruiseDenials, unknownEvictionWebhooks, WEBHOOK_KINDS } from "./eviction-webhooks";
import { operatorFindings } from "./operator-findings";
import { type Refusals, refusalsOf } from "./refusals";

const NEEDS = ["budgets", "pods", "nodeClaims", ...OPERATOR_KINDS, ...WEBHOOK_KINDS] as const;

export const drainBlocked: Rule<(typeof NEEDS)[number]> = {
  id: "drain-blocked",
  title: "Budget blocks a drain",
  summary: "Pods that a PodDisruptionBudget or an operator would not let go, on nodes that the plan drains.",
  source: "https://kubernetes.io/docs/concepts/scheduling-eviction/api-eviction/",
  needs: NEEDS,
  severities: ["blocker", "confirm", "warning", "info"],
  flagsNodes: false,
  check(context) {
    const { drained, read, now } = context;
    if (drained.size === 0) return NO_DRAINS;
    const pods = read("pods");
    const refusals = refusalsOf(pods.items, read("budgets").items, drained);
    const { budgetsOf, underSeveral } = refusals;
    const operators = operatorFindings(pods, refusals, context);

    const overlaps = [...groupBy(underSeveral, (pod) => subjectOf(budgetsOf(pod))).values()].map((refused) => {
      const causes = unique(unique(refused.map(budgetsOf)).flat()).sort((a, b) => compareText(a.name, b.name));
      return findingOf(causes, refused, overlap(causes), context);
    });
    const diagnose = (of: Refusals): NewFinding[] =>
      [...of.held].flatMap(([budget, refused]) => {
        if (operators.explained.has(budget)) return [];
        const members = { pods: of.members.get(budget) ?? [], isComplete: pods.state === "complete" };
        const diagnosis = refusal(budget, members, now);
        return diagnosis ? findingOf([budget], refused, diagnosis, context) : [];
      });
    // OpenKruise's budgets are judged separately, since a pod under one of them and one PDB can still be evicted.
    const unavailableBudgets = read("unavailableBudgets").items;
    const byKruise = unavailableBudgets.length > 0 ? diagnose(refusalsOf(pods.items, unavailableBudgets, drained)) : [];
    return {
      findings: [
        ...overlaps,
        ...operators.findings,
        ...diagnose(refusals),
        ...byKruise.map((finding) => ({ ...finding, variant: "kruise" })),
        ...kruiseDenials(pods.items, context),
        ...unknownEvictionWebhooks(pods.items, context),
      ],
    };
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
    objects: causes.map((budget) => referenceTo(kindOfBudget(budget), budget)),
    nodes: nodesOf(refused, context.drained),
    blocks: "nodes",
    commands: causes.map(
      (budget) =>
        `kubectl describe ${kindOfBudget(budget).toLowerCase()} -n ${shellQuote(budget.namespace)} ${shellQuote(budget.name)}`,
    ),
  } as const;
  if (!isDecisive(diagnosis.severity)) return common;

  const holding = refused.filter((pod) => gracePeriodOf(pod, context) === null);
  if (holding.length === 0) {
    const periods = listOf(unique(refused.flatMap((pod) => gracePeriodOf(pod, context) ?? [])));
    const override = `Karpenter deletes the pods anyway, after the terminationGracePeriod of ${periods}.`;
    return { ...common, severity: "warning", message: `${diagnosis.message} ${override}` };
  }
  const onlyKarpenterRefuses = holding.every((pod) => staysOnNode(pod) || evictionRefusal(pod, causes) === null);
  const note = onlyKarpenterRefuses ? " Karpenter skips these pods' nodes, although kubectl could drain them." : "";
  return { ...common, nodes: nodesOf(holding, context.drained), message: diagnosis.message + note };
}
