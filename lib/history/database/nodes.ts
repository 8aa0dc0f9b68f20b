// Thousands of rows cross to and from SQLite as one JSON text, which is many times quicker than row by row.
import type { Period } from "@/lib/core/history/coverage";
import type { NodeState } from "@/lib/core/history/timeline";
import type { Database } from "./database";
import { PARTS, stateOf } from "./node-parts";
import { NEVER } from "./schema";
import { type Overrides, Templates } from "./templates";

export interface StoredNode extends NodeState {
  readonly id: number;
}

type NodeRow = [id: number, name: string, created: string | null, ...parts: [template: number, own: Overrides][]];

const PARTS_AT = PARTS.map(
  (_, part) => `(
    SELECT '[' || template || ',' || own || ']' FROM states
    WHERE node = nodes.id AND part = ${part} AND at <= :at ORDER BY at DESC LIMIT 1
  )`,
).join(" || ',' || ");

export function nodesAt(database: Database, cluster: number, at: number): StoredNode[] {
  const json = database.value<string | null>(
    `SELECT group_concat('[' || id || ',' || json_quote(name) || ',' || json_quote(created) || ',' || ${PARTS_AT} || ']')
     FROM nodes WHERE cluster = :cluster AND gone > :at AND joined <= :at`,
    { cluster, at },
  );
  const templates = new Templates(database);
  return (JSON.parse(`[${json ?? ""}]`) as NodeRow[]).map(([id, name, created, ...packed]) => {
    const parts = packed.map(([template, own]) => templates.unpack(template, own, name));
    const { node, proxies } = stateOf(name, created, parts);
    return { id, node, proxies };
  });
}

/** The nodes that have not left, with their UIDs. */
export function presentNodes(database: Database, cluster: number): StoredNode[] {
  const json = database.value<string>(
    `SELECT json_group_object(id, uid) FROM nodes JOIN node_uids ON node = id WHERE cluster = :cluster AND gone = ${NEVER}`,
    { cluster },
  );
  const uids: Record<number, string | undefined> = JSON.parse(json ?? "{}");
  return nodesAt(database, cluster, NEVER - 1).map((each) => ({ ...each, node: { ...each.node, uid: uids[each.id] } }));
}

/** When the nodes at the end of a period joined in it, and when those at its start left in it, by name. */
export function arrivalsIn(
  database: Database,
  cluster: number,
  { since, until }: Period,
): Record<"joined" | "left", ReadonlyMap<string, number>> {
  const timesOf = (column: string, condition: string): Map<string, number> => {
    const sql = `SELECT json_group_array(json_array(name, ${column})) FROM nodes WHERE cluster = :cluster AND ${condition}`;
    return new Map(JSON.parse(database.value<string>(sql, { cluster, since, until }) ?? "[]"));
  };
  return {
    joined: timesOf("joined", "gone > :until AND joined > :since AND joined <= :until"),
    left: timesOf("gone", "gone > :since AND gone <= :until AND joined <= :since"),
  };
}
