import { groupBy } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import { isControlPlanePod, versionOfPod } from "@/lib/core/model/component-pod";
import type { ControlPlane, Instance } from "@/lib/core/model/control-plane";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { UPSTREAM_POLICY } from "@/lib/core/model/skew";
import { formatMinor, formatMinorOrNull, type Minor } from "@/lib/core/versions/kubernetes";
import { notApplicable, type Outcome, type Rule, unchecked } from "../rule";
import { controlPlaneGap } from "./skew-findings";

export const controlPlaneSkew: Rule<"componentPods"> = {
  id: "control-plane-skew",
  title: "Control plane out of step",
  summary: "API servers, controller managers or schedulers are too far apart.",
  source: UPSTREAM_POLICY.source,
  needs: ["componentPods"],
  severities: ["blocker"],
  flagsNodes: false,

  check({ cluster, target, read }) {
    const { platform, controlPlane } = cluster;
    if (platform.controlPlane === "embedded") return embeddedOutcome(cluster, target);
    if (!cluster.componentPods.items.some(isControlPlanePod)) {
      if (platform.hosted) return notApplicable(`${platform.title} runs the control plane.`);
      if (platform.controlPlane === "operators") {
        return notApplicable(`${platform.title}'s operators keep its control plane in step.`);
      }
    }
    const pods = read("componentPods").items.filter(isControlPlanePod);
    if (pods.length === 0) return notApplicable("There are no control-plane pods in kube-system.");
    if (!controlPlane) return unchecked(controlPlaneGap(cluster));

    const findings = [...serverFindings(cluster, controlPlane), ...controllerFindings(cluster, controlPlane, target)];
    const unreadable = pods.filter((pod) => versionOfPod(pod).minor === null);
    if (unreadable.length === 0) return { findings };
    const names = listOf(unreadable.map((pod) => `${pod.component} on ${pod.nodeName}`));
    const reason = `The image of ${names} has no version in its tag. Check it yourself and pass --skip control-plane-skew.`;
    return { findings, gap: { cause: "failed", reason } };
  },
};

/**
 * An embedded API server, as in k3s, has no mirror pod. It shares a binary with its node's kubelet, and so a version.
 */
function embeddedOutcome(cluster: Cluster, target: Minor | null): Outcome {
  const { title } = cluster.platform;
  const servers = cluster.realNodes.filter(({ isControlPlane }) => isControlPlane);
  if (servers.length < 2) return notApplicable(`Fewer than two ${title} servers are among the nodes.`);
  if (!cluster.controlPlane) return unchecked(controlPlaneGap(cluster));
  const { oldest } = cluster.controlPlane;
  const firstHop = Math.min(target ?? oldest, oldest + 1);
  const newest = Math.max(firstHop, ...servers.map(({ kubelet }) => kubelet.minor ?? 0));
  const lagging = servers.filter(({ kubelet }) => kubelet.minor !== null && kubelet.minor < newest - 1);
  if (lagging.length === 0) return { findings: [] };
  const finding: NewFinding = {
    severity: "blocker",
    blocks: "control-plane",
    subject: "kube-apiserver",
    action: "upgrade the older servers",
    nodes: lagging,
    at: oldest,
    message: `These ${title} servers are more than one minor below ${formatMinor(newest)}, which another server runs or is about to run.`,
    fix: "Finish the last upgrade first: bring all servers to the same version, one minor at a time.",
  };
  return { findings: [finding] };
}

function serverFindings(cluster: Cluster, { apiServers, oldest, newest }: ControlPlane): NewFinding[] {
  if (newest - oldest <= 1) return [];
  return [
    {
      severity: "blocker",
      blocks: "control-plane",
      subject: "kube-apiserver",
      action: "upgrade the older API servers",
      nodes: nodesOf(
        cluster,
        apiServers.filter(({ minor }) => minor < newest - 1),
      ),
      at: oldest,
      message: `API servers run ${formatMinor(oldest)} and ${formatMinor(newest)}; they may be at most one minor apart.`,
      fix: "Upgrade the older API servers, one minor at a time.",
    },
  ];
}

function controllerFindings(cluster: Cluster, controlPlane: ControlPlane, target: Minor | null): NewFinding[] {
  const faults = controlPlane.controllers.flatMap((controller) => {
    const message = faultOf(controller, cluster, controlPlane, target);
    return message ? [{ controller, message }] : [];
  });
  return [...groupBy(faults, ({ message }) => message)].map(([message, alike]) => {
    const controllers = alike.map(({ controller }) => controller);
    return {
      severity: "blocker",
      blocks: "control-plane",
      subject: controllers[0]?.pod?.component ?? null,
      variant: formatMinorOrNull(controllers[0]?.minor) ?? undefined,
      action: `match ${controllers[0]?.pod?.component} to the API server's version`,
      nodes: nodesOf(cluster, controllers),
      at: controlPlane.oldest,
      message,
      fix: `Move it to ${formatMinor(controlPlane.oldest)}, the API server's minor.`,
    };
  });
}

function faultOf({ minor, pod }: Instance, cluster: Cluster, plane: ControlPlane, target: Minor | null): string | null {
  const local = cluster.platform.controllersUseLocalServer
    ? plane.apiServers.find((server) => server.pod?.nodeName === pod?.nodeName)
    : undefined;
  const ceiling = local?.minor ?? plane.oldest;
  const { newest } = plane;
  const named = `${pod?.component} ${formatMinor(minor)}`;
  if (minor > ceiling) return `${named} is newer than an API server that it can reach (${formatMinor(ceiling)}).`;
  if (minor < (plane.oldest === plane.newest ? (plane.minCompatibility ?? newest - 1) : newest - 1)) {
    return `${named} is too far behind the API server (${formatMinor(newest)}).`;
  }
  if (minor < plane.oldest && target !== null && target > plane.oldest) {
    return `${named} would be two minors behind once the API server is at ${formatMinor(plane.oldest + 1)}.`;
  }
  return null;
}

function nodesOf(cluster: Cluster, instances: readonly Instance[]): ClusterNode[] {
  return cluster.nodes.filter((node) => instances.some(({ pod }) => pod?.nodeName === node.name));
}
