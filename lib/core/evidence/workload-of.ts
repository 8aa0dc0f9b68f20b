import { distinctObjects, type ObjectReference } from "@/lib/core/model/finding";
import type { Pod } from "./kinds/pods";

/**
 * A CronJob ends each Job's name with its scheduled time in minutes since 1970. A date such as 20261231 is a lower
 * number, and does not match.
 */
const SCHEDULED_MINUTE = /-(2[5-9]|3\d)\d{6}$/;

/**
 * The workload that a pod belongs to. A ReplicaSet or a CronJob's Job gets a new name each time, so its owner is used
 * instead.
 */
export function workloadObjectOf({ namespace, name, controller, labels }: Pod): ObjectReference {
  if (!controller) return { kind: "Pod", namespace, name };
  const hash = labels["pod-template-hash"] ?? labels["rollouts-pod-template-hash"];
  if (hash !== undefined && controller.name.endsWith(`-${hash}`)) {
    const kind = labels["pod-template-hash"] === undefined ? "Rollout" : "Deployment";
    return { kind, namespace, name: controller.name.slice(0, -hash.length - 1) };
  }
  if (controller.kind === "Job" && SCHEDULED_MINUTE.test(controller.name)) {
    return { kind: "CronJob", namespace, name: controller.name.replace(SCHEDULED_MINUTE, "") };
  }
  if (controller.kind === "ReplicationController" && labels.deploymentconfig) {
    return { kind: "DeploymentConfig", namespace, name: labels.deploymentconfig };
  }
  return { kind: controller.kind, namespace, name: controller.name };
}

/** "shop/checkout". */
export function workloadOf(pod: Pod): string {
  return `${pod.namespace}/${workloadObjectOf(pod).name}`;
}

export function workloadObjectsOf(pods: readonly Pod[]): ObjectReference[] {
  return distinctObjects(pods.map(workloadObjectOf));
}
