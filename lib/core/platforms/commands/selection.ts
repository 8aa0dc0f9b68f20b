// How a command names a step's nodes: one by one, by label selector, or by their provider's pools.

import { append, groupBy, isPresent, least, oncePer, unique } from "@/lib/core/common/collections";
import { plural } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import { type Destination, formatDestination, type NodeMove } from "@/lib/core/model/move";
import { type ClusterNode, isWindows, poolOrRole, ROLE_PREFIX } from "@/lib/core/model/node";
import type { NodeManager } from "@/lib/core/model/platform";
import { standingOf } from "@/lib/core/versions/target-version";

export function providerPools(nodes: readonly ClusterNode[]): string[] {
  return unique(nodes.map(({ providerPool }) => providerPool).filter(isPresent));
}

/**
 * The pools to name in a provider's command, or a placeholder if the input is a table or a CSV, which does not name
 * them.
 */
export function providerPoolsOrPlaceholder({ nodes }: NodeMove): string[] {
  const pools = providerPools(nodes);
  return pools.length > 0 ? pools : ["POOL_NAME"];
}

/** A shell comment for when the pools' names are unknown, and one placeholder has to stand for all of them. */
export function aboutUnknownPools({ nodes }: NodeMove): string[] {
  return providerPools(nodes).length > 0
    ? []
    : ["# The input does not name the pools. Run this once for each of them."];
}

export function poolsOf(manager: NodeManager, { realNodes }: Cluster): string[] {
  return providerPools(realNodes.filter((node) => node.manager === manager));
}

export function isBelow({ kubelet }: ClusterNode, { to, release }: Destination): boolean {
  return standingOf(kubelet, release ?? { minor: to, patch: null, build: null }) === "behind";
}

/** A shell comment for when a command that looks up its nodes would move more nodes than the step lists. */
export function extraNodesComment(move: NodeMove, taken: readonly ClusterNode[]): string[] {
  const listed = new Set(move.nodes.map((node) => node.name));
  const others = taken.filter((node) => !listed.has(node.name) && isBelow(node, move));
  if (others.length === 0) return [];
  return [
    `# This upgrades the whole pool, including ${plural(others.length, "more node")} if still below ${formatDestination(move)}.`,
  ];
}

export interface PoolSelection {
  /** Empty when the pool is the whole cluster. */
  readonly selector: string;
  readonly nodes: readonly ClusterNode[];
}

/** A label selector for exactly the pool of `member`. Null where labels cannot tell it from the other nodes. */
export function selectPool(member: ClusterNode, cluster: Cluster): PoolSelection | null {
  const isPeer = (node: ClusterNode): boolean =>
    poolOrRole(node) === poolOrRole(member) &&
    node.manager === member.manager &&
    node.isControlPlane === member.isControlPlane &&
    isWindows(node) === isWindows(member) &&
    !node.virtual;
  const { byPool, byLabel } = indexOf(cluster);
  const peers = byPool.get(poolOrRole(member))?.filter(isPeer) ?? [];
  const shared = membershipKeys(member).filter((key) => peers.every((node) => node.labels[key] === member.labels[key]));
  const alike = shared.map((key) => byLabel.get(`${key}=${member.labels[key]}`) ?? []);
  const outsiders = (least(alike, (a, b) => a.length - b.length) ?? cluster.nodes).filter(
    (node) => !isPeer(node) && shared.every((key) => node.labels[key] === member.labels[key]),
  );
  const ownKeys = new Set(peers.flatMap(({ labels }) => Object.keys(labels)));
  const outsiderKeys = new Set(outsiders.flatMap(membershipKeys).filter((key) => !ownKeys.has(key)));
  if (!outsiders.every(({ labels }) => Object.keys(labels).some((key) => outsiderKeys.has(key)))) return null;
  const terms = [...shared.map((key) => `${key}=${member.labels[key]}`), ...[...outsiderKeys].map((key) => `!${key}`)];
  return { selector: terms.join(","), nodes: peers };
}

/** Indexes the nodes once, since a plan has a step for each pool and there may be as many pools as nodes. */
const indexOf = oncePer(({ nodes }: Cluster) => {
  const byLabel = new Map<string, ClusterNode[]>();
  for (const node of nodes)
    for (const [key, value] of Object.entries(node.labels)) append(byLabel, `${key}=${value}`, node);
  return { byPool: groupBy(nodes, poolOrRole), byLabel };
});

/** The keys of the labels that give a node's pool, role or type. A replacement node has the same ones. */
function membershipKeys(node: ClusterNode): string[] {
  return Object.keys(node.labels).filter(
    (key) =>
      node.labels[key] === node.pool ||
      key.startsWith(ROLE_PREFIX) ||
      key === node.platformHint?.nodeTypeLabel ||
      (key === "type" && node.virtual),
  );
}
