import { oncePer } from "@/lib/core/common/collections";
import { toSelector } from "@/lib/core/model/selector";
import { integer, integerOrPercent, labelSelector, objectWith, some, text, texts } from "../fields";
import { KRUISE_OPERATIONS_ANNOTATION } from "../free-text";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { labelsOf } from "../labelled";
import { BUDGETS, type Budget } from "./budgets";
import { PODS, type Pod } from "./pods";

const hasImage = oncePer((images: readonly string[]) => images.some((image) => /kruise-manager([:@]|$)/.test(image)));

export function isKruiseManager({ images }: Pod): boolean {
  return hasImage(images);
}

/** OpenKruise's webhook enforces these as the Eviction API does a PodDisruptionBudget, so they get the same record. */
export const UNAVAILABLE_BUDGETS: ResourceKind<Budget> = resourceKind({
  title: "OpenKruise's PodUnavailableBudgets",
  custom: true,
  onlyIf: [anyOf(PODS, isKruiseManager)],
  kind: "PodUnavailableBudget",
  apiVersions: ["policy.kruise.io/v1beta1", "policy.kruise.io/v1alpha1"],
  resource: "podunavailablebudgets",
  scope: "all-namespaces",
  fields: objectWith({
    spec: some({
      selector: labelSelector,
      targetRef: some({ kind: text, name: text }),
      minAvailable: integerOrPercent,
      maxUnavailable: integerOrPercent,
      protectOperations: texts,
    }),
    status: some({
      unavailableAllowed: integer,
      currentAvailable: integer,
      desiredAvailable: integer,
      totalReplicas: integer,
    }),
  }),
  record: BUDGETS.record,
  keep({ metadata, spec = {}, status }): Budget | null {
    const operations = spec.protectOperations?.join() || metadata.annotations?.[KRUISE_OPERATIONS_ANNOTATION];
    if (!status?.desiredAvailable || (operations && !operations.includes("EVICT"))) return null;
    const { targetRef } = spec;
    return {
      kind: "PodUnavailableBudget",
      namespace: metadata.namespace ?? "default",
      name: metadata.name,
      ...labelsOf(metadata),
      selector: spec.selector && !targetRef ? toSelector(spec.selector) : null,
      ...(targetRef && { target: `${targetRef.kind}/${targetRef.name}` }),
      minAvailable: spec.minAvailable ?? null,
      maxUnavailable: spec.maxUnavailable ?? null,
      unhealthyPodEvictionPolicy: "AlwaysAllow",
      statusOutdated: false,
      disruptionsAllowed: status.unavailableAllowed ?? 0,
      currentHealthy: status.currentAvailable ?? 0,
      desiredHealthy: status.desiredAvailable,
      expectedPods: status.totalReplicas ?? 0,
      blockedSince: null,
      syncFailure: null,
    };
  },
});
