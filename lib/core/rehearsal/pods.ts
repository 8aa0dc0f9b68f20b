// How a drain treats each kind of pod.
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Taint } from "@/lib/core/model/node";
import { toleratesTaint } from "@/lib/core/model/placement";
import { isReplacedByOperator, perNodeWorkloadOf } from "@/lib/core/operators/registry";

const NOT_READY: Taint = { key: "node.kubernetes.io/not-ready", effect: "NoSchedule" };

export function isFinished({ phase }: Pod): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/**
 * False for a pod that has finished or is terminating. Such a pod takes no room in a rehearsal, and needs no new node.
 */
export function isLive(pod: Pod): boolean {
  return !isFinished(pod) && !pod.terminating;
}

/** A drain skips mirror pods and the pods of apps/v1 DaemonSets. It evicts those of a custom kind of DaemonSet. */
export function staysOnNode({ mirror, controller }: Pod): boolean {
  return mirror || (controller?.kind === "DaemonSet" && controller.group === undefined);
}

/** True if each node has its own such pod. Even if a drain evicts it, it needs no other node. */
export function belongsToNode(pod: Pod): boolean {
  return pod.mirror || pod.controller?.kind === "DaemonSet" || isReplacedByOperator(pod);
}

/** True for a single pod whose stopping is no outage: a virtual machine that may migrate, or one of Ceph's OSDs. */
export function isKeptUpByOperator(pod: Pod): boolean {
  return pod.labels["kubevirt.io"] === "virt-launcher" || perNodeWorkloadOf(pod) !== null;
}

/**
 * Whether Pending pods can fill a new node before this per-node pod gets there. They cannot if it tolerates a node that
 * is not ready yet, and so arrives first, or if its priority lets it preempt them.
 */
export function mayStartLate({ mirror, placement }: Pod): boolean {
  return !mirror && placement.priority <= 0 && !toleratesTaint(placement, NOT_READY);
}

/** The ordinal of a StatefulSet's pod, taken from the end of its name. */
export function ordinalOf({ name }: Pod): number {
  return Number(name.slice(name.lastIndexOf("-") + 1));
}

const REPLICATORS: ReadonlySet<string | undefined> = new Set(["ReplicaSet", "StatefulSet", "ReplicationController"]);

/** True if the pod's controller is known to create an identical replacement. A Job or an operator may not. */
export function isReplicated({ controller }: Pod): boolean {
  return REPLICATORS.has(controller?.kind);
}
