import { plural } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import { lackOf } from "@/lib/core/model/evidence";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { highestServerFor } from "@/lib/core/model/skew";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { keepsVersions } from "../nodes/node-limits";
import type { Gap, RuleContext } from "../rule";

type Judged = "Kubelet" | "kube-proxy";

/** What is wrong, today or on the way to the target, with nodes that run `component` at `minor`. */
export function windowFinding(
  component: Judged,
  minor: Minor,
  nodes: readonly ClusterNode[],
  context: RuleContext,
): NewFinding | null {
  const { cluster, target } = context;
  const { window, policy, controlPlane } = cluster;
  if (!window || !controlPlane) return null;
  const named = `${component} ${formatMinor(minor)}`;
  const what = component === "Kubelet" ? "these nodes" : "kube-proxy";
  const subject = `${component.toLowerCase()} ${formatMinor(minor)}`;
  const common = { subject, nodes, source: policy.source };
  const ceiling = formatMinor(window.ceiling);

  if (minor > window.ceiling) {
    const caughtUp = target !== null && target >= minor;
    return {
      ...common,
      severity: caughtUp ? "warning" : "blocker",
      blocks: caughtUp ? undefined : "control-plane",
      resolvedByPlan: caughtUp,
      action: `put ${subject} back on ${ceiling}`,
      at: window.ceiling,
      message: `${named} is newer than the ${controlPlane.newest > window.ceiling ? "oldest " : ""}API server (${ceiling}), which is never supported.`,
      fix: `Upgrade the control plane to ${formatMinor(minor)}, or put ${what} back on ${ceiling}.`,
    };
  }

  const tooOld = minor < window.floor;
  const tooOldAt = highestServerFor(minor, policy) + 1;
  if (!tooOld && (target === null || target < tooOldAt)) return null;
  const behind = plural(controlPlane.newest - minor, "minor");
  return {
    ...common,
    severity: "blocker",
    blocks: "control-plane",
    resolvedByPlan: target !== null && !keepsVersions(context),
    action: component === "Kubelet" ? `upgrade the nodes at ${formatMinor(minor)}` : "upgrade kube-proxy",
    at: tooOld ? Math.min(tooOldAt, controlPlane.newest) : tooOldAt,
    message: tooOld
      ? `${named} is ${behind} behind the API server (${formatMinor(controlPlane.newest)}). The oldest that ${policy.owner} supports there is ${formatMinor(window.floor)}.`
      : `${named} is supported today, but too old for a ${formatMinor(tooOldAt)} control plane, where ${policy.owner} needs ${formatMinor(policy.floor(tooOldAt))} or newer.`,
    fix: tooOld
      ? `Upgrade ${what} to ${ceiling}.`
      : `Upgrade ${what} before the control plane goes to ${formatMinor(tooOldAt)}.`,
  };
}

/** The gap for when the control plane's version is unknown, so that skew cannot be judged. */
export function controlPlaneGap({ server }: Cluster): Gap {
  return (
    lackOf(server) ?? {
      cause: "failed",
      reason: `The API server reports "${server.items[0]?.gitVersion}", which is not a Kubernetes 1.x version. Save the nodes to a file, and give it with -f and --control-plane.`,
    }
  );
}
