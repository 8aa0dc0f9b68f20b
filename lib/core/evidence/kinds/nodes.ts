import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import type { ReportedNode } from "@/lib/core/model/node";
import { CORDON } from "@/lib/core/model/placement";
import { NODE_ANNOTATIONS } from "@/lib/core/platforms/registry";
import { flag, integer, labels, objectWith, quantities, some, text, texts, timestamp, withoutNulls } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";
import { amounts } from "../records";

const nodeInfo = z.preprocess(
  withoutNulls,
  z
    .looseObject({
      kernelVersion: text,
      osImage: text,
      containerRuntimeVersion: text,
      kubeletVersion: text,
      kubeProxyVersion: text,
      operatingSystem: text,
      architecture: text,
      swap: some({ capacity: integer }),
    })
    .partial(),
);

const condition = some({ type: text, status: text, message: text, lastTransitionTime: text });
/** The NotReady message is truncated, since a container runtime's error can be pages long. */
const MOST_REASON_CHARACTERS = 300;

const rowCells = z
  .object({
    pool: text,
    zone: text,
    instanceType: text,
    arch: text,
    platform: text,
    virtual: z.boolean(),
    nodeImage: text,
    kubeProxy: text.nullable(),
  })
  .partial()
  .extend({ roles: texts });

export const NODES: ResourceKind<ReportedNode> = resourceKind({
  title: "the nodes",
  inInventory: true,
  kind: "Node",
  apiVersions: ["v1"],
  resource: "nodes",
  scope: "cluster",
  bulk: ["images", "managedFields"],
  fields: objectWith({
    spec: some({
      unschedulable: flag,
      taints: z.array(some({ key: text, value: text, effect: text, timeAdded: timestamp })),
    }),
    status: some({ conditions: z.array(condition), nodeInfo, allocatable: quantities }),
  }),
  record: z.object({
    name: text.min(1),
    uid: text.optional(),
    createdAt: timestamp.nullable(),
    labels,
    annotations: labels,
    taints: z.array(z.object({ key: text, value: text.optional(), effect: text })),
    nodeInfo,
    condition: z.enum(["Ready", "NotReady", "Unknown"]),
    cordoned: z.boolean(),
    cordonedAt: timestamp.nullable(),
    notReadySince: timestamp.optional(),
    notReadyReason: text.optional(),
    deletion: z.object({ at: timestamp, finalizers: texts }).optional(),
    allocatable: amounts.optional(),
    row: rowCells.optional(),
  }),
  keep({ metadata, spec, status }): ReportedNode {
    const taints = spec?.taints ?? [];
    const ready = status?.conditions?.find(({ type }) => type === "Ready");
    const { lastTransitionTime: since, message: reason } = ready && ready.status !== "True" ? ready : {};
    const { deletionTimestamp, finalizers = [] } = metadata;
    return {
      name: metadata.name,
      ...(metadata.uid && { uid: metadata.uid }),
      createdAt: metadata.creationTimestamp ?? null,
      labels: metadata.labels ?? {},
      annotations: keptAnnotations(metadata.annotations ?? {}),
      taints: taints.map(({ key = "", value, effect = "" }) => (value ? { key, value, effect } : { key, effect })),
      nodeInfo: status?.nodeInfo ?? {},
      condition: ready?.status === "True" ? "Ready" : ready ? "NotReady" : "Unknown",
      cordoned: spec?.unschedulable === true,
      cordonedAt: taints.find(({ key }) => key === CORDON.key)?.timeAdded ?? null,
      ...(since && !Number.isNaN(Date.parse(since)) && { notReadySince: since }),
      ...(reason && { notReadyReason: reason.slice(0, MOST_REASON_CHARACTERS) }),
      ...(deletionTimestamp && { deletion: { at: deletionTimestamp, finalizers } }),
      ...(status?.allocatable && { allocatable: status.allocatable }),
    };
  },
});

function keptAnnotations(annotations: Labels): Labels {
  return Object.fromEntries(Object.entries(annotations).filter(([key]) => NODE_ANNOTATIONS.includes(key)));
}
