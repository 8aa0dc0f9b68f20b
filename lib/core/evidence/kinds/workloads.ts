// The controllers that make pods. They show what a pod does not: what its replacement will be, and when it is made.

import * as z from "zod";
import { unique } from "@/lib/core/common/collections";
import type { Violation } from "@/lib/core/model/pod-security";
import { ADMISSION_FIELDS } from "../admission-fields";
import type { ObjectFields } from "../fields";
import { annotations, integer, objectWith, some, text, texts, timestamp } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { violationsOf, violationsRecord } from "../pod-security";
import { textOrNull } from "../records";
import { shared } from "../shared";
import type { Pod } from "./pods";

export interface Workload extends Labelled {
  readonly kind: string;
  readonly namespace: string;
  readonly name: string;
  /** Null for a Job or a CronJob. */
  readonly replicas: number | null;
  /** A StatefulSet under OrderedReady, which makes no pod while one with a lower ordinal is not ready. */
  readonly ordered: boolean;
  readonly template: PodTemplate;
}

/** The parts of a pod template that rules check. Equal templates share one object, to save memory. */
export interface PodTemplate {
  /** If set, the pods bypass the scheduler and go to this node, even while it is cordoned. */
  readonly nodeName: string | null;
  readonly volumeTypes: readonly string[];
  readonly violations: readonly Violation[];
}

const templateRecord: z.ZodType<PodTemplate> = z
  .object({ nodeName: textOrNull, volumeTypes: texts, violations: violationsRecord })
  .transform(shared);

const record: z.ZodType<Workload> = z.object({
  kind: text,
  namespace: text,
  name: text,
  replicas: z.number().nullable(),
  ordered: z.boolean(),
  template: templateRecord,
  labels: labelsRecord,
});

const podTemplate = some({
  metadata: some({ annotations }),
  spec: some({ ...ADMISSION_FIELDS, nodeName: text }),
});

function templateOf({ metadata, spec = {} }: z.output<typeof podTemplate> = {}): PodTemplate {
  return shared({
    nodeName: spec.nodeName || null,
    volumeTypes: unique(spec.volumes?.flatMap(({ type }) => type ?? []) ?? []),
    violations: violationsOf(spec, metadata?.annotations),
  });
}

function toWorkload(
  kind: string,
  metadata: ObjectFields["metadata"],
  template?: z.output<typeof podTemplate>,
): Workload {
  const { namespace = "default", name } = metadata;
  return {
    kind,
    namespace,
    name,
    ...labelsOf(metadata),
    replicas: null,
    ordered: false,
    template: templateOf(template),
  };
}

function commonTo(kind: string, apiVersion: string): Omit<ResourceKind<Workload>, "fields" | "keep"> {
  return {
    title: `the ${kind}s of every namespace`,
    kind,
    apiVersions: [apiVersion],
    resource: `${kind.toLowerCase()}s`,
    scope: "all-namespaces",
    bulk: ["managedFields"],
    record,
  };
}

function isOwnedBy(kind: string, { ownerReferences = [] }: ObjectFields["metadata"]): boolean {
  return ownerReferences.some((owner) => owner.controller && owner.kind === kind);
}

const replicated = objectWith({ spec: some({ replicas: integer, template: podTemplate }) });

export const DEPLOYMENTS: ResourceKind<Workload> = resourceKind({
  ...commonTo("Deployment", "apps/v1"),
  fields: replicated,
  keep: ({ metadata, spec }): Workload => ({
    ...toWorkload("Deployment", metadata, spec?.template),
    replicas: spec?.replicas ?? 1,
  }),
});

/** Only ReplicaSets without a Deployment, since each Deployment keeps up to ten old ones. */
export const REPLICA_SETS: ResourceKind<Workload> = resourceKind({
  ...commonTo("ReplicaSet", "apps/v1"),
  labelSelector: "!pod-template-hash",
  fields: replicated,
  keep({ metadata, spec }): Workload | null {
    const replicas = spec?.replicas ?? 1;
    if (replicas === 0 || metadata.labels?.["pod-template-hash"] !== undefined) return null;
    return { ...toWorkload("ReplicaSet", metadata, spec?.template), replicas };
  },
});

export const STATEFUL_SETS: ResourceKind<Workload> = resourceKind({
  ...commonTo("StatefulSet", "apps/v1"),
  fields: objectWith({ spec: some({ replicas: integer, podManagementPolicy: text, template: podTemplate }) }),
  keep: ({ metadata, spec }): Workload => ({
    ...toWorkload("StatefulSet", metadata, spec?.template),
    replicas: spec?.replicas ?? 1,
    ordered: spec?.podManagementPolicy !== "Parallel",
  }),
});

export const CRON_JOBS: ResourceKind<Workload> = resourceKind({
  ...commonTo("CronJob", "batch/v1"),
  apiVersions: ["batch/v1", "batch/v1beta1"],
  fields: objectWith({ spec: some({ jobTemplate: some({ spec: some({ template: podTemplate }) }) }) }),
  keep: ({ metadata, spec }): Workload => toWorkload("CronJob", metadata, spec?.jobTemplate?.spec?.template),
});

/** Only the Jobs that have not finished. A CronJob's Jobs are left out, since the CronJob itself is read. */
export const JOBS: ResourceKind<Workload> = resourceKind({
  ...commonTo("Job", "batch/v1"),
  fields: objectWith({
    spec: some({ template: podTemplate }),
    status: some({ completionTime: timestamp, conditions: z.array(some({ type: text, status: text })) }),
  }),
  keep({ metadata, spec, status }): Workload | null {
    const failed = status?.conditions?.some((each) => each.type === "Failed" && each.status === "True");
    if (status?.completionTime || failed || isOwnedBy("CronJob", metadata)) return null;
    return toWorkload("Job", metadata, spec?.template);
  },
});

export const WORKLOAD_KINDS = ["deployments", "replicaSets", "statefulSets", "cronJobs", "jobs"] as const;

/** Finds the workload that would replace a pod. A Deployment stands for its ReplicaSets. */
export function workloadLookup(workloads: readonly Workload[]): (pod: Pod) => Workload | undefined {
  const byName = new Map(workloads.map((each) => [`${each.kind}/${each.namespace}/${each.name}`, each]));
  return ({ namespace, controller, labels }) => {
    if (!controller) return undefined;
    const hash = labels["pod-template-hash"];
    return controller.kind === "ReplicaSet" && hash !== undefined
      ? byName.get(`Deployment/${namespace}/${controller.name.slice(0, -hash.length - 1)}`)
      : byName.get(`${controller.kind}/${namespace}/${controller.name}`);
  };
}
