// The fields of a node that are compared in a diff, in a node's timeline, in a rollout's feed and to verify a roll.
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";

export const NO_KUBE_PROXY = "none";

/** The fields of a node whose changes are reported, named as the inventory's keys. */
export const NODE_FIELD_KEYS = ["kubelet", "kubeProxy", "kernel", "os", "runtime", "nodeImage"] as const;
export type NodeField = (typeof NODE_FIELD_KEYS)[number];

/** Null means that the input does not say. */
export type NodeVersions = Record<NodeField, string | null>;

export function versionsOf(node: ClusterNode, cluster: Pick<Cluster, "kubeProxyOf">): NodeVersions {
  const { source, version } = cluster.kubeProxyOf(node);
  const proxy = source === "pod" || source === "embedded" ? version.raw : null;
  return {
    kubelet: node.kubelet.raw || null,
    kubeProxy: source === "none" ? NO_KUBE_PROXY : proxy,
    kernel: node.kernel.raw || null,
    os: node.os.raw || null,
    runtime: node.runtime.raw || null,
    // Where the node image is the same text as the OS, it is dropped, so that one change is not reported twice.
    nodeImage: node.nodeImage === node.os.raw ? null : node.nodeImage,
  };
}

export interface FieldChange<Field extends string = string> {
  readonly field: Field;
  readonly from: string;
  readonly to: string;
}

/** The fields that differ between two states of a node. A field that either state lacks does not count as changed. */
export function changedFields<Field extends string>(
  fields: readonly Field[],
  before: Readonly<Record<Field, string | null>>,
  after: Readonly<Record<Field, string | null>>,
): FieldChange<Field>[] {
  return fields.flatMap((field) => {
    const [from, to] = [before[field], after[field]];
    return from === null || to === null || from === to ? [] : { field, from, to };
  });
}

const WORDS: Readonly<Record<string, string>> = { kubeProxy: "kube-proxy", os: "OS image", nodeImage: "node image" };

/** The name of a changed field, as it is written in a sentence. */
export function fieldInWords(field: string): string {
  return WORDS[field] ?? field;
}
