import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { isServer } from "@/lib/core/model/node-upgrade";
import type { PlatformLimit } from "@/lib/core/model/platform";

/**
 * The fields shared by the findings about a control-plane node that is down: `quorumAtRisk` here, and kubeadm's refusal
 * to upgrade.
 */
export const SERVER_DOWN = {
  subject: "control-plane node not Ready",
  title: "Control-plane node down",
  action: "repair the control-plane node that is down",
  blocks: "control-plane",
  fix: "Repair the node or, if it is gone for good, remove it from the cluster and from etcd.",
} as const satisfies Partial<NewFinding>;

/** A row of a table whose status could not be read does not count as down. */
export function isDown({ condition, row }: ClusterNode): boolean {
  return condition === "NotReady" || (condition === "Unknown" && !row);
}

/**
 * Flags a plan that restarts control-plane or etcd nodes while one is down. It applies on every platform that has such
 * nodes.
 */
export const quorumAtRisk: PlatformLimit = ({ cluster, moves }) => {
  const servers = cluster.realNodes.filter((node) => isServer(node, cluster));
  const down = servers.filter(isDown);
  const restartsServers = moves.some(
    (move) => move.action === "control-plane" || (move.action === "nodes" && isServer(move.nodes[0], cluster)),
  );
  if (down.length === 0 || !restartsServers) return [];
  return [
    {
      ...SERVER_DOWN,
      severity: "confirm",
      nodes: down,
      message:
        "A control-plane or etcd node is not Ready. Restarting another one meanwhile can cost etcd its quorum, which stops the API.",
      source: "https://etcd.io/docs/v3.5/faq/#what-is-failure-tolerance",
    },
  ];
};
