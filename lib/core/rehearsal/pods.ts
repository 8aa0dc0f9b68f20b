// What a drain makes of a pod.
import type { Pod } from "@/lib/core/evidence/kinds/pods";

export function isFinished({ phase }: Pod): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/** A pod that has finished or is terminating takes no room, and is no loss. */
export function isLive(pod: Pod): boolean {
  return !isFinished(pod) && !pod.terminating;
}

/** A drain leaves mirror pods alone, and those of Kubernetes' own DaemonSets. It evicts those of any other kind. */
export function staysOnNode({ mirror, controller }: Pod): boolean {
  return mirror || (controller?.kind === "DaemonSet" && controller.group === undefined);
}

const REPLICATORS: ReadonlySet<string | undefined> = new Set(["ReplicaSet", "StatefulSet", "ReplicationController"]);

/** Its controller is known to put an equal pod in its place. A Job may finish instead, and an operator may differ. */
export function isReplicated({ controller }: Pod): boolean {
  return REPLICATORS.has(controller?.kind);
}
