import { groupBy } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import { verifiedMinor } from "@/lib/core/model/kube-proxy";
import type { ClusterNode } from "@/lib/core/model/node";
import type { HopNeeds, Platform, Upgrade } from "@/lib/core/model/platform";
import { quorumAtRisk, SERVER_DOWN } from "@/lib/core/platforms/generic/quorum";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import type { Rule } from "../rule";
import { unchecked } from "../rule";
import { controlPlaneGap } from "../skew/skew-findings";
import { NO_TARGET } from "./node-limits";

export const platformLimit: Rule<never> = {
  id: "platform-limit",
  title: "Platform limit",
  summary: "A step that the platform's own tool refuses or gates.",
  source: "https://kubernetes.io/docs/tasks/administer-cluster/cluster-upgrade/",
  needs: [],
  severities: ["blocker", "confirm"],
  flagsNodes: false,
  check({ cluster, target, moves, lifecycle, extendedSupport, today }) {
    const { platform, suspectedPlatform, controlPlane } = cluster;
    if (target === null) return unchecked(NO_TARGET);
    if (!controlPlane) return unchecked(controlPlaneGap(cluster));

    const upgrade: Upgrade = {
      cluster,
      current: controlPlane.oldest,
      target,
      moves,
      lifecycle,
      extendedSupport,
      today,
    };
    const findings = suspectedPlatform
      ? limitsHit(suspectedPlatform, upgrade).map((finding) => asSuspicion(finding, suspectedPlatform))
      : limitsHit(platform, upgrade);
    // If the platform's tool already refuses to run with a control-plane node down, no second finding is added for that
    // node.
    const isReported = findings.some(({ subject }) => subject === SERVER_DOWN.subject);
    return { findings: isReported ? findings : [...findings, ...quorumAtRisk(upgrade)] };
  },
};

function limitsHit({ limits, hopNeeds }: Platform, upgrade: Upgrade): NewFinding[] {
  return [...limits.flatMap((limit) => limit(upgrade)), ...(hopNeeds ? unmetNeeds(hopNeeds, upgrade) : [])];
}

/** If the platform is only suspected, its limit may not apply, so the finding becomes a confirm. */
function asSuspicion(finding: NewFinding, { title }: Platform): NewFinding {
  const message = `${finding.message} The input does not say whether ${title} installed this cluster.`;
  return { ...finding, severity: "confirm", message, resolvedByPlan: false };
}

function unmetNeeds(
  { tool, source, kubelet, kubeProxy }: HopNeeds,
  { cluster, current, target }: Upgrade,
): NewFinding[] {
  const hops = Array.from({ length: target - current }, (_, index) => current + 1 + index);
  const tooOld = (
    component: "kubelet" | "kube-proxy",
    needed: ((hop: Minor) => Minor) | undefined,
    minorOf: (node: ClusterNode) => Minor | null,
  ): NewFinding[] =>
    [...groupBy(cluster.realNodes, minorOf)].flatMap(([minor, nodes]): NewFinding[] => {
      // Only the first hop matters for kube-proxy, since it moves with the control plane after that.
      const ahead = component === "kube-proxy" ? hops.slice(0, 1) : hops;
      const hop = ahead.find((each) => minor !== null && minor < (needed?.(each) ?? 0));
      if (!needed || minor === null || hop === undefined) return [];
      return [
        {
          severity: "blocker",
          subject: `${component} ${formatMinor(minor)}`,
          title: `Too far behind for ${tool}`,
          action: component === "kubelet" ? `roll the nodes at ${formatMinor(minor)}` : "upgrade kube-proxy",
          nodes,
          blocks: "control-plane",
          at: hop,
          resolvedByPlan: true,
          message: `${tool} refuses to go to ${formatMinor(hop)} while a ${component} is below ${formatMinor(needed(hop))}.`,
          fix: `Upgrade ${component === "kubelet" ? "these nodes" : component} to ${formatMinor(needed(hop))} first.`,
          source,
        },
      ];
    });
  return [
    ...tooOld("kubelet", kubelet, (node) => node.kubelet.minor),
    ...tooOld("kube-proxy", kubeProxy, (node) => verifiedMinor(cluster.kubeProxyOf(node))),
  ];
}
