import { groupBy, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import type { DaemonSet } from "@/lib/core/evidence/kinds/daemon-sets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { NewFinding } from "@/lib/core/model/finding";
import { referenceTo } from "@/lib/core/model/finding";
import type { ClusterNode, Taint } from "@/lib/core/model/node";
import { formatTaint, selectsNode, toleratesTaint } from "@/lib/core/model/placement";
import { isFinished } from "@/lib/core/rehearsal/pods";
import type { Rule } from "../rule";
import { isJoining, qualifiedName } from "./drains";

/** Matches whole names only, so that aws-node does not match aws-node-termination-handler. */
export const NETWORK_AGENT =
  /^(rke2-|azure-)?(kube-proxy|ip-masq-agent|aws-node|cns|calico-node|canal|cilium|anetd|netd|kube-flannel(-ds)?|weave-net|antrea-agent|kube-router|kube-ovn-cni|kindnet)(-(win|windows|amd64|arm64))?$/;

/** The DaemonSet controller adds these tolerations to every pod. */
const ALWAYS_TOLERATED: ReadonlySet<string> = new Set([
  "node.kubernetes.io/not-ready:NoExecute",
  "node.kubernetes.io/unreachable:NoExecute",
  "node.kubernetes.io/disk-pressure:NoSchedule",
  "node.kubernetes.io/memory-pressure:NoSchedule",
  "node.kubernetes.io/pid-pressure:NoSchedule",
  "node.kubernetes.io/unschedulable:NoSchedule",
]);

export const daemonsetCoverage: Rule<"daemonSets" | "pods"> = {
  id: "daemonset-coverage",
  title: "DaemonSet pod missing",
  summary: "A DaemonSet in kube-system that selects a node but has no pod there.",
  source: "https://kubernetes.io/docs/concepts/workloads/controllers/daemonset/",
  needs: ["daemonSets", "pods"],
  severities: ["warning", "info"],
  flagsNodes: false,
  check({ cluster, read, now }) {
    const daemonSets = read("daemonSets").items;
    if (daemonSets.length === 0) return { findings: [] };
    const pods = read("pods");
    // A missing pod can be shown only if all pods were read.
    if (pods.state !== "complete") return { findings: [] };

    const hosts = cluster.realNodes.filter((node) => !node.manager?.onePodPerNode && !isJoining(node, now));
    const down = new Set<string | null>(hosts.filter(({ ready }) => !ready).map(({ name }) => name));
    const podsByOwner = groupBy(
      pods.items.filter((pod) => pod.controller?.kind === "DaemonSet" && !isFinished(pod)),
      (pod) => `${pod.namespace}/${pod.controller?.name}`,
    );
    const findings = daemonSets.flatMap((daemonSet) => {
      // A network agent that is not ready counts as missing. That does not apply on a node that is down, where no pod
      // is ready.
      const counts = (pod: Pod): boolean => pod.ready || !NETWORK_AGENT.test(daemonSet.name) || down.has(pod.nodeName);
      const covered = new Set(
        podsByOwner
          .get(qualifiedName(daemonSet))
          ?.filter(counts)
          .map((pod) => pod.nodeName),
      );
      const bare = hosts.filter((node) => !covered.has(node.name) && selectsNode(daemonSet, node));
      return bare.length === 0 ? [] : [uncovered(daemonSet, bare)];
    });
    return { findings };
  },
};

export function tolerates(daemonSet: DaemonSet, taint: Taint): boolean {
  if (ALWAYS_TOLERATED.has(`${taint.key}:${taint.effect}`)) return true;
  if (daemonSet.hostNetwork && taint.key === "node.kubernetes.io/network-unavailable") return true;
  return toleratesTaint(daemonSet, taint);
}

function uncovered(daemonSet: DaemonSet, nodes: readonly ClusterNode[]): NewFinding {
  const name = qualifiedName(daemonSet);
  const taints = unique(
    nodes.flatMap((node) => node.taints.filter((taint) => !tolerates(daemonSet, taint))).map(formatTaint),
  );
  const tainted = taints.length > 0;
  return {
    severity: NETWORK_AGENT.test(daemonSet.name) ? "warning" : "info",
    subject: name,
    objects: [referenceTo("DaemonSet", daemonSet)],
    nodes,
    message: `The DaemonSet ${name} has no ${NETWORK_AGENT.test(daemonSet.name) ? "ready " : ""}pod on nodes that it selects.${tainted ? ` It does not tolerate ${listOf(taints)}.` : ""}`,
    fix: tainted
      ? "Add the toleration or, if the nodes need no such pod, leave them out of its node selector."
      : "No taint explains it. Look for pending or crashing pods, and for the DaemonSet's events.",
    commands: [`kubectl describe daemonset -n ${shellQuote(daemonSet.namespace)} ${shellQuote(daemonSet.name)}`],
  };
}
