import { groupBy } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { isWindows } from "@/lib/core/model/node";
import type { KernelCheck } from "@/lib/core/model/platform";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { type Gap, notApplicable, type Rule, unchecked } from "../rule";
import { NO_TARGET, nodesBoundForTarget, withUnjudged } from "./node-limits";

const NOT_KUBEADM = notApplicable("Only kubeadm checks the kernel's version.");
const INSTALLER_UNKNOWN: Gap = {
  cause: "no-input",
  reason:
    "kubeadm would reject a kernel here, and the input does not say whether it installed this cluster. Add the pods of kube-system, or pass --skip kernel-minimum.",
};

export const kernelMinimum: Rule<never> = {
  id: "kernel-minimum",
  title: "Kernel too old",
  summary: "On kubeadm, a kernel that the preflight check rejects on the way to the target.",
  source: "https://github.com/kubernetes/system-validators",
  needs: [],
  severities: ["confirm", "info"],
  flagsNodes: false,
  check(context) {
    const { cluster, target } = context;
    const checks = (cluster.suspectedPlatform ?? cluster.platform).kernelChecks;
    if (checks.length === 0) return NOT_KUBEADM;
    if (target === null) return unchecked(NO_TARGET);

    const linux = nodesBoundForTarget(context).filter((node) => !isWindows(node));
    const byRejection = groupBy(linux, (node) => {
      const { parts } = node.kernel;
      return checksAhead(checks, node, target).find((preflight) => parts && !preflight.accepts(parts));
    });
    const findings = [...byRejection].flatMap(([preflight, nodes]) => (preflight ? rejected(preflight, nodes) : []));
    if (cluster.suspectedPlatform)
      return findings.some(({ severity }) => severity === "confirm") ? unchecked(INSTALLER_UNKNOWN) : NOT_KUBEADM;
    const unjudged = linux.filter(
      (node) => !node.kernel.parts && checksAhead(checks, node, target).some(({ fatal }) => fatal),
    );
    return withUnjudged(findings, unjudged, "kernel", "whether kubeadm's preflight check accepts it");
  },
};

/** kubeadm upgrades one minor at a time, so a node must pass the check of each release up to the target. */
function checksAhead(
  checks: readonly KernelCheck[],
  { kubelet: { minor } }: ClusterNode,
  target: Minor,
): KernelCheck[] {
  return minor === null ? [] : checks.filter(({ from, to }) => Math.max(from, minor + 1) <= Math.min(to, target));
}

function rejected({ from, wants, fatal }: KernelCheck, members: readonly ClusterNode[]): NewFinding[] {
  return [...groupBy(members, ({ kernel }) => kernel.parts?.slice(0, 2).join("."))].map(([series, nodes]) => {
    const oldest = nodes.reduce((low, { kubelet }) => Math.min(low, kubelet.minor ?? low), Number.POSITIVE_INFINITY);
    const at = Math.max(from, oldest + 1);
    return {
      severity: fatal ? "confirm" : "info",
      subject: `Linux ${series}`,
      variant: `from-${formatMinor(from)}`,
      action: `upgrade the Linux ${series} kernels`,
      nodes,
      blocks: fatal ? "nodes" : undefined,
      at,
      message: `The preflight check of kubeadm ${formatMinor(at)} wants Linux ${wants}, and ${fatal ? "fails" : "only warns"} on ${series}.`,
      fix: fatal
        ? "Upgrade the kernel. If its vendor backports what Kubernetes needs, pass --ignore-preflight-errors=SystemVerification to kubeadm and waive this."
        : "Nothing is needed if the kernel's vendor still maintains it.",
    };
  });
}
