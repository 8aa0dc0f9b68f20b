import { least } from "@/lib/core/common/collections";
import { realNodesOf, type Side } from "@/lib/core/diff/side";
import { NO_KUBE_PROXY } from "@/lib/core/history/node-fields";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Roll } from "@/lib/core/model/roll";
import { parseServerVersion } from "@/lib/core/model/server-version";
import { type KubernetesVersion, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import {
  areOrderedBuilds,
  COMMIT_BUILD,
  controlPlaneStanding,
  exactVersion,
  type Standing,
  standingOf,
  type TargetVersion,
} from "@/lib/core/versions/target-version";
import { compareNatural } from "@/lib/core/versions/version";

/** "current" means the control plane's version. Null means that no version is required, as in a roll alone. */
export type AskedVersion = TargetVersion | "current" | null;

/** What an upgrade asks of the nodes and of the control plane. */
export interface Target {
  readonly nodes: TargetVersion;
  readonly controlPlane: TargetVersion;
}

/** Amazon releases the control plane, the node images and kube-proxy separately, each with its own patch numbers. */
const RELEASED_SEPARATELY = /-eks-|-eksbuild\./;

/**
 * kube-proxy is compared without the build, since no vendor gives its image the node's build. On EKS even the patch is
 * ignored.
 */
export function kubeProxyStanding(version: KubernetesVersion, { controlPlane: { minor, patch } }: Target): Standing {
  return standingOf(version, { minor, patch: RELEASED_SEPARATELY.test(version.raw) ? null : patch, build: null });
}

/** Null if no version is required, or the cluster reports none. "current" with a roll requires no version. */
export function targetOf(cluster: Cluster, asked: AskedVersion, roll: Roll = []): Target | null {
  if (asked !== "current") return asked && { nodes: asked, controlPlane: asked };
  return roll.length > 0 ? null : currentTargetOf(cluster);
}

/** Whether every version in a baseline had reached the target already, so that there was nothing to upgrade. */
export function wasAtTarget(baseline: Side, target: Target): boolean {
  const { answered = [], pods = [] } = baseline.controlPlane ?? {};
  const standings = [
    ...[...answered, ...pods].map(({ version, minor }) =>
      minor < target.controlPlane.minor
        ? "behind"
        : controlPlaneStanding(parseKubernetesVersion(version), target.controlPlane),
    ),
    ...realNodesOf(baseline).flatMap(({ kubelet, kubeProxy }) => [
      standingOf(parseKubernetesVersion(kubelet ?? ""), target.nodes),
      ...(kubeProxy && kubeProxy !== NO_KUBE_PROXY
        ? [kubeProxyStanding(parseKubernetesVersion(kubeProxy), target)]
        : []),
    ]),
  ];
  return standings.every((standing) => standing === "reached");
}

/** The control plane's version, or the newest kubelet of that minor if that is newer still. */
function currentTargetOf({ server, controlPlane, realNodes }: Cluster): Target | null {
  const kubelets = [...new Set(realNodes.map(({ kubelet }) => kubelet))];
  const servers = [
    ...(controlPlane?.apiServers.map(({ version }) => version) ?? []),
    ...server.items.map((reported) => parseServerVersion(reported).binary),
  ];
  const minor = controlPlane?.newest ?? newestOf(kubelets)?.minor;
  if (minor === undefined) return null;

  const ofMinor = (versions: KubernetesVersion[]): KubernetesVersion[] =>
    versions.filter((each) => each.minor === minor);
  const wholeMinor: TargetVersion = { minor, patch: null, build: null };
  const ofServers = newestOf(ofMinor(servers)) ?? wholeMinor;
  const ofKubelets = newestOf(ofMinor(kubelets)) ?? wholeMinor;
  const isSeparate = kubelets.some(({ raw }) => RELEASED_SEPARATELY.test(raw));
  const nodes = isSeparate || (ofKubelets.patch ?? -1) >= (ofServers.patch ?? -1) ? ofKubelets : ofServers;
  const serverLeads = areOrderedBuilds(ofServers.build, nodes.build) && compareTargets(ofServers, nodes) > 0;
  return { nodes: serverLeads ? ofServers : nodes, controlPlane: ofServers };
}

/** The newest of these versions. Its build is dropped unless the vendor's builds have an order. */
function newestOf(versions: readonly KubernetesVersion[]): TargetVersion | undefined {
  const exact = versions.filter(({ minor }) => minor !== null).map(exactVersion);
  const newest = least(exact, (a, b) => compareTargets(b, a));
  const counts = (build: string | null): boolean => /^[-+][a-z]/.test(build ?? "") && !COMMIT_BUILD.test(build ?? "");
  return newest && (counts(newest.build) ? newest : { ...newest, build: null });
}

function compareTargets(a: TargetVersion, b: TargetVersion): number {
  return a.minor - b.minor || (a.patch ?? -1) - (b.patch ?? -1) || compareNatural(a.build ?? "", b.build ?? "");
}
