// The nodes of a rehearsal: today's, those that will replace them, and those that an autoscaler could add.

import { countBy } from "@/lib/core/common/collections";
import type { CsiNode } from "@/lib/core/evidence/kinds/csi-nodes";
import type { Labels } from "@/lib/core/model/labels";
import type { ClusterNode, Taint } from "@/lib/core/model/node";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import { CORDON, HOSTNAME_LABEL } from "@/lib/core/model/placement";
import { type Autoscaler, MOST_SCALE_UPS, type ScalablePool } from "./autoscalers";
import type { RehearsalInput } from "./input";
import { isLive } from "./pods";

export interface ModelNode {
  readonly index: number;
  /** The real node that this models. For a new node, the real node that it is a copy of. */
  readonly original: ClusterNode;
  readonly name: string;
  readonly labels: Labels;
  /** Leaves out the taints that only mark the node as cordoned or down. */
  readonly taints: readonly Taint[];
  /** The node does not exist today, and may join during the upgrade. */
  readonly isNew: boolean;
  /** The node leaves during the upgrade. */
  readonly isReplaced: boolean;
  /** Set for a node that joins only if an autoscaler adds it for a pod. */
  readonly scaleUp: { readonly by: Autoscaler; readonly pool: ScalablePool } | null;
  /** The most volumes that it can attach, by CSI driver. */
  readonly attachLimits: CsiNode["limits"];
  /** How many pods with ResourceClaims its original runs today. */
  readonly podsWithDevices: number;
}

export interface Drain {
  readonly node: ModelNode;
  /** The replacement for `node`, or `node` itself if it is upgraded in place. */
  readonly successor: ModelNode;
  readonly addsFirst: boolean;
}

/** The taints by which Kubernetes or an autoscaler takes a node out of service. */
const OUT_OF_SERVICE: ReadonlySet<string> = new Set([
  CORDON.key,
  "node.kubernetes.io/not-ready",
  "node.kubernetes.io/unreachable",
  "ToBeDeletedByClusterAutoscaler",
  "karpenter.sh/disrupted",
  "karpenter.sh/disruption",
]);

const NO_LIMITS: CsiNode["limits"] = {};

export function isCordoned({ cordoned, taints }: ClusterNode): boolean {
  return cordoned || taints.some(({ key }) => OUT_OF_SERVICE.has(key));
}

export function modelNodesOf(input: RehearsalInput): { nodes: ModelNode[]; drains: Drain[] } {
  const { cluster, order, autoscalers, successors } = input;
  const limitsOf = new Map(input.csiNodes.map(({ name, limits }) => [name, limits]));
  const withDevices = countBy(
    input.pods.filter((pod) => pod.claimsDevices && isLive(pod)),
    ({ nodeName }) => nodeName,
  );
  const nodes: ModelNode[] = [];
  const add = (original: ClusterNode, name: string, role: Partial<ModelNode>): ModelNode => {
    const realName = realNameOf(original);
    const node = {
      index: nodes.length,
      original,
      name,
      labels: name === original.name ? original.labels : labelsOfCopy(original, name),
      taints: lastingTaints(original),
      attachLimits: limitsOf.get(realName) ?? NO_LIMITS,
      podsWithDevices: withDevices.get(realName) ?? 0,
      isNew: false,
      isReplaced: false,
      scaleUp: null,
      ...role,
    };
    nodes.push(node);
    return node;
  };

  const drained = new Set(order.map(({ name }) => name));
  const drainOf = new Map<string, Drain>();
  // Nodes that run a single pod, as on Fargate, are left out. They take no other pod, and their own pod gets a new
  // node.
  for (const original of cluster.nodes.filter(({ manager }) => !manager?.onePodPerNode)) {
    const { replaces, addsFirst } = upgradeOf(original, cluster);
    const isReplaced = replaces && drained.has(original.name);
    const node = add(original, original.name, { isReplaced });
    const model = successors?.get(original.name) ?? original;
    const successor = isReplaced ? add(model, `${original.name} (new)`, { isNew: true }) : node;
    drainOf.set(original.name, { node, successor, addsFirst: isReplaced && addsFirst });
  }
  for (const scaleUp of autoscalers.flatMap((by) => by.pools.map((pool) => ({ by, pool })))) {
    const { templates, room } = scaleUp.pool;
    for (const { node } of templates.flatMap((name) => drainOf.get(name) ?? [])) {
      for (let count = 1; count <= Math.min(MOST_SCALE_UPS, room ?? 0); count++) {
        add(node.original, `${node.name} (scale-up ${count})`, { isNew: true, scaleUp });
      }
    }
  }
  return { nodes, drains: order.flatMap(({ name }) => drainOf.get(name) ?? []) };
}

/** The name of the nth node that a fix adds as a copy of the given node. */
export function addedNameOf({ name }: ClusterNode, nth: number): string {
  return `${name} (added ${nth})`;
}

/** Undoes `addedNameOf`. A real node's name is returned unchanged. */
export function realNameOf({ name }: ClusterNode): string {
  return name.replace(/ \(added \d+\)$/, "");
}

/** A copy of the node that is ready and not cordoned. */
export function copyOf(original: ClusterNode, name: string): ClusterNode {
  const labels = labelsOfCopy(original, name);
  return { ...original, name, labels, taints: lastingTaints(original), ready: true, cordoned: false };
}

function lastingTaints({ taints }: ClusterNode): Taint[] {
  return taints.filter(({ key }) => !OUT_OF_SERVICE.has(key));
}

/** Puts the new name in every label that held the old one, since storage drivers repeat it in labels of their own. */
function labelsOfCopy(original: ClusterNode, name: string): Labels {
  const labels = { ...original.labels };
  for (const [key, value] of Object.entries(labels)) {
    if (value === original.name || key === HOSTNAME_LABEL) labels[key] = name;
  }
  return labels;
}
