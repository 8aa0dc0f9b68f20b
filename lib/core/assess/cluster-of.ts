import { oncePer } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Capture } from "@/lib/core/evidence/capture";
import { clusterUidOf, evidenceOf } from "@/lib/core/evidence/capture";
import type { Cluster } from "@/lib/core/model/cluster";
import { controlPlaneOf } from "@/lib/core/model/control-plane";
import { kubeProxyLookup } from "@/lib/core/model/kube-proxy";
import { labelValue } from "@/lib/core/model/labels";
import type { ClusterNode, ReportedNode } from "@/lib/core/model/node";
import { UPSTREAM_POLICY, windowOf } from "@/lib/core/model/skew";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { recognisePlatform } from "@/lib/core/platforms/recognise";
import type { Criteria } from "./criteria";

/** Joins a capture's nodes, version and component pods, and recognises its platform. */
export function clusterOf(
  capture: Capture,
  { poolLabels, policy: choice }: Pick<Criteria, "poolLabels" | "policy">,
): Cluster {
  const server = evidenceOf(capture, "server");
  const componentPods = evidenceOf(capture, "componentPods");
  const nodes = evidenceOf(capture, "nodes")
    .items.map(poolLabels.length === 0 ? nodeOf : nodeReaderFor(poolLabels))
    .sort((a, b) => compareText(a.name, b.name));
  const [version] = server.items;
  const controlPlane = controlPlaneOf(version, componentPods.items);
  const { platform, suspectedPlatform, selfHosted } = recognisePlatform({
    serverVersion: version?.gitVersion ?? "",
    nodes,
    apiServerPod: controlPlane?.apiServers.find(({ pod }) => pod)?.pod ?? null,
  });
  const policy = choice === "auto" ? platform.skewPolicy : UPSTREAM_POLICY;
  return {
    uid: clusterUidOf(capture),
    nodes,
    realNodes: nodes.filter((node) => !node.virtual),
    server,
    componentPods,
    platform,
    suspectedPlatform,
    selfHosted,
    policy,
    controlPlane,
    window: controlPlane && windowOf(controlPlane, policy),
    kubeProxyOf: kubeProxyLookup(componentPods),
  };
}

/** Applies the user's pool labels. An unchanged node gives the same object, so that caches keyed by it stay valid. */
export const nodeReaderFor = oncePer((poolLabels: readonly string[]) =>
  oncePer((reported: ReportedNode): ClusterNode => {
    const node = nodeOf(reported);
    const pool = poolLabels.map((label) => labelValue(node.labels, label)).find(Boolean);
    return pool ? { ...node, pool } : node;
  }),
);
