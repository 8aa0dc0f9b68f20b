import * as z from "zod";
import type { Selector } from "@/lib/core/model/selector";
import { toSelector } from "@/lib/core/model/selector";
import { integer, integerOrPercent, labelSelector, objectWith, some, text, timestamp } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { type Owner, ownerRecord, toOwner } from "../owner";
import { selectorRecord, textOrNull } from "../records";

/** A PodDisruptionBudget, unless `kind` says otherwise. */
export interface Budget extends Labelled {
  readonly kind?: "PodUnavailableBudget";
  readonly namespace: string;
  readonly name: string;
  /** Null matches no pod. */
  readonly selector: Selector | null;
  /** The workload that it covers in place of a selector, as "Deployment/web". */
  readonly target?: string;
  readonly minAvailable: number | string | null;
  readonly maxUnavailable: number | string | null;
  readonly unhealthyPodEvictionPolicy: string | null;
  /** The status was computed for an older spec. */
  readonly statusOutdated: boolean;
  readonly disruptionsAllowed: number;
  readonly currentHealthy: number;
  readonly desiredHealthy: number;
  readonly expectedPods: number;
  /** Since when its DisruptionAllowed condition has been false. */
  readonly blockedSince: string | null;
  /**
   * Why the disruption controller cannot work out its status, in the controller's words. The budget then allows no
   * eviction.
   */
  readonly syncFailure: string | null;
  /** The controller that created the budget, and would undo a change to it. */
  readonly owner?: Owner;
  /** Its app.kubernetes.io/managed-by label, where that names an operator. Some operators set no owner. */
  readonly managedBy?: string;
}

export function kindOfBudget({ kind }: Budget): string {
  return kind ?? "PodDisruptionBudget";
}

export const BUDGETS: ResourceKind<Budget> = resourceKind({
  title: "the disruption budgets of every namespace",
  kind: "PodDisruptionBudget",
  // policy/v1 came with 1.21.
  apiVersions: ["policy/v1", "policy/v1beta1"],
  resource: "poddisruptionbudgets",
  scope: "all-namespaces",
  fields: objectWith({
    spec: some({
      selector: labelSelector,
      minAvailable: integerOrPercent,
      maxUnavailable: integerOrPercent,
      unhealthyPodEvictionPolicy: text,
    }),
    status: some({
      conditions: z.array(
        some({ type: text, status: text, reason: text, message: text, lastTransitionTime: timestamp }),
      ),
      observedGeneration: integer,
      disruptionsAllowed: integer,
      currentHealthy: integer,
      desiredHealthy: integer,
      expectedPods: integer,
    }),
  }),
  record: z.object({
    kind: z.literal("PodUnavailableBudget").optional(),
    namespace: text,
    name: text,
    selector: selectorRecord.nullable(),
    target: text.optional(),
    minAvailable: integerOrPercent.nullable(),
    maxUnavailable: integerOrPercent.nullable(),
    unhealthyPodEvictionPolicy: textOrNull,
    statusOutdated: z.boolean(),
    disruptionsAllowed: z.number(),
    currentHealthy: z.number(),
    desiredHealthy: z.number(),
    expectedPods: z.number(),
    blockedSince: timestamp.nullable(),
    syncFailure: textOrNull,
    owner: ownerRecord.optional(),
    managedBy: text.optional(),
    labels: labelsRecord,
  }),
  keep({ apiVersion, metadata, spec, status }): Budget {
    const selector = spec?.selector ? toSelector(spec.selector) : null;
    const condition = status?.conditions?.find(({ type }) => type === "DisruptionAllowed");
    const owners = metadata.ownerReferences ?? [];
    const owner = owners.find(({ controller }) => controller) ?? owners[0];
    const managedBy = metadata.labels?.["app.kubernetes.io/managed-by"];
    return {
      namespace: metadata.namespace ?? "default",
      name: metadata.name,
      ...labelsOf(metadata),
      // An empty selector matches the whole namespace in policy/v1, and nothing in v1beta1.
      selector: apiVersion === "policy/v1beta1" && selector?.length === 0 ? null : selector,
      minAvailable: spec?.minAvailable ?? null,
      maxUnavailable: spec?.maxUnavailable ?? null,
      unhealthyPodEvictionPolicy: spec?.unhealthyPodEvictionPolicy ?? null,
      statusOutdated: (status?.observedGeneration ?? 0) < (metadata.generation ?? 0),
      disruptionsAllowed: status?.disruptionsAllowed ?? 0,
      currentHealthy: status?.currentHealthy ?? 0,
      desiredHealthy: status?.desiredHealthy ?? 0,
      expectedPods: status?.expectedPods ?? 0,
      blockedSince: condition?.status === "False" ? (condition.lastTransitionTime ?? null) : null,
      syncFailure: condition?.reason === "SyncFailed" ? condition.message || condition.reason : null,
      ...(owner && { owner: toOwner(owner) }),
      ...(managedBy && /operator|controller/i.test(managedBy) && { managedBy }),
    };
  },
});
