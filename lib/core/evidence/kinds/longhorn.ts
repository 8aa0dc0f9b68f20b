// Longhorn's pods and budgets look the same whether or not a node holds a volume's last replica.
import * as z from "zod";
import { integer, objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { textOrNull } from "../records";
import { PODS } from "./pods";

const LONGHORN = {
  custom: true,
  onlyIf: [anyOf(PODS, ({ labels }) => labels["longhorn.io/component"] === "instance-manager")],
  apiVersions: ["longhorn.io/v1beta2"],
  scope: "all-namespaces",
  bulk: ["managedFields"],
} as const;

export interface LonghornVolume {
  readonly name: string;
  /** "namespace/name" of its PersistentVolumeClaim. */
  readonly claim: string | null;
  readonly numberOfReplicas: number;
  readonly attached: boolean;
}

export const LONGHORN_VOLUMES: ResourceKind<LonghornVolume> = resourceKind({
  ...LONGHORN,
  title: "Longhorn's Volumes",
  kind: "Volume",
  resource: "volumes",
  fields: objectWith({
    spec: some({ numberOfReplicas: integer }),
    status: some({ state: text, kubernetesStatus: some({ namespace: text, pvcName: text }) }),
  }),
  record: z.object({ name: text, claim: textOrNull, numberOfReplicas: z.number(), attached: z.boolean() }),
  keep({ metadata, spec, status }): LonghornVolume {
    const { namespace, pvcName } = status?.kubernetesStatus ?? {};
    return {
      name: metadata.name,
      claim: namespace && pvcName ? `${namespace}/${pvcName}` : null,
      numberOfReplicas: spec?.numberOfReplicas ?? 1,
      attached: status?.state !== "detached",
    };
  },
});

/** A volume, and a node that holds a replica of it or has it attached. */
export interface VolumeOnNode {
  readonly volume: string;
  readonly node: string;
}

const volumeOnNode = z.object({ volume: text, node: text });

/** Only the replicas that hold a good copy of their volume. */
export const LONGHORN_REPLICAS: ResourceKind<VolumeOnNode> = resourceKind({
  ...LONGHORN,
  title: "Longhorn's Replicas",
  kind: "Replica",
  resource: "replicas",
  fields: objectWith({ spec: some({ volumeName: text, nodeID: text, healthyAt: text, failedAt: text }) }),
  record: volumeOnNode,
  keep: ({ spec: { volumeName, nodeID, healthyAt, failedAt } = {} }): VolumeOnNode | null =>
    volumeName && nodeID && healthyAt && !failedAt ? { volume: volumeName, node: nodeID } : null,
});

/** Only the attachments that a person asked for, through Longhorn's UI or API. */
export const LONGHORN_ATTACHMENTS: ResourceKind<VolumeOnNode> = resourceKind({
  ...LONGHORN,
  title: "Longhorn's VolumeAttachments",
  kind: "VolumeAttachment",
  resource: "volumeattachments",
  fields: objectWith({ spec: some({ attachmentTickets: z.record(text, some({ type: text, nodeID: text })) }) }),
  record: volumeOnNode,
  keep({ metadata, spec }): VolumeOnNode | null {
    const node = Object.values(spec?.attachmentTickets ?? {}).find(({ type }) => type === "longhorn-api")?.nodeID;
    return node ? { volume: metadata.name, node } : null;
  },
});

export interface LonghornSetting {
  readonly nodeDrainPolicy: string;
}

const DRAIN_POLICY = "node-drain-policy";

export const LONGHORN_SETTINGS: ResourceKind<LonghornSetting> = resourceKind({
  ...LONGHORN,
  title: "Longhorn's Settings",
  kind: "Setting",
  resource: "settings",
  onlyNamed: DRAIN_POLICY,
  fields: objectWith({ value: text }),
  record: z.object({ nodeDrainPolicy: text }),
  keep: ({ metadata, value }): LonghornSetting | null =>
    metadata.name === DRAIN_POLICY && value ? { nodeDrainPolicy: value } : null,
});
