// One finding for each install of a known operator, in place of one for each of its budgets.

import { unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectsOf } from "@/lib/core/evidence/workload-of";
import type { Evidence } from "@/lib/core/model/evidence";
import { isDecisive, type NewFinding, referenceTo } from "@/lib/core/model/finding";
import { installsAmong, podsByAddon } from "@/lib/core/operators/installs";
import type { DrainContext, Install, Operator, OperatorKind, Report } from "@/lib/core/operators/operator";
import { isLiftedDuringDrain } from "@/lib/core/operators/registry";
import { isLive } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../rule";
import { drainerOf, gracePeriodOf } from "./drainers";
import { isEvictedByDrain, nodesOf, qualifiedName } from "./drains";
import type { Refusals } from "./refusals";

type Context = RuleContext<OperatorKind | "nodeClaims">;

export interface OperatorFindings {
  readonly findings: readonly NewFinding[];
  /** The budgets that need no finding of their own. */
  readonly explained: ReadonlySet<Budget>;
}

export function operatorFindings(pods: Evidence<Pod>, refusals: Refusals, context: Context): OperatorFindings {
  const live = pods.items.filter(isLive);
  const installs = installsAmong(live);
  const findings: NewFinding[] = [];
  const explained = new Set<Budget>();
  if (installs.length === 0) return { findings, explained };

  const drainContext = drainContextOf(live, context);
  const heldPods = new Set([...refusals.held.values()].flat());
  for (const { operator, ...found } of installs) {
    const drained = found.pods.filter((pod) => isEvictedByDrain(pod, context.drained));
    if (drained.length === 0) continue;
    const ownBudgetsOf = (pod: Pod): Budget[] => refusals.budgetsOf(pod).filter(operator.owns);
    const budgets = unique(found.pods.flatMap(ownBudgetsOf));
    const held = drained.filter((pod) => heldPods.has(pod) && ownBudgetsOf(pod).length > 0);
    const install = { ...found, drained, budgets, held };

    const onCordon = operator.onDrain(install, drainContext);
    const stalls = onCordon !== null && isDecisive(onCordon.severity);
    const awaitingHandOver = held.filter((pod) => ownBudgetsOf(pod).some(isLiftedDuringDrain));
    const report = stalls
      ? onCordon
      : (underKarpenter(operator, install, awaitingHandOver, context) ??
        refusedByProvider(operator, install, context) ??
        onCordon);
    for (const budget of budgets) if (stalls || isLiftedDuringDrain(budget)) explained.add(budget);
    if (!report) continue;

    const { pods: affected = held, severity, ...wording } = report;
    findings.push({
      ...wording,
      // If not all pods were read, a pod that seems to be missing may only be unread, so a blocker becomes a confirm.
      severity: severity === "blocker" && pods.state !== "complete" ? "confirm" : severity,
      subject: `${install.namespace}/${operator.subjectOf?.(install.name) ?? install.name}`,
      objects: [...budgets.map((budget) => referenceTo("PodDisruptionBudget", budget)), ...workloadObjectsOf(drained)],
      nodes: nodesOf(affected, context.drained),
      blocks: "nodes",
      source: operator.source,
    });
  }
  return { findings, explained };
}

function drainContextOf(pods: readonly Pod[], { cluster, addons, now, read }: Context): DrainContext {
  const nodes = new Map(cluster.nodes.map((node) => [node.name, node]));
  const addonPods = podsByAddon(pods, addons);
  return {
    cluster,
    now,
    read,
    nodeOf: (name) => nodes.get(name ?? ""),
    podsOfAddon: (name) => addonPods.get(name) ?? [],
  };
}

/**
 * An operator releases a pod on a cordon or an attempted eviction. Karpenter does neither while the budget is at zero.
 */
function underKarpenter({ title }: Operator, install: Install, held: readonly Pod[], context: Context): Report | null {
  const unnoticed = held.filter((pod) => drainerOf(pod, context) === "karpenter");
  if (unnoticed.length === 0) return null;
  const name = `${install.namespace}/${install.name}`;
  const byHand = "Drain these nodes yourself with kubectl drain when their pool rolls";
  const skipped = unnoticed.filter((pod) => gracePeriodOf(pod, context) === null);
  if (skipped.length > 0) {
    return {
      severity: "blocker",
      title: "Karpenter and an operator wait for each other",
      action: `drain the Karpenter nodes of ${name} by hand`,
      message: `${title} releases the pods of ${name} only once their node is being drained. Karpenter never cordons, and skips a node whose budget allows no eviction, so neither starts.`,
      fix: `${byHand}, and waive this. Or move these pods to nodes that Karpenter does not manage.`,
      pods: skipped,
    };
  }
  const periods = listOf(unique(unnoticed.flatMap((pod) => gracePeriodOf(pod, context) ?? [])));
  return {
    severity: "warning",
    title: "Karpenter may delete an operator's pod",
    message: `Karpenter drains the nodes of ${name} without a cordon, which ${title} may not notice. It deletes what is left after the terminationGracePeriod of ${periods}.`,
    fix: `${byHand}, or accept that the pods may be deleted without a hand-over.`,
    pods: unnoticed,
  };
}

/** The provider's check comes before any cordon, so the operator has no chance to lift its budget. */
function refusedByProvider({ title }: Operator, install: Install, { cluster: { platform } }: Context): Report | null {
  const refused = install.budgets.filter(
    (budget) => isLiftedDuringDrain(budget) && budget.expectedPods > 0 && budget.desiredHealthy >= budget.expectedPods,
  );
  if (!platform.budgetCheckError || refused.length === 0) return null;
  const names = listOf(refused.map(qualifiedName));
  return {
    severity: "confirm",
    title: `${platform.title} may refuse an operator's budget`,
    action: `get the budget ${names} past ${platform.title}'s check`,
    message: `${title} would move the pods under ${names} during a drain. But ${platform.title} checks budgets before it starts, and has refused those that allow no eviction, with the error ${platform.budgetCheckError}.`,
    fix: "A refusal changes nothing in the cluster, so you can waive this and try. If the upgrade is refused, configure the operator to do without its budget until the upgrade is over.",
    pods: install.drained,
  };
}
