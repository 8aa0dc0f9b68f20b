// History identifies a cluster by its kube-system UID or its nodes, since a context's name can move to another cluster.
import { type Capture, clusterUidOf, evidenceOf } from "@/lib/core/evidence/capture";
import type { Period } from "@/lib/core/history/coverage";
import { type ClusterIdentity, samenessOf } from "@/lib/core/model/cluster-identity";
import { nodeOf } from "@/lib/core/platforms/node-of";
import type { ClusterTables, Database } from "./database";
import { presentNodes, type StoredNode } from "./nodes";
import { NEVER } from "./schema";

/** A cluster in history. Its period runs from its first recorded instant to its last. */
export interface StoredCluster extends Period {
  readonly id: number;
  /** Every name that it has been recorded under, the latest first. */
  readonly names: readonly string[];
}

export interface Match {
  readonly tables: ClusterTables;
  readonly nodes: readonly StoredNode[];
  /** True if only the name matches, and enough time has passed for all of the stored nodes to have been replaced. */
  readonly isUnproven: boolean;
}

export function storedClusters(database: Database): StoredCluster[] {
  return database.json(
    `SELECT json_group_array(json_object('id', cluster, 'since', since, 'until', until, 'names', json((
       SELECT json_group_array(name ORDER BY rowid DESC) FROM names WHERE cluster = spans.cluster
     ))) ORDER BY cluster)
     FROM (SELECT cluster, min(since) AS since, max(until) AS until FROM periods GROUP BY cluster) AS spans`,
  );
}

/** The capture counts as newer than anything in history, even if a wrong clock says otherwise. */
export function identityIn(capture: Capture): ClusterIdentity {
  const nodes = evidenceOf(capture, "nodes").items.map(nodeOf);
  return { uid: clusterUidOf(capture), nodes, seenAt: Number.POSITIVE_INFINITY };
}

/** The stored cluster that a capture is of, or null if it is new. Call it within a read or a write. */
export function matchOf(database: Database, name: string, capture: Capture): Match | null {
  const identity = identityIn(capture);
  // Only a few clusters' nodes are worth loading: the one with this UID first, and then the latest.
  const candidates = database.rows<{ id: number; uid: string | null; seenAt: number | null; hasName: number }>(
    `SELECT id, uid, (SELECT max(until - clock_ahead) FROM periods WHERE cluster = clusters.id) AS seenAt,
       id IN (SELECT cluster FROM names WHERE name = :name) AS hasName
     FROM clusters WHERE uid = :uid OR (uid IS NULL OR :uid IS NULL) AND (hasName OR id IN (
       SELECT cluster FROM json_each(:nodes) CROSS JOIN nodes INDEXED BY nodes_by_name
       WHERE name = value ->> 0 AND created IS value ->> 1 AND gone = ${NEVER}
     ))
     ORDER BY coalesce(uid = :uid, FALSE) DESC, seenAt DESC`,
    { name, uid: identity.uid, nodes: JSON.stringify(identity.nodes.map((node) => [node.name, node.createdAt])) },
  );
  let byName: Match | null = null;
  for (const { id, uid, seenAt, hasName } of candidates) {
    const tables = database.of(id);
    const nodes = presentNodes(tables);
    const stored = { uid, nodes: nodes.map(({ node }) => nodeOf(node)), seenAt: seenAt ?? undefined };
    const sameness = samenessOf(stored, identity);
    if (sameness === "same") return { tables, nodes, isUnproven: false };
    if (sameness === "unproven" && hasName) byName ??= { tables, nodes, isUnproven: nodes.length > 0 };
  }
  return byName;
}

/** Finds or adds the capture's cluster, and makes this its latest name. Call it within a write. */
export function enterCluster(database: Database, name: string, capture: Capture): Match {
  const match = matchOf(database, name, capture) ?? {
    tables: database.of(database.run("INSERT INTO clusters DEFAULT VALUES").id),
    nodes: [],
    isUnproven: false,
  };
  match.tables.run("INSERT OR REPLACE INTO names VALUES (:cluster, :name)", { name });
  return match;
}
