// Decides whether two captures come from the same cluster. Names are not reliable: kubeadm and k3s give every cluster
// the same context name, and people reuse node names. So UIDs and creation times are compared.
import type { ClusterNode } from "./node";

export type NodeIdentity = Pick<ClusterNode, "name" | "uid" | "createdAt" | "isControlPlane">;

/** What identifies a cluster. A `Cluster` has these fields, and so does a stored baseline. */
export interface ClusterIdentity {
  /** The UID of the kube-system Namespace, which lasts as long as the cluster. Null where it could not be read. */
  readonly uid: string | null;
  readonly nodes: readonly NodeIdentity[];
  /** A time at which `nodes` were all of the cluster's nodes. Leave it out for a file, whose age is not known. */
  readonly seenAt?: number;
}

/**
 * "unproven" means that the two could be one cluster whose nodes were all replaced, or an older and a newer cluster.
 */
export type IdentityMatch = "same" | "different" | "unproven";

/** Whether two captures are of one cluster. Their order does not matter. */
export function samenessOf(a: ClusterIdentity, b: ClusterIdentity): IdentityMatch {
  if (a.uid !== null && b.uid !== null) return a.uid === b.uid ? "same" : "different";
  const sameName = pairsWithSameName(a, b);
  if (sameName.some(([one, other]) => isSameNode(one, other))) return "same";
  // Tools that replace control-plane nodes give them new names. So a new control-plane node with an old name means a
  // new cluster.
  if (sameName.some(([one, other]) => one.isControlPlane && other.isControlPlane)) return "different";
  return couldHaveReplaced(a, b) || couldHaveReplaced(b, a) ? "unproven" : "different";
}

/** Like `samenessOf`, but if the clusters themselves do not settle it, their names do. A file may have no name. */
export function isOneCluster(a: ClusterIdentity, b: ClusterIdentity, names: readonly (string | null)[]): boolean {
  const sameness = samenessOf(a, b);
  return sameness === "unproven" ? new Set(names.filter((name) => name !== null)).size <= 1 : sameness === "same";
}

/**
 * A node that was recreated under its old name is a different node. Tables and older files have no UIDs, so their
 * creation times are compared.
 */
export function isSameNode(a: Omit<NodeIdentity, "isControlPlane">, b: Omit<NodeIdentity, "isControlPlane">): boolean {
  if (a.name !== b.name) return false;
  if (a.uid && b.uid) return a.uid === b.uid;
  return a.createdAt === null || b.createdAt === null || a.createdAt === b.createdAt;
}

function pairsWithSameName(a: ClusterIdentity, b: ClusterIdentity): [NodeIdentity, NodeIdentity][] {
  const byName = new Map(a.nodes.map((node) => [node.name, node]));
  return b.nodes.flatMap((node): [NodeIdentity, NodeIdentity][] => {
    const match = byName.get(node.name);
    return match ? [[match, node]] : [];
  });
}

/** Kubernetes rounds a creation time down to the second. */
const ROUNDING_MS = 1000;

/**
 * Whether `fresh` could be the cluster `old` with every node replaced. If so, all its nodes were created after the old
 * ones were seen.
 */
function couldHaveReplaced(old: ClusterIdentity, fresh: ClusterIdentity): boolean {
  if (old.nodes.length === 0) return true;
  const createdOf = ({ createdAt }: NodeIdentity): number => Date.parse(createdAt ?? "");
  const seenAt = old.nodes.reduce((latest, node) => Math.max(latest, createdOf(node)), (old.seenAt ?? 0) - ROUNDING_MS);
  return fresh.nodes.every((node) => createdOf(node) > seenAt);
}
