import { load } from "js-yaml";
import * as z from "zod";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { hasAutoscalerImage } from "../autoscaler-pod";
import { objectWith, some, text, timestamp } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { NODES } from "./nodes";
import { PODS, type Pod } from "./pods";

/**
 * The ConfigMap cluster-autoscaler-status. GKE and AKS write it too, although they run the autoscaler outside the
 * cluster.
 */
export interface AutoscalerStatus {
  readonly writtenAt: string | null;
  /** Empty if the status could not be parsed. */
  readonly nodeGroups: readonly NodeGroup[];
}

export interface NodeGroup {
  /** The provider's own name for it, such as that of an Auto Scaling group. */
  readonly name: string;
  /** How many nodes the provider has been asked for. */
  readonly size: number;
  readonly minSize: number;
  readonly maxSize: number;
  /** It is unhealthy, or is backing off after a scale-up that failed. */
  readonly isFailing: boolean;
}

const NAME = "cluster-autoscaler-status";

export function isClusterAutoscaler({ images }: Pod): boolean {
  return hasAutoscalerImage(images);
}

const count = z.number();

export const AUTOSCALER_STATUS: ResourceKind<AutoscalerStatus> = resourceKind({
  title: "Cluster Autoscaler's status",
  onlyIf: [
    anyOf(PODS, isClusterAutoscaler),
    anyOf(NODES, (node) => nodeOf(node).platformHint?.hidesAutoscaler === true),
  ],
  kind: "ConfigMap",
  apiVersions: ["v1"],
  resource: "configmaps",
  scope: "kube-system",
  documents: { locations: [{ name: NAME, key: "status" }] },
  fields: objectWith({ data: some({ status: z.unknown() }) }),
  record: z.object({
    writtenAt: timestamp.nullable(),
    nodeGroups: z.array(z.object({ name: text, size: count, minSize: count, maxSize: count, isFailing: z.boolean() })),
  }),
  keep({ metadata, data }): AutoscalerStatus | null {
    const status = data?.status;
    if (metadata.name !== NAME || typeof status !== "string") return null;
    const isText = status.trimStart().startsWith("Cluster-autoscaler status");
    return { writtenAt: timeIn(status), nodeGroups: isText ? groupsInText(status) : groupsInYaml(status) };
  },
});

/** Both formats start with the time, as Go prints it: "2026-12-31 10:52:04.558 +0000 UTC". */
function timeIn(status: string): string | null {
  const [, day, time, offset] = /(\d{4}-\d\d-\d\d) (\d\d:\d\d:\d\d)\S* ([+-]\d{4})/.exec(status) ?? [];
  const parsed = Date.parse(`${day}T${time}${offset}`);
  return Number.isNaN(parsed) ? null : new Date(parsed).toISOString();
}

const yamlStatus = z.object({
  nodeGroups: z.array(
    z.object({
      name: z.coerce.string(),
      health: z.object({ status: text, cloudProviderTarget: count, minSize: count, maxSize: count }),
      scaleUp: z.object({ status: text }).partial().optional(),
    }),
  ),
});

/** The format from Cluster Autoscaler 1.30 on. */
function groupsInYaml(status: string): NodeGroup[] {
  try {
    return yamlStatus.parse(load(status)).nodeGroups.map(({ name, health, scaleUp }) => ({
      name,
      size: health.cloudProviderTarget,
      minSize: health.minSize,
      maxSize: health.maxSize,
      isFailing: health.status !== "Healthy" || scaleUp?.status === "Backoff",
    }));
  } catch {
    // The status lists no node groups while the autoscaler is starting.
    return [];
  }
}

function groupsInText(status: string): NodeGroup[] {
  return status.split(/^[ \t]*Name:/m).flatMap((section) => {
    const sizes = /cloudProviderTarget=(\d+) \(minSize=(\d+), maxSize=(\d+)\)/.exec(section);
    if (!sizes) return [];
    const [size = 0, minSize = 0, maxSize = 0] = sizes.slice(1).map(Number);
    const isFailing = !/Health: +Healthy/.test(section) || /ScaleUp: +Backoff/.test(section);
    return { name: section.slice(0, section.indexOf("\n")).trim(), size, minSize, maxSize, isFailing };
  });
}
