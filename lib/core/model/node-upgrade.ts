import type { Cluster } from "./cluster";
import type { ClusterNode } from "./node";
import type { Platform } from "./platform";

/** How nodes get from one minor to another. */
export interface NodeUpgrade {
  /** The node is replaced by a new machine with another name and empty disks. Otherwise it is upgraded in place. */
  readonly replaces: boolean;
  /** A new node joins before an old one is drained. */
  readonly addsFirst: boolean;
  /** A new node is always in the zone of the one that it replaces, even if the pool spans zones. */
  readonly keepsZone?: boolean;
  /** One command moves every node of a pool, so part of a pool cannot stay behind. */
  readonly wholePool: boolean;
  /**
   * Whether a node may go up several minors at once. "unsettled" means that this is not known: only the fewest-drains
   * strategy skips minors, and the step warns of it.
   */
  readonly skipsMinors: "yes" | "no" | "unsettled";
  /** The nodes start upgrading by themselves after a control-plane upgrade, unless their pool is paused. */
  readonly followsControlPlane: boolean;
}

/** One node at a time is drained, upgraded and uncordoned. */
export const IN_PLACE: NodeUpgrade = {
  replaces: false,
  addsFirst: false,
  wholePool: false,
  skipsMinors: "unsettled",
  followsControlPlane: false,
};

/** A provider rolls a whole pool onto new machines, adding each before it drains an old one. */
export const SURGE: NodeUpgrade = {
  replaces: true,
  addsFirst: true,
  wholePool: true,
  skipsMinors: "yes",
  followsControlPlane: false,
};

export function upgradeOf({ manager }: ClusterNode, { platform }: Cluster): NodeUpgrade {
  return manager?.nodeUpgrade ?? platform.nodeUpgrade;
}

/**
 * Whether the node runs the control plane or its datastore. Such nodes are upgraded before the others, and at every
 * minor.
 */
export function isServer({ isControlPlane, roles }: ClusterNode, { platform }: Cluster): boolean {
  return isControlPlane || roles.some((role) => platform.serverRoles.includes(role));
}

/**
 * Whether the plan drains this node. A cluster's only node is not drained unless it is replaced, since its pods have
 * nowhere to go.
 */
export function isDrained(node: ClusterNode, cluster: Cluster): boolean {
  return cluster.realNodes.length > 1 || upgradeOf(node, cluster).replaces;
}

/** A provider or Karpenter picks the node's image, and upgrades the node by replacing it. */
export function isManaged(node: ClusterNode, platform: Platform): boolean {
  if (node.manager?.replacesOnDrift) return true;
  return platform.hosted && node.platformHint === platform && (platform.choosesImageOf?.(node) ?? true);
}
