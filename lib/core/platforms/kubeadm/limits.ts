import { type ClusterNode, isWindows } from "@/lib/core/model/node";
import type { HopNeeds, PlatformLimit } from "@/lib/core/model/platform";
import { isDown, SERVER_DOWN } from "../generic/quorum";

const UPGRADE_GUIDE = "https://kubernetes.io/docs/tasks/administer-cluster/kubeadm/kubeadm-upgrade/";

/**
 * Up to 1.28, kubeadm needs every kubelet within one minor of the new version. From 1.29 it follows the skew policy.
 */
export const KUBEADM_HOP_NEEDS: HopNeeds = {
  tool: "kubeadm",
  source: "https://github.com/kubernetes/kubeadm/issues/2389",
  kubelet: (hop) => (hop <= 28 ? hop - 1 : 0),
};

export const controlPlaneNodesReady: PlatformLimit = ({ cluster, moves }) => {
  const first = moves.find(({ action }) => action === "control-plane");
  const down = cluster.realNodes.filter((node) => node.isControlPlane && isDown(node));
  if (!first || down.length === 0) return [];
  return [
    {
      ...SERVER_DOWN,
      severity: "blocker",
      nodes: down,
      at: first.to,
      message: "kubeadm's preflight check refuses to upgrade while a control-plane node is not Ready.",
      source: UPGRADE_GUIDE,
    },
  ];
};

/**
 * Before it upgrades, kubeadm runs a Job with no node selector, and gives it 15 seconds. Since 1.30, the upgrade stops
 * if the Job does not finish.
 */
export const healthJobNeedsLinux: PlatformLimit = ({ cluster, moves }) => {
  const first = moves.find(({ action, to }) => action === "control-plane" && to >= 30);
  const open = cluster.realNodes.filter(takesAnyPod);
  if (!first || open.length === 0 || !open.every(isWindows)) return [];
  return [
    {
      severity: "confirm",
      subject: "upgrade-health-check",
      title: "No Linux node for kubeadm's health check",
      action: "give kubeadm's health check a Linux node",
      nodes: open,
      blocks: "control-plane",
      at: first.to,
      message:
        "kubeadm upgrade first runs a Job, and stops unless that finishes in 15 seconds. Every schedulable node without a taint runs Windows, where the Job is known to fail or time out.",
      fix: "Add a Linux worker. Or add --ignore-preflight-errors=CreateJob to kubeadm upgrade apply, and waive this.",
      source: "https://github.com/kubernetes/kubeadm/issues/3065",
    },
  ];
};

/**
 * Whether a pod with no tolerations can be scheduled on the node. A table shows no taints, so its control-plane nodes
 * are assumed to have kubeadm's.
 */
function takesAnyPod({ ready, cordoned, taints, row, isControlPlane }: ClusterNode): boolean {
  const tainted = row ? isControlPlane : taints.some(({ effect }) => effect !== "PreferNoSchedule");
  return ready && !cordoned && !tainted;
}
