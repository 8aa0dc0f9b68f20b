import { groupBy } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import { isDecisive } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import type { RuntimeVersion } from "@/lib/core/versions/runtime";
import { compareTriples, type Triple } from "@/lib/core/versions/version";
import type { Rule } from "../rule";
import { crosses, hasBundledRuntime, keepsVersions, NO_TARGET, withUnjudged } from "./node-limits";

interface Limit extends Omit<NewFinding, "nodes"> {
  readonly at: Minor;
  readonly runtime: string;
  /** The first version of the runtime that works. Absent if no version does. */
  readonly needs?: Triple;
  /** Restricts the limit to nodes whose recorded CRI socket matches. A node that records none is matched as "". */
  readonly socket?: RegExp;
}

const NO_DOCKERSHIM = {
  at: 24,
  runtime: "docker",
  subject: "docker",
  action: "move the Docker nodes to another runtime",
  message: "From 1.24 the kubelet has no dockershim, and cannot use Docker Engine by itself.",
  source: "https://kubernetes.io/docs/tasks/administer-cluster/migrating-from-dockershim/",
};

const LIMITS: readonly Limit[] = [
  { ...NO_DOCKERSHIM, socket: /dockershim/, severity: "blocker", fix: "Move to containerd, CRI-O or cri-dockerd." },
  {
    ...NO_DOCKERSHIM,
    socket: /^(?!.*(dockershim|cri-dockerd))/,
    severity: "confirm",
    variant: "socket-unknown",
    fix: "A node reports the same runtime with and without cri-dockerd. If the kubelet's --container-runtime-endpoint is cri-dockerd's socket, waive this. Otherwise move to containerd, CRI-O or cri-dockerd.",
  },
  {
    at: 26,
    runtime: "docker",
    severity: "warning",
    subject: "cri-dockerd",
    message:
      "From 1.26 the kubelet needs CRI v1, which cri-dockerd has from 0.3.0. A node does not report the version of cri-dockerd.",
    fix: "Run cri-dockerd --version on the nodes, and upgrade it before the kubelet if it is older.",
    source: "https://github.com/Mirantis/cri-dockerd/issues/136",
  },
  {
    at: 26,
    runtime: "containerd",
    needs: [1, 6, 0],
    severity: "blocker",
    subject: "containerd below 1.6",
    action: "upgrade containerd to 1.6",
    message: "From 1.26 the kubelet needs CRI v1, which containerd has from 1.6. The node would not register.",
    fix: "Upgrade containerd to 1.6 or later before the kubelet.",
    source: "https://kubernetes.io/blog/2022/11/18/upcoming-changes-in-kubernetes-1-26/",
  },
  {
    at: 38,
    runtime: "containerd",
    needs: [2, 0, 0],
    severity: "confirm",
    subject: "containerd 1.x",
    action: "upgrade containerd to 2.x",
    message: "The 1.38 kubelet was announced to need containerd 2.0 or later. One report postpones that to 1.39.",
    fix: "Upgrade containerd to 2.x before the kubelet, or check the release notes and waive this.",
    source: "https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4033-group-driver-detection-over-cri",
  },
];

export const runtimeCompat: Rule<never> = {
  id: "runtime-compat",
  title: "Runtime not compatible",
  summary: "A container runtime that a kubelet on the way to the target cannot use, or CRI-O off its kubelet's minor.",
  source: "https://kubernetes.io/docs/setup/production-environment/container-runtimes/",
  needs: [],
  severities: ["blocker", "confirm", "warning", "info"],
  flagsNodes: false,
  check(context) {
    const { cluster, target } = context;
    const upgrades = target !== null && !keepsVersions(context);
    const byBundling = groupBy(cluster.realNodes, (node) => hasBundledRuntime(node, cluster.platform));
    const installed = byBundling.get(false) ?? [];
    const judge = (nodes: readonly ClusterNode[]): NewFinding[] => [
      ...(upgrades ? [...limitsHit(nodes, target), ...staleSockets(nodes, target)] : []),
      ...mismatchedCriO(nodes),
    ];
    const findings = [...judge(installed), ...judge(byBundling.get(true) ?? []).map(asBundled)];
    if (target === null) return { findings, gap: NO_TARGET };
    if (!upgrades) return { findings };

    const unjudged = installed.filter((node) =>
      LIMITS.some(
        (limit) => isDecisive(limit.severity) && crosses(node, limit.at, target) && fails(node.runtime, limit) === null,
      ),
    );
    return withUnjudged(findings, unjudged, "runtime", `whether it works up to ${formatMinor(target)}`);
  },
};

