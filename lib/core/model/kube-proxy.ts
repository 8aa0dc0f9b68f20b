import { oncePer } from "@/lib/core/common/collections";
import { type KubernetesVersion, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import type { ComponentPod } from "./component-pod";
import { isControlPlanePod, versionOfPod } from "./component-pod";
import type { Evidence } from "./evidence";
import type { ClusterNode } from "./node";

export const KUBE_PROXY_SOURCES = ["pod", "embedded", "node-info", "none", "unknown"] as const;

export interface KubeProxy {
  readonly source: (typeof KUBE_PROXY_SOURCES)[number];
  readonly version: KubernetesVersion;
  /** kube-proxy is a static pod or part of the kubelet's binary, so it is upgraded with the node. */
  readonly comesWithNode: boolean;
}

const NONE: KubeProxy = { source: "none", version: parseKubernetesVersion(""), comesWithNode: false };
const UNKNOWN: KubeProxy = { ...NONE, source: "unknown" };

// Nodes with the same kube-proxy share one object, which keeps a pass over thousands of them quick.
const podOf = oncePer((version: KubernetesVersion): KubeProxy => ({ source: "pod", version, comesWithNode: false }));
const staticPodOf = oncePer((version: KubernetesVersion): KubeProxy => ({ ...podOf(version), comesWithNode: true }));
const embeddedOf = oncePer(
  (version: KubernetesVersion): KubeProxy => ({ ...staticPodOf(version), source: "embedded" }),
);
const claimedOf = oncePer((version: KubernetesVersion): KubeProxy => ({ ...podOf(version), source: "node-info" }));

/** The index is cached by the list of pods, since nodes change far more often than their kube-proxy pods. */
const indexOf = oncePer((pods: readonly ComponentPod[]): ReadonlyMap<string, KubeProxy> => {
  const byNode = new Map<string, ComponentPod>();
  for (const pod of pods) {
    if (isControlPlanePod(pod)) continue;
    const rival = byNode.get(pod.nodeName);
    if (!rival || outranks(pod, rival)) byNode.set(pod.nodeName, pod);
  }
  const index = new Map<string, KubeProxy>();
  for (const [name, pod] of byNode) index.set(name, (pod.isStatic ? staticPodOf : podOf)(versionOfPod(pod)));
  return index;
});

export function kubeProxyLookup(pods: Evidence<ComponentPod>): (node: ClusterNode) => KubeProxy {
  const index = indexOf(pods.items);
  return (node) => {
    const fromPod = index.get(node.name);
    if (fromPod) return fromPod;
    const runsAs = node.platformHint?.kubeProxy;
    if (runsAs === "embedded") return embeddedOf(node.kubelet);
    const fromCsv = node.row?.kubeProxy;
    if (typeof fromCsv === "string") {
      return (runsAs === "static-pod" ? staticPodOf : podOf)(parseKubernetesVersion(fromCsv));
    }
    if (fromCsv === null || pods.state === "complete") return NONE;
    const claimed = node.nodeInfo.kubeProxyVersion;
    return claimed ? claimedOf(parseKubernetesVersion(claimed)) : UNKNOWN;
  };
}

/** During a rollout a node can have two pods. Prefer the one that is not terminating, and then the older version. */
function outranks(pod: ComponentPod, rival: ComponentPod): boolean {
  if (pod.terminating !== rival.terminating) return rival.terminating;
  return (versionOfPod(pod).minor ?? 0) < (versionOfPod(rival).minor ?? 0);
}

/**
 * The minor of a kube-proxy that was really seen. Null otherwise, since `nodeInfo.kubeProxyVersion` only repeats the
 * kubelet's version.
 */
export function verifiedMinor({ source, version }: KubeProxy): number | null {
  return source === "pod" || source === "embedded" ? version.minor : null;
}

/** There may be a kube-proxy, and its version is not known. */
export function isUnjudged(kubeProxy: KubeProxy): boolean {
  return kubeProxy.source !== "none" && verifiedMinor(kubeProxy) === null;
}
