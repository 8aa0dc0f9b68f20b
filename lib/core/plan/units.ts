import { groupBy } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";
import { verifiedMinor } from "@/lib/core/model/kube-proxy";
import type { Strategy } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { isWindows, poolOrRole } from "@/lib/core/model/node";
import { isServer, upgradeOf } from "@/lib/core/model/node-upgrade";
import { isRolled, type Roll } from "@/lib/core/model/roll";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { type PatchRelease, standingOf } from "@/lib/core/versions/target-version";

/** The state that a plan must reach. */
export interface Goal {
  readonly minor: Minor;
  readonly release: PatchRelease | null;
  readonly roll: Roll;
}

/** A node's versions after the moves planned so far. The planner updates them as it adds moves. */
export interface Position {
  readonly node: ClusterNode;
  /**
   * The minor of its kubelet or, if that is older, of a kube-proxy that comes with the node. Null if it cannot be read.
   * A node that lacks only the goal's patch or a new image counts as one minor short, since it too has one move to
   * make.
   */
  minor: Minor | null;
  /** The minor of the node's kube-proxy, if a DaemonSet runs it. */
  proxy: Minor | null;
}

/** Nodes that can only move together: a whole pool where the provider rolls pools, and otherwise a single node. */
export interface Unit {
  readonly members: readonly Position[];
  /** Units with the same key that move at the same time make one step. */
  readonly stepKey: string;
  /** As `groupOfNode` gives it. */
  readonly group: string;
  /** Servers that hold only the datastore are 0, the control plane's nodes 1, and the rest 2. The lowest goes first. */
  readonly tier: number;
  readonly isRolled: boolean;
  /** The unit's nodes are at the goal's version from the start. */
  readonly keepsVersion: boolean;
  readonly isServer: boolean;
  readonly skipsMinors: boolean;
  /** The unit is kept at the control plane's minor: it catches up before each hop, and is upgraded right after it. */
  readonly keepsPace: boolean;
}

export function unitsOf(cluster: Cluster, goal: Goal, strategy: Strategy): Unit[] {
  const together = groupBy(cluster.realNodes, (node) =>
    upgradeOf(node, cluster).wholePool ? stepKeyOf(node, cluster) : node,
  );
  return [...together.values()].flatMap((nodes): Unit[] => {
    const [first] = nodes;
    if (!first) return [];
    const server = isServer(first, cluster);
    const allowed = upgradeOf(first, cluster).skipsMinors;
    const skipsMinors = !server && (allowed === "yes" || (allowed === "unsettled" && strategy === "fewest-drains"));
    const rolled = nodes.some((node) => isRolled(node, goal.roll));
    const lacksPatch = ({ kubelet }: ClusterNode): boolean =>
      goal.release !== null && ["behind", "unknown"].includes(standingOf(kubelet, goal.release));
    const members = nodes.map((node) => positionOf(node, cluster));
    const keepsVersion = members.every(({ node, minor }) => (minor ?? 0) >= goal.minor && !lacksPatch(node));
    for (const member of members) {
      if (member.minor !== null && (rolled || lacksPatch(member.node))) {
        member.minor = Math.min(member.minor, goal.minor - 1);
      }
    }
    return [
      {
        members,
        stepKey: stepKeyOf(first, cluster),
        group: groupOfNode(first, cluster),
        tier: tierOf(first, cluster),
        isRolled: rolled,
        keepsVersion,
        isServer: server,
        skipsMinors,
        // A node that cannot skip minors has to visit each anyway, so it does that while the control plane is at the
        // same minor.
        keepsPace: strategy === "lockstep" || !skipsMinors,
      },
    ];
  });
}

/**
 * The pool or role by which a node's steps are named. If the provider rolls whole pools, its pool name wins over the
 * user's pool labels.
 */
export function groupOfNode(node: ClusterNode, cluster: Cluster): string {
  return (upgradeOf(node, cluster).wholePool ? node.providerPool : null) ?? poolOrRole(node);
}

function tierOf(node: ClusterNode, cluster: Cluster): number {
  if (node.isControlPlane) return 1;
  return isServer(node, cluster) ? 0 : 2;
}

/** Windows nodes take other commands than the Linux nodes beside them, unless a provider rolls their pool. */
function stepKeyOf(node: ClusterNode, cluster: Cluster): string {
  const system = isWindows(node) && !upgradeOf(node, cluster).wholePool ? "windows" : "any";
  return `${tierOf(node, cluster)} ${groupOfNode(node, cluster)} ${node.manager?.title} ${system}`;
}

function positionOf(node: ClusterNode, cluster: Cluster): Position {
  const kubeProxy = cluster.kubeProxyOf(node);
  const proxy = verifiedMinor(kubeProxy);
  const { minor } = node.kubelet;
  if (!kubeProxy.comesWithNode) return { node, minor, proxy };
  return { node, minor: minor === null ? null : Math.min(minor, proxy ?? minor), proxy: null };
}

/** Infinity when no member's version can be read. */
export function oldestIn({ members }: Unit): Minor {
  return members.reduce((oldest, { minor }) => Math.min(oldest, minor ?? oldest), Number.POSITIVE_INFINITY);
}
