import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { formatTargetVersion, type PatchRelease } from "@/lib/core/versions/target-version";
import type { ClusterNode } from "./node";

export const STRATEGIES = ["fewest-drains", "lockstep"] as const;
export type Strategy = (typeof STRATEGIES)[number];

/** The version that a move ends at. A patch upgrade or an image roll stays at its current minor. */
export interface Destination {
  readonly to: Minor;
  /** The patch release of `to`, where the target names one. */
  readonly release?: PatchRelease;
}

/** Nodes of one pool (or, lacking a pool, of one role) and one manager, which are drained in one step. */
export interface NodeMove extends Destination {
  readonly action: "nodes";
  readonly nodes: readonly [ClusterNode, ...ClusterNode[]];
  /** The nodes' pool is being rolled, so they also get a new image or an update of their OS. */
  readonly newImage?: boolean;
  /** The nodes get only a new image, and stay at their Kubernetes version. */
  readonly keepsVersion?: boolean;
  /** The image of a new pool that replaces these nodes, because their own image is retired. */
  readonly replaceWith?: string;
}

/** The node image that replaces a retired one. */
export interface Successor {
  readonly image: string;
  /** The first minor for which the provider offers it. */
  readonly since: Minor;
  /** The existing pool can switch to this image. Otherwise a new pool is needed. */
  readonly keepsPool: boolean;
}

export interface ComponentMove extends Destination {
  readonly action: "control-plane" | "kube-proxy";
}

/** One change to the cluster, without the platform's commands for it. */
export type Move = NodeMove | ComponentMove;

/** "1.35" or "1.35.2". */
export function formatDestination({ to, release }: Destination): string {
  return release ? formatTargetVersion(release) : formatMinor(to);
}

/** True if the move changes only its nodes' patch release or image, and not their minor. */
export function isWithinMinor({ nodes, to }: NodeMove): boolean {
  return nodes.every(({ kubelet }) => kubelet.minor === to);
}
