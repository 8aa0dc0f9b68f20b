import { groupBy, unique } from "@/lib/core/common/collections";
import { MINUTE_MS } from "@/lib/core/common/durations";
import { shellQuote } from "@/lib/core/common/shell";
import { formatDuration, listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectsOf, workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import { STUCK_AFTER_MS } from "@/lib/core/operators/reports";
import { staysOnNode } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../rule";
import { drainerOf } from "./drainers";
import { nodesOf, qualifiedName } from "./drains";

/** Kubernetes removes this finalizer by itself, as soon as the Job has counted the pod. */
const JOB_TRACKING = "batch.kubernetes.io/job-tracking";
/** How long after its grace period a kubelet may still be cleaning a pod up. */
const CLEAN_UP_MS = 5 * MINUTE_MS;

/**
 * Findings for pods that are stuck terminating. Every drain waits for them, except Karpenter's, which waits a minute.
 */
export function stuckPods(pods: readonly Pod[], context: RuleContext): NewFinding[] {
  const overdueBy = ({ deleteBy }: Pod): number => Date.parse(context.now) - Date.parse(deleteBy ?? context.now);
  const isStuck = (pod: Pod): boolean => {
    if (pod.deleteBy === undefined || staysOnNode(pod)) return false;
    const drainer = drainerOf(pod, context);
    if (drainer === null || drainer === "karpenter") return false;
    return overdueBy(pod) >= (pod.finalizers?.some((name) => name !== JOB_TRACKING) ? 0 : CLEAN_UP_MS);
  };
  return [...groupBy(pods.filter(isStuck), workloadOf)].map(([workload, members]) => {
    const overdue = members.reduce((most, pod) => Math.max(most, overdueBy(pod)), 0);
    const finalizers = listOf(unique(members.flatMap(({ finalizers = [] }) => finalizers)));
    const cause = finalizers ? `the finalizer ${finalizers} remains` : "the kubelet has not confirmed the deletion";
    return {
      severity: overdue >= STUCK_AFTER_MS ? "blocker" : "confirm",
      subject: workload,
      objects: workloadObjectsOf(members),
      variant: "terminating",
      title: "Pod is stuck terminating",
      action: `clear the terminating pods of ${workload}`,
      nodes: nodesOf(members, context.drained),
      blocks: "nodes",
      message: `A drain waits until ${listOf(members.map(qualifiedName))} is gone. Its grace period ended ${formatDuration(overdue)} ago, and ${cause}.`,
      fix: finalizers
        ? "Repair the controller that the finalizer belongs to. If that is gone for good, remove the finalizer from the pod."
        : "Repair the node's kubelet or container runtime. If the machine is off for good, delete the node.",
      commands: members
        .slice(0, 1)
        .map(({ namespace, name }) => `kubectl describe pod -n ${shellQuote(namespace)} ${shellQuote(name)}`),
    };
  });
}
