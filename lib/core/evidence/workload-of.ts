import type { ObjectReference } from "@/lib/core/model/finding";
import type { Pod } from "./kinds/pods";

/** "shop/checkout". A Deployment's pods go by its name, which outlasts each ReplicaSet's. */
export function workloadOf({ namespace, name, controller, labels }: Pod): string {
  const owner = controller?.name ?? name;
  const hash = `-${labels["pod-template-hash"] ?? labels["rollouts-pod-template-hash"]}`;
  return `${namespace}/${owner.endsWith(hash) ? owner.slice(0, -hash.length) : owner}`;
}

/** The object that `workloadOf` names. */
export function workloadObjectOf(pod: Pod): ObjectReference {
  const { namespace, controller, labels } = pod;
  const name = workloadOf(pod).slice(namespace.length + 1);
  if (!controller || name === controller.name) return { kind: controller?.kind ?? "Pod", namespace, name };
  return { kind: labels["pod-template-hash"] === undefined ? "Rollout" : "Deployment", namespace, name };
}
