import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";

export const NO_KUBE_PROXY = "none";

/** What is compared of a node, by its key in the inventory. Null means that the input does not say. */
export const NODE_FIELDS = {
  kubelet: (node) => node.kubelet.raw || null,
  kubeProxy: (node, cluster) => {
    const { source, version } = cluster.kubeProxyOf(node);
    if (source === "none") return NO_KUBE_PROXY;
    return source === "pod" || source === "embedded" ? version.raw : null;
  },
  kernel: (node) => node.kernel.raw || null,
  os: (node) => node.os.raw || null,
  runtime: (node) => node.runtime.raw || null,
  // Where the OS is the whole image, a change of it is told once.
  nodeImage: ({ nodeImage, os }) => (nodeImage === os.raw ? null : nodeImage),
} satisfies Record<string, (node: ClusterNode, cluster: Pick<Cluster, "kubeProxyOf">) => string | null>;

export type NodeField = keyof typeof NODE_FIELDS;
export const NODE_FIELD_KEYS = Object.keys(NODE_FIELDS) as readonly NodeField[];

const WORDS: Readonly<Record<string, string>> = { kubeProxy: "kube-proxy", os: "OS image", nodeImage: "node image" };

/** A change's field as a sentence names it. */
export function fieldInWords(field: string): string {
  return WORDS[field] ?? field;
}
