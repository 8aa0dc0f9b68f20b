// One side of a comparison: a cluster at one time, in just enough detail to tell what has changed since. It is plain
// JSON and is stored as a rollout's baseline, so a new field needs a default.
import * as z from "zod";
import { addonsFoundIn, type FoundAddons } from "@/lib/core/addons/found";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { kindsNeeded } from "@/lib/core/assess/examine";
import { type BriefVerdict, NEXT_MINOR, nextVerdictOf } from "@/lib/core/assess/next-verdict";
import { unique } from "@/lib/core/common/collections";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import type { KindName } from "@/lib/core/evidence/registry";
import { versionsOf } from "@/lib/core/history/node-fields";
import type { Cluster } from "@/lib/core/model/cluster";
import { lackOf } from "@/lib/core/model/evidence";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { controlPlaneSchema, controlPlaneVersionsOf } from "./control-plane";

const version = z.string().nullable();

const nodeSchema = z.object({
  name: z.string(),
  uid: z.string().optional(),
  createdAt: z.string().nullable(),
  isControlPlane: z.boolean(),
  virtual: z.boolean(),
  pool: z.string(),
  /** False for a table without labels, where `pool` holds only the node's role. */
  showsPool: z.boolean(),
  /** True if the node's manager adds and removes nodes on demand, so a smaller pool is no sign of trouble. */
  elastic: z.boolean(),
  kubelet: version,
  kubeProxy: version,
  kernel: version,
  os: version,
  runtime: version,
  nodeImage: version,
});

/** If the image has no version in its tag, `version` holds the image. */
const addonSchema = z.object({ name: z.string(), title: z.string(), version: z.string() });

export const workloadCountSchema = z.object({
  kind: z.string(),
  name: z.string(),
  ready: z.number(),
  pods: z.number(),
});

const workloadsSchema = z.object({
  items: z.array(workloadCountSchema),
  /** Why the list may be incomplete. */
  lack: z.string().nullable(),
  /** The workloads were counted after nodes had been upgraded, so they do not show what ran before the upgrade. */
  countedLate: z.boolean(),
});

export const sideSchema = z.object({
  name: z.string(),
  at: z.string(),
  uid: z.string().nullable(),
  controlPlane: controlPlaneSchema.nullable(),
  nodes: z.array(nodeSchema),
  /** Signs that this side lacks some nodes, which would wrongly look added or removed. */
  doubts: z.array(z.string()),
  /** Null unless all pods were read. */
  addons: z.object({ value: z.array(addonSchema).readonly(), at: z.string() }).nullable(),
  /** Present only in a rollout, which is the only comparison that counts workloads. */
  workloads: workloadsSchema.optional(),
});

export type SideNode = z.infer<typeof nodeSchema>;
export type AddonVersion = z.infer<typeof addonSchema>;
export type WorkloadCount = z.infer<typeof workloadCountSchema>;
export type JudgedUpgrade = Pick<BriefVerdict, "target" | "verdict" | "findings" | "unchecked">;

/** A value that only a read of all pods gives. Pods are not read at every change, so the value has its own time. */
export interface Dated<Value> {
  readonly value: Value;
  /** When the value was last confirmed. */
  readonly at: string;
}

export interface Side extends z.infer<typeof sideSchema> {
  /** The verdict for the next minor. A rollout's baseline leaves it out. */
  upgrade?: Dated<JudgedUpgrade> | null;
}

/** The parts of a cluster that a side is made from. */
export type ClusterVersions = Pick<Cluster, "uid" | "server" | "controlPlane" | "nodes" | "kubeProxyOf">;

export function sideFrom(name: string, at: string, cluster: ClusterVersions, more: Partial<Side> = {}): Side {
  const controlPlane = controlPlaneVersionsOf(cluster);
  const nodes = cluster.nodes.map((node) => sideNodeOf(node, cluster));
  return { name, at, uid: cluster.uid, controlPlane, nodes, doubts: [], addons: null, ...more };
}

export function sideNodeOf(node: ClusterNode, cluster: Pick<Cluster, "kubeProxyOf">): SideNode {
  const { name, uid, createdAt, isControlPlane, virtual, manager } = node;
  return {
    name,
    uid,
    createdAt,
    isControlPlane,
    virtual,
    pool: poolOrRole(node),
    showsPool: node.hasAllLabels || node.pool !== null,
    elastic: Boolean(manager?.replacesOnDrift || manager?.onePodPerNode),
    ...versionsOf(node, cluster),
  };
}

export function realNodesOf({ nodes }: Side): SideNode[] {
  return nodes.filter(({ virtual }) => !virtual);
}

/** The kinds of evidence that `sideOf` needs, besides those that the inventory always reads. */
export function kindsOfSide(criteria: Criteria): KindName[] {
  return unique<KindName>(["pods", ...kindsNeeded(NEXT_MINOR, criteria)]);
}

/** Null for a cluster that could not be read. */
export function sideOf(assessment: Assessment, criteria: Criteria): Side | null {
  const { cluster, capture } = assessment;
  if (!cluster || !capture) return null;
  const found = addonsFoundIn(capture, cluster.platform, criteria.addons);
  return sideWith(assessment, found, nextVerdictOf(assessment, criteria));
}

/** Like `sideOf`, but from add-ons and a verdict that are already known. */
export function sideWith(assessment: Assessment, found: FoundAddons | null, verdict: BriefVerdict | null): Side | null {
  const { name, cluster, capture, observedAt } = assessment;
  if (!cluster || !capture) return null;
  const more = { addons: addonsOf(found), upgrade: upgradeOf(verdict), doubts: doubtsOf(capture) };
  return sideFrom(name, observedAt ?? capture.capturedAt, cluster, more);
}

export function doubtsOf(capture: Capture): string[] {
  const nodes = evidenceOf(capture, "nodes");
  const lack = lackOf(nodes);
  return lack ? [lack.reason] : (nodes.doubts ?? []).map(({ message }) => message);
}

export function addonsOf(found: FoundAddons | null): Side["addons"] {
  if (found?.state !== "complete") return null;
  const value = found.items.map(({ definition: { name, title }, version, image }) => ({
    name,
    title,
    version: version ?? image,
  }));
  return { value, at: found.readAt };
}

export function upgradeOf(judged: BriefVerdict | null): Dated<JudgedUpgrade> | null {
  if (!judged?.judgedAt) return null;
  const { target, verdict, findings, unchecked, judgedAt } = judged;
  return { value: { target, verdict, findings, unchecked }, at: judgedAt };
}