/** Null when too little of the runtime's string can be read to tell. */
function fails({ name, parts }: RuntimeVersion, { runtime, needs }: Limit): boolean | null {
  if (name === null) return null;
  if (name !== runtime) return false;
  if (!needs) return true;
  return parts && compareTriples(parts, needs) < 0;
}

function limitsHit(candidates: readonly ClusterNode[], target: Minor): NewFinding[] {
  return LIMITS.flatMap((limit): NewFinding[] => {
    const { runtime: _runtime, needs: _needs, socket, ...finding } = limit;
    const nodes = candidates.filter(
      (node) => crosses(node, limit.at, target) && fails(node.runtime, limit) && (socket?.test(socketOf(node)) ?? true),
    );
    return nodes.length === 0
      ? []
      : [{ ...finding, nodes, blocks: isDecisive(finding.severity) ? "nodes" : undefined }];
  });
}

function socketOf(node: ClusterNode): string {
  return node.platformHint?.criSocketOf?.(node) ?? "";
}

const RUNTIME_OF_SOCKET = [
  ["docker", /dockershim|cri-dockerd/],
  ["containerd", /containerd/],
  ["cri-o", /crio/],
] as const;

/** An installer keeps using the CRI socket that it recorded, even after the node has moved to another runtime. */
function staleSockets(candidates: readonly ClusterNode[], target: Minor): NewFinding[] {
  const stale = candidates.filter((node) => {
    const [recorded] = RUNTIME_OF_SOCKET.find(([, pattern]) => pattern.test(socketOf(node))) ?? [];
    return recorded && node.runtime.name && recorded !== node.runtime.name && crosses(node, target, target);
  });
  return [...groupBy(stale, socketOf)].map(([socket, nodes]) => ({
    severity: "warning",
    subject: socket,
    title: "Stale runtime socket",
    nodes,
    message: `The installer has ${socket} on record as the runtime's socket, but the nodes run another runtime. Its upgrade would talk to the wrong one, or to none.`,
    fix: "Set the node's cri-socket annotation to the socket of the runtime that it runs.",
    source: "https://github.com/kubernetes/kubeadm/issues/2597",
  }));
}

function mismatchedCriO(candidates: readonly ClusterNode[]): NewFinding[] {
  const mismatched = candidates.filter(
    ({ runtime, kubelet }) =>
      runtime.name === "cri-o" && runtime.parts && kubelet.minor !== null && runtime.parts[1] !== kubelet.minor,
  );
  return [...groupBy(mismatched, ({ runtime }) => runtime.parts?.slice(0, 2).join("."))].map(([cycle, nodes]) => ({
    severity: "warning",
    subject: `cri-o ${cycle}`,
    nodes,
    message: `CRI-O ${cycle} is made for Kubernetes ${cycle}, and runs under a kubelet of another minor.`,
    fix: "Install the CRI-O minor that matches the kubelet, and upgrade the two together.",
    source: "https://github.com/cri-o/cri-o#compatibility-matrix-cri-o--kubernetes",
  }));
}

function asBundled(finding: NewFinding): NewFinding {
  return {
    ...finding,
    severity: "info",
    variant: "bundled",
    blocks: undefined,
    resolvedByPlan: finding.at !== undefined,
    fix: "The runtime comes with the node image or the distribution, so the upgrade replaces it unless you pin it.",
  };
}
