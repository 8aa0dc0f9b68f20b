// Drains that stall and pods that never run again. Each is a blocker if it is certain, and otherwise a confirm.

import { kindOfBudget } from "@/lib/core/evidence/kinds/budgets";
import { workloadObjectOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import { type Autoscaler, scaledPoolOf } from "@/lib/core/rehearsal/autoscalers";
import { isReplicated } from "@/lib/core/rehearsal/pods";
import type { Prediction } from "@/lib/core/rehearsal/rehearse";
import { isLasting } from "@/lib/core/rehearsal/simulations";
import type { RuleContext } from "../../rule";
import { qualifiedName } from "../drains";
import { causeOf, fixesOf } from "./wording";

type Context = RuleContext<"pods" | "nodePools" | "autoscalerStatus">;

const NO_FIX =
  "No single change that Skewboard rehearsed clears this. Remove each obstacle that is named here, and check again.";
const ALL_AT_MAXIMUM = "Every node group of Cluster Autoscaler is at its maximum size.";

export function isLastingTrouble(prediction: Prediction): boolean {
  return prediction.kind === "stall" || (isLasting(prediction) && !mayNotNeedNode(prediction));
}

export function lastingTrouble(
  prediction: Prediction,
  autoscalers: readonly Autoscaler[],
  context: Context,
): NewFinding {
  const usable = prediction.pinned ? [] : autoscalers;
  const finding = findingOf(prediction, doubtAbout(prediction, usable, context));
  const isExhausted = usable.some((each) => each.isExhausted);
  return isExhausted ? { ...finding, message: `${finding.message} ${ALL_AT_MAXIMUM}` } : finding;
}

/** True for a Job's pod, which may have been meant to run only once and on that node. */
export function mayNotNeedNode({ pod }: Prediction): boolean {
  return pod.controller?.kind === "Job";
}

/** A sentence on why the prediction may not come true. Null if it is certain. */
function doubtAbout(prediction: Prediction, autoscalers: readonly Autoscaler[], context: Context): string | null {
  const { cluster, read } = context;
  const { pod, nodes, pinned, proved, obstacles } = prediction;
  const [obstacle] = obstacles;
  if (obstacle?.doubt) return obstacle.doubt;
  const mayGrow = autoscalers.filter(({ isExhausted }) => !isExhausted);
  if (mayGrow.length > 0) return doubtAboutAutoscaling(prediction, mayGrow, context);
  if (!pinned && cluster.platform.hidesAutoscaler && nodes.some(({ manager }) => manager)) {
    return "If the provider scales this pool, it may add a node for it.";
  }
  if (pod.placement.scheduler) return `Its scheduler, ${pod.placement.scheduler}, may decide otherwise.`;
  if (!isReplicated(pod)) return `Its ${pod.controller?.kind} may replace it with a different pod.`;
  if (read("pods").state !== "complete") return "Only some of the pods were read.";
  const isReplaced = nodes.some((node) => upgradeOf(node, cluster).replaces);
  if (obstacle?.doubtOnNewNode && isReplaced) return obstacle.doubtOnNewNode;
  return proved ? null : "It depends on where the scheduler puts other pods.";
}

function doubtAboutAutoscaling({ nodes }: Prediction, autoscalers: readonly Autoscaler[], { read }: Context): string {
  // The answer depends on the autoscalers' limits, so the rule has a gap if those were not read.
  for (const { name } of autoscalers) read(name === "Karpenter" ? "nodePools" : "autoscalerStatus");
  const drainedPools = new Set(nodes.map(scaledPoolOf));
  for (const { name, pools } of autoscalers) {
    const pool = pools.find((each) => drainedPools.has(each.name) && !each.room);
    if (pool?.room === 0) return `The pool ${pool.name} is at its limit, but ${name} may have other nodes to offer.`;
    if (pool) return `${name} may add a node, but nothing shows that the pool ${pool.name} can grow.`;
  }
  return "The autoscaler could not help in the rehearsal, but may have other nodes to offer.";
}

function findingOf(prediction: Prediction, doubt: string | null): NewFinding {
  const { kind, workload, budget, pod, nodes, obstacles } = prediction;
  const cause = causeOf(prediction);
  const common = {
    severity: doubt ? "confirm" : "blocker",
    subject: workload,
    objects: [workloadObjectOf(pod)],
    nodes,
    blocks: "nodes",
    action: obstacles[0]?.action ?? `let ${workload} run on another node`,
    fix: fixesOf(prediction) || NO_FIX,
  } as const;
  const withDoubt = (...sentences: string[]): string => [...sentences, doubt ?? []].flat().join(" ");

  if (kind === "stall" && budget) {
    const replica =
      pod.nodeName === null
        ? `A replica of ${workload} is already Pending, and ${doubt ? "may stay" : "stays"} so`
        : `An evicted replica of ${workload} ${doubt ? "may not" : "cannot"} be replaced`;
    return {
      ...common,
      title: doubt ? "Drain may stall" : "Drain will stall",
      message: withDoubt(
        `${replica}: ${cause}.`,
        `Meanwhile the ${kindOfBudget(budget)} ${qualifiedName(budget)} refuses the next eviction.`,
      ),
    };
  }
  return {
    ...common,
    title: doubt ? "Pod may not run again" : "Pod cannot run again",
    message: withDoubt(`Once evicted, a pod of ${workload} ${doubt ? "may never run" : "never runs"} again: ${cause}.`),
  };
}
