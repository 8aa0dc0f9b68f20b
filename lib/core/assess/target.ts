import { Problem } from "@/lib/core/common/problem";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ControlPlane } from "@/lib/core/model/control-plane";
import { verifiedMinor } from "@/lib/core/model/kube-proxy";
import type { ClusterNode } from "@/lib/core/model/node";
import { highestServerFor } from "@/lib/core/model/skew";
import { formatMinor, formatMinorOrNull, type Minor } from "@/lib/core/versions/kubernetes";
import { formatTargetVersion, type PatchRelease, readTargetVersion } from "@/lib/core/versions/target-version";

/** A minor, a patch release, or a word that depends on the cluster. */
export type TargetChoice = Minor | PatchRelease | "next" | "current";

export function parseTarget(text: string): TargetChoice {
  if (text === "next" || text === "current") return text;
  const version = readTargetVersion(text);
  if (version) return version.patch === null ? version.minor : { ...version, patch: version.patch };
  throw new Problem(
    "bad-target",
    `"${text}" is not a target.`,
    "Give a minor such as 1.35, a patch such as 1.35.2, next or current.",
  );
}

/** The target's minor. A target below the control plane is raised to the control plane's minor. */
export function resolveTarget(choice: TargetChoice, controlPlane: ControlPlane | null): Minor | null {
  const named = minorNamedBy(choice);
  if (!controlPlane) return named;
  const { oldest, newest } = controlPlane;
  if (choice === "next") return newest > oldest ? newest : oldest + 1;
  return Math.max(named ?? oldest, oldest);
}

/** The patch release that the target names, unless the control plane has already left its minor. */
export function resolveRelease(choice: TargetChoice, controlPlane: ControlPlane | null): PatchRelease | null {
  return typeof choice === "object" && choice.minor === resolveTarget(choice, controlPlane) ? choice : null;
}

/** "1.35" or "1.35.2". */
export function formatTarget(choice: TargetChoice, controlPlane: ControlPlane | null): string | null {
  const release = resolveRelease(choice, controlPlane);
  return release ? formatTargetVersion(release) : formatMinorOrNull(resolveTarget(choice, controlPlane));
}

/** When only one cluster is checked, a target below its version is a mistake, so it is refused. */
export function refuseDowngrade(choice: TargetChoice, controlPlane: ControlPlane | null | undefined): void {
  const named = minorNamedBy(choice);
  if (named === null || !controlPlane || named >= controlPlane.oldest) return;
  const current = formatMinor(controlPlane.oldest);
  throw new Problem(
    "bad-target",
    `The target ${formatMinor(named)} is below the control plane's ${current}, and Kubernetes cannot be downgraded.`,
    `Choose ${current} or later.`,
  );
}

function minorNamedBy(choice: TargetChoice): Minor | null {
  if (typeof choice === "string") return null;
  return typeof choice === "number" ? choice : choice.minor;
}

/** The highest minor that skew, and the platform's own tool, allow with nodes and kube-proxy untouched. */
export function maxTargetOf({ realNodes, kubeProxyOf, policy, controlPlane, platform }: Cluster): Minor | null {
  const oldestOf = (minorOf: (node: ClusterNode) => Minor | null): Minor =>
    realNodes.reduce((oldest, node) => Math.min(oldest, minorOf(node) ?? oldest), Number.POSITIVE_INFINITY);
  const kubelet = oldestOf((node) => node.kubelet.minor);
  const proxy = oldestOf((node) => verifiedMinor(kubeProxyOf(node)));
  if (!controlPlane || !Number.isFinite(Math.min(kubelet, proxy))) return null;

  const bySkew = highestServerFor(Math.min(kubelet, proxy), policy);
  const { hopNeeds } = platform;
  let reached = Math.min(bySkew, controlPlane.oldest);
  if (proxy < (hopNeeds?.kubeProxy?.(reached + 1) ?? 0)) return reached;
  while (reached < bySkew && kubelet >= (hopNeeds?.kubelet?.(reached + 1) ?? 0)) reached++;
  return reached;
}
