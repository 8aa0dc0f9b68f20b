import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import { isDown } from "@/lib/core/platforms/generic/quorum";
import type { Gap, Rule } from "../rule";
import { isJoining } from "../workloads/drains";

export const nodeNotReady: Rule<never> = {
  id: "node-not-ready",
  title: "Not ready",
  summary: "Nodes that are not Ready, or are cordoned.",
  source: "https://kubernetes.io/docs/reference/node/node-status/",
  needs: [],
  severities: ["confirm", "warning"],
  flagsNodes: true,
  check({ cluster, drained, now }) {
    const notReady = cluster.realNodes.filter(isDown);
    // A provider that replaces nodes deletes a NotReady node after a timeout. An upgrade in place waits for it.
    const isWaitedFor = (node: ClusterNode): boolean =>
      drained.has(node.name) && !upgradeOf(node, cluster).replaces && !isJoining(node, now);
    const findings: NewFinding[] = [
      {
        severity: notReady.some(isWaitedFor) ? "confirm" : "warning",
        subject: "NotReady",
        action: "repair or remove the nodes that are not Ready",
        nodes: notReady,
        message: "Not Ready: the versions shown may be out of date, and a drain may wait for pods that never stop.",
        fix: "Read the conditions with kubectl describe node, then repair or remove the node before upgrading.",
      },
      {
        severity: "warning",
        subject: "SchedulingDisabled",
        title: "Cordoned",
        nodes: cluster.realNodes.filter((node) => node.cordoned),
        message: "Cordoned: it takes no evicted pods, and may be left over from unfinished maintenance.",
        fix: "Finish the maintenance and run kubectl uncordon, or remove the node.",
      },
    ];
    const withoutStatus = cluster.realNodes.filter((node) => !node.ready && !isDown(node));
    const gap: Gap = {
      cause: "no-input",
      reason: "The input does not say whether the nodes are Ready. Give it with its STATUS column.",
      nodes: withoutStatus,
      couldOnlyWarn: !withoutStatus.some(isWaitedFor),
    };
    return { findings: findings.filter(({ nodes }) => nodes.length > 0), ...(withoutStatus.length > 0 && { gap }) };
  },
};
