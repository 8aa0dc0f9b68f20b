import { groupBy } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { isWindows } from "@/lib/core/model/node";
import { isManaged } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { osTitle } from "@/lib/core/reference/calendars";
import { CGROUP_PROBE, CGROUP_V1_REFUSED_AT } from "@/lib/core/reference/release-notes";
import type { OsName } from "@/lib/core/versions/os";
import { compareNatural, compareTriples } from "@/lib/core/versions/version";
import { type Rule, unchecked } from "../rule";
import { crosses, isBlank, NO_TARGET, nodesBoundForTarget, withUnjudged } from "./node-limits";

const HOW_TO_TELL = `Run ${CGROUP_PROBE} on a node: cgroup2fs is v2, tmpfs is v1.`;
const REFUSAL = "from 1.35 the kubelet refuses to start on cgroup v1";

const ENTERPRISE_LINUX: readonly OsName[] = [
  "RHEL",
  "CentOS",
  "CentOS Stream",
  "Rocky Linux",
  "AlmaLinux",
  "Oracle Linux",
];

/** The first release of each OS that boots with cgroup v2. */
const FIRST_V2 = new Map<OsName | null, string>([
  ["Ubuntu", "21.10"],
  ["Debian", "11"],
  ["Raspbian", "11"],
  ["Fedora", "31"],
  ["Amazon Linux", "2022"],
  ["SLES", "15.6"],
  ...ENTERPRISE_LINUX.map((name) => [name, "9"] as const),
]);

/** Each release of these systems is built for the kubelet that it ships with. */
const MADE_FOR_KUBERNETES: ReadonlySet<OsName | null> = new Set([
  "Bottlerocket",
  "Container-Optimized OS",
  "RHEL CoreOS",
  "CentOS Stream CoreOS",
  "Talos",
]);

type CgroupStatus = "v1" | "replaced" | "unsure" | "unreported" | "clear";

const WORDING: Partial<Record<CgroupStatus, (os: string, override: string) => Omit<NewFinding, "subject" | "nodes">>> =
  {
    v1: (os, override) => ({
      action: `check the cgroup version of ${os}`,
      severity: "confirm",
      blocks: "nodes",
      message: `${os} probably boots with cgroup v1, and ${REFUSAL}.`,
      fix: `${HOW_TO_TELL} On v2, waive this. On v1, move to a newer OS, boot with systemd.unified_cgroup_hierarchy=1, or set failCgroupV1: false for the kubelet${override}.`,
    }),
    replaced: (os) => ({
      severity: "info",
      resolvedByPlan: true,
      message: `${os} probably boots with cgroup v1, and ${REFUSAL}.`,
      fix: "The provider's image for the new version replaces it. If you pin the image, or set cgroup v1 yourself, change that first.",
    }),
    unsure: (os) => ({
      severity: "info",
      message: `Which cgroup version ${os} boots with is not known, and ${REFUSAL}.`,
      fix: HOW_TO_TELL,
    }),
  };

export const cgroupV1: Rule<never> = {
  id: "cgroup-v1",
  title: "cgroup v1",
  summary: "An OS that defaults to cgroup v1, on a node whose kubelet crosses 1.35.",
  source: "https://kubernetes.io/docs/concepts/architecture/cgroups/",
  needs: [],
  severities: ["confirm", "info"],
  flagsNodes: false,
  check(context) {
    const { cluster, target } = context;
    if (target === null) return unchecked(NO_TARGET);
    const crossing = nodesBoundForTarget(context).filter((node) => crosses(node, CGROUP_V1_REFUSED_AT, target));
    const byStatus = groupBy(crossing, (node) => cgroupStatusOf(node, cluster.platform));
    const { cgroupV1Override } = cluster.suspectedPlatform ?? cluster.platform;
    const findings = [...byStatus].flatMap(([status, members]): NewFinding[] => {
      const wording = WORDING[status];
      if (!wording) return [];
      const byOs = groupBy(members, (node) => v1HostOf(node) ?? osTitle(node.os));
      return [...byOs].map(([os, nodes]) => ({
        ...wording(os, cgroupV1Override ? ` and ${cgroupV1Override}` : ""),
        subject: os,
        variant: status,
        nodes,
        at: CGROUP_V1_REFUSED_AT,
      }));
    });
    return withUnjudged(findings, byStatus.get("unreported") ?? [], "os", "whether it defaults to cgroup v1");
  },
};

function cgroupStatusOf(node: ClusterNode, platform: Platform): CgroupStatus {
  const { os } = node;
  if (isWindows(node) || MADE_FOR_KUBERNETES.has(os.name)) return "clear";
  // In a managed pool, Enterprise Linux is an image that the user chose, and no provider swaps it for another.
  const replaced = isManaged(node, platform) && !ENTERPRISE_LINUX.some((name) => name === os.name);
  if (isBlank(os)) return replaced ? "clear" : "unreported";
  const v1 = defaultsToV1(node);
  if (v1) return replaced ? "replaced" : "v1";
  return v1 === null && !replaced ? "unsure" : "clear";
}

/** Kernels of systems that boot with cgroup v1. */
const V1_KERNELS = [
  { title: "Amazon Linux 2", pattern: /\.amzn2\./ },
  { title: "Enterprise Linux 7", pattern: /\.el7/ },
  { title: "Enterprise Linux 8", pattern: /\.el8/ },
];

/**
 * Describes the host of a node that runs in a container, if its kernel suggests cgroup v1. Such a node, as under kind,
 * reports the container's OS but uses the host's kernel and cgroups.
 */
function v1HostOf(node: ClusterNode): string | undefined {
  if (osDefaultsToV1(node)) return undefined;
  const host = V1_KERNELS.find(({ pattern }) => pattern.test(node.kernel.raw));
  if (host) return `${osTitle(node.os)} on a host with ${host.title}`;
  return osDefaultsToV1(node) === false && hasOldKernel(node) ? `${osTitle(node.os)} on an older host` : undefined;
}

/** No field of a Node gives its cgroup version, so this is a guess; null when there is nothing to go on. */
function defaultsToV1(node: ClusterNode): boolean | null {
  return v1HostOf(node) ? true : (osDefaultsToV1(node) ?? (hasOldKernel(node) || null));
}

/** Kubernetes requires Linux 5.8 for cgroup v2, so an older kernel suggests v1. */
function hasOldKernel({ kernel }: ClusterNode): boolean {
  return kernel.parts !== null && compareTriples(kernel.parts, [5, 8, 0]) < 0;
}

function osDefaultsToV1({ os }: ClusterNode): boolean | null {
  const firstV2 = FIRST_V2.get(os.name);
  return firstV2 && os.version ? compareNatural(os.version, firstV2) < 0 : null;
}
