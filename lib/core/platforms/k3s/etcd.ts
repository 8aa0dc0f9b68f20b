// k3s and RKE2 both run etcd on their servers, and take it to 3.6 with Kubernetes 1.34.
import type { ClusterNode } from "@/lib/core/model/node";
import type { PlatformLimit } from "@/lib/core/model/platform";
import { compareTriples } from "@/lib/core/versions/version";

const ETCD_36_AT = 34;

/** k3s and RKE2 got etcd 3.5.26 with their third build of 1.33.7: v1.33.7+k3s3, v1.33.7+rke2r3. */
function hasSafeEtcd({ kubelet }: ClusterNode): boolean {
  const build = Number(/\+(?:k3s|rke2r)(\d+)/.exec(kubelet.raw)?.[1] ?? 0);
  return (compareTriples(kubelet.parts ?? [0, 0, 0], [1, 33, 7]) || build - 3) >= 0;
}

export const etcdNeedsPatchFirst: PlatformLimit = ({ cluster, current, target }) => {
  if (current >= ETCD_36_AT || target < ETCD_36_AT) return [];
  const nodes = cluster.realNodes.filter((node) => node.roles.includes("etcd") && !hasSafeEtcd(node));
  if (nodes.length === 0) return [];
  return [
    {
      severity: "confirm",
      subject: "etcd 3.6",
      title: "etcd needs a patch first",
      action: "take the servers to etcd 3.5.26",
      nodes,
      blocks: "control-plane",
      at: ETCD_36_AT,
      message: `${cluster.platform.title} 1.34 brings etcd 3.6, which must be reached from etcd 3.5.26 or later. From an older one, members that were removed long ago can reappear and break the quorum.`,
      fix: "Before 1.34, run every server on a 1.33 patch whose release notes list etcd 3.5.26 or a later 3.5, such as 1.33.10. RKE2 has etcd 3.6 from 1.33.11. If no server was ever removed or replaced, you can waive this.",
      source: "https://github.com/k3s-io/k3s/issues/13485",
    },
  ];
};
