// A node without a kube-proxy pod in kube-system may have one in another namespace, or on the host.
import { groupBy } from "@/lib/core/common/collections";
import type { ClusterNode } from "@/lib/core/model/node";
import { type Minor, parseImageVersion } from "@/lib/core/versions/kubernetes";
import type { Outcome, RuleContext } from "../rule";
import { windowFinding } from "./skew-findings";

const KUBE_PROXY_IMAGE = /(^|\/)kube-proxy(-(amd64|arm64))?[:@]/;

export function kubeProxyElsewhere(nodes: readonly ClusterNode[], context: RuleContext<"pods">): Outcome {
  const { cluster, target, has, read } = context;
  // The inventory reads only kube-system's pods, so it cannot look elsewhere, and shows these nodes as having no
  // kube-proxy.
  if (nodes.length === 0 || target === null) return { findings: [] };

  const minors = new Map<string | null, Minor | null>();
  for (const { nodeName, images, phase, terminating } of has("pods") ? read("pods").items : []) {
    const image = images.find((each) => KUBE_PROXY_IMAGE.test(each));
    if (image && phase === "Running" && !terminating) minors.set(nodeName, parseImageVersion(image).minor);
  }
  const byMinor = groupBy(nodes, ({ name }) => minors.get(name) ?? null);
  const findings = [...byMinor].flatMap(([minor, alike]) => {
    const finding = minor === null ? null : windowFinding("kube-proxy", minor, alike, context);
    // The plan upgrades only the kube-proxy of kube-system.
    const resolvedByPlan = finding?.severity === "warning";
    return finding ? { ...finding, variant: "outside kube-system", resolvedByPlan } : [];
  });

  const unseen = byMinor.get(null);
  const isPlatformsOwn = cluster.platform.hosted || cluster.platform.controlPlane === "operators";
  if (!unseen || isPlatformsOwn) return { findings };
  const reason =
    "No pod shows a version of kube-proxy on these nodes. That is right if the network plugin replaces it. If it runs on the host, check its version yourself.";
  return { findings, gap: { cause: "not-applicable", reason, nodes: unseen } };
}
