import { oncePer, unique } from "@/lib/core/common/collections";
import type { ClusterNode, ReportedNode } from "@/lib/core/model/node";
import { ROLE_PREFIX } from "@/lib/core/model/node";
import { HOSTNAME_LABEL } from "@/lib/core/model/placement";
import type { Platform } from "@/lib/core/model/platform";
import { parseKernelVersion } from "@/lib/core/versions/kernel";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import type { OsImage } from "@/lib/core/versions/os";
import { parseOsImage } from "@/lib/core/versions/os";
import { parseRuntimeVersion } from "@/lib/core/versions/runtime";
import { generic } from "./generic";
import type { Membership } from "./recognise";
import { membershipOf, platformOfNode } from "./recognise";
import { PLATFORMS } from "./registry";

const CONTROL_PLANE_ROLES: ReadonlySet<string> = new Set(["control-plane", "controlplane", "master", "api-server"]);

/** Parses a node's versions and works out where it belongs. The same record always gives the same object. */
export const nodeOf = oncePer((reported: ReportedNode): ClusterNode => {
  const { name, createdAt, labels, annotations, taints, nodeInfo, condition, cordoned, cordonedAt, row } = reported;
  const kubelet = parseKubernetesVersion(nodeInfo.kubeletVersion ?? "");
  const os = parseOsImage(nodeInfo.osImage ?? "");
  const roles = rolesOf(reported);
  const { manager, pool, providerPool, platformHint } = membershipAndPlatformOf(reported, os);
  // Users may give their own nodes the role "master", but no control plane runs in a provider's pool.
  const inProvidersPool = platformHint?.hosted && (manager !== null || row?.platform === platformHint.id);

  // Every field is listed, because in V8 spreading `reported` and adding fields is many times slower.
  return {
    name,
    uid: reported.uid,
    createdAt,
    labels,
    annotations,
    taints,
    nodeInfo,
    condition,
    cordoned,
    cordonedAt,
    notReadySince: reported.notReadySince,
    notReadyReason: reported.notReadyReason,
    deletion: reported.deletion,
    allocatable: reported.allocatable,
    row,
    hasAllLabels: !row || HOSTNAME_LABEL in labels,
    status: cordoned ? `${condition},SchedulingDisabled` : condition,
    ready: condition === "Ready",
    pool,
    providerPool,
    manager,
    platformHint,
    roles,
    isControlPlane: !inProvidersPool && roles.some((role) => CONTROL_PLANE_ROLES.has(role)),
    virtual: row?.virtual ?? isVirtual(reported),
    zone:
      labels["topology.kubernetes.io/zone"] || labels["failure-domain.beta.kubernetes.io/zone"] || row?.zone || null,
    instanceType:
      labels["node.kubernetes.io/instance-type"] ||
      labels["beta.kubernetes.io/instance-type"] ||
      row?.instanceType ||
      null,
    arch: nodeInfo.architecture || labels["kubernetes.io/arch"] || row?.arch || null,
    operatingSystem: nodeInfo.operatingSystem || labels["kubernetes.io/os"] || null,
    nodeImage: row?.nodeImage || platformHint?.imageOf?.(reported) || imageInOs(os),
    kubelet,
    kernel: parseKernelVersion(nodeInfo.kernelVersion ?? ""),
    os,
    runtime: parseRuntimeVersion(nodeInfo.containerRuntimeVersion ?? ""),
  };
});

/** Bottlerocket is released as a complete node image, so its osImage names the image on any platform. */
function imageInOs({ name, raw }: OsImage): string | null {
  return name === "Bottlerocket" ? raw : null;
}

function rolesOf({ labels, row }: ReportedNode): string[] {
  const roles = Object.keys(labels)
    .filter((key) => key.startsWith(ROLE_PREFIX))
    .map((key) => key.slice(ROLE_PREFIX.length));
  return unique([...roles, ...(row?.roles ?? []), labels["kubernetes.io/role"] ?? ""])
    .filter(Boolean)
    .sort();
}

function isVirtual({ labels, nodeInfo, taints }: ReportedNode): boolean {
  return (
    labels.type === "virtual-kubelet" ||
    Boolean(nodeInfo.kubeletVersion?.includes("-vk-")) ||
    taints.some((taint) => taint.key === "virtual-kubelet.io/provider")
  );
}

/** A row's pool and platform columns stand in for the labels that it lacks. */
function membershipAndPlatformOf(node: ReportedNode, os: OsImage): Membership & { platformHint: Platform | null } {
  const { manager, pool, providerPool } = membershipOf(node);
  const { name, labels, annotations, nodeInfo, row } = node;
  const shown = platformOfNode({ name, labels, annotations, nodeInfo, os, manager });
  if (!row) return { manager, pool, providerPool, platformHint: shown };

  const stated = PLATFORMS.find((platform) => platform.id === row.platform && platform !== generic);
  // A distribution that embeds kube-proxy (k3s) always shows in the kubelet's version. So for it, the version is
  // trusted over the CSV's platform column.
  const byStamp = shown?.kubeProxy === "embedded" || stated?.kubeProxy === "embedded";
  const platformHint = byStamp ? shown : (stated ?? shown);
  // A CSV does not name a pool's manager, so that is known only on a platform that has just one.
  const soleManager = stated && row.pool && platformHint?.managers.length === 1 ? platformHint.managers[0] : undefined;
  return { manager: manager ?? soleManager ?? null, pool: pool ?? row.pool ?? null, providerPool, platformHint };
}
