// Thousands of rows cross to and from SQLite as one JSON text, which is many times quicker than row by row.
import { isDeepStrictEqual } from "node:util";
import { groupBy } from "@/lib/core/common/collections";
import type { NodeLife, NodeState } from "@/lib/core/history/timeline";
import type { Database } from "./database";
import { PARTS, stateOf } from "./node-parts";
import { NEVER } from "./schema";
import { type Fields, type Own, Templates } from "./templates";

export interface StoredNode extends NodeState {
  readonly id: number;
}

type NodeRow = [id: number, name: string, created: string | null, ...parts: [template: number, own: Own][]];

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

/** Stores how `states` differ from `known`, and gives what is known after that. Both maps are by name. */
export function writeNodes(
  database: Database,
  cluster: number,
  at: number,
  known: ReadonlyMap<string, StoredNode>,
  states: readonly NodeState[],
): Map<string, StoredNode> {
  const templates = new Templates(database);
  let lastId = database.value<number | null>("SELECT max(id) FROM nodes") ?? 0;
  const present = new Map<string, StoredNode>();
  const joined: unknown[] = [];
  const changed: unknown[] = [];
  for (const state of states) {
    const { node, proxies } = state;
    const namesake = known.get(node.name);
    const old = namesake?.node.createdAt === node.createdAt ? namesake : undefined;
    if (old && isUntouched(old, state)) {
      present.set(node.name, old);
      continue;
    }
    const id = old?.id ?? ++lastId;
    present.set(node.name, { id, node, proxies });
    if (!old) joined.push([id, node.name, node.createdAt]);
    for (const [part, { fieldsOf, likenessOf }] of PARTS.entries()) {
      const fields = fieldsOf(state);
      if (old && isDeepStrictEqual(fieldsOf(old), fields)) continue;
      changed.push([id, part, ...templates.pack(fields, likenessOf(state), node.name)]);
    }
  }
  const gone = [...known.values()].filter(({ id, node }) => present.get(node.name)?.id !== id).map(({ id }) => id);

  const run = (sql: string, rows: readonly unknown[]): void => {
    if (rows.length > 0) database.run(sql, { cluster, at, rows: JSON.stringify(rows) });
  };
  run("UPDATE nodes SET gone = :at WHERE id IN (SELECT value FROM json_each(:rows))", gone);
  run(
    `INSERT INTO nodes SELECT value ->> 0, :cluster, value ->> 1, value ->> 2, :at, ${NEVER} FROM json_each(:rows)`,
    joined,
  );
  run(
    "INSERT INTO states SELECT value ->> 0, value ->> 1, :at, value ->> 2, value -> 3 FROM json_each(:rows)",
    changed,
  );
  return present;
}

/** A live cluster keeps each record until it changes, so most nodes need no comparing of their fields. */
function isUntouched(old: NodeState, { node, proxies }: NodeState): boolean {
  return (
    old.node === node && old.proxies.length === proxies.length && proxies.every((pod) => old.proxies.includes(pod))
  );
}

interface StateRow {
  id: number;
  created: string | null;
  gone: number;
  part: number;
  at: number;
  template: number;
  own: string;
}

/** Every node that has had this name, oldest first. */
export function livesOf(database: Database, cluster: number, name: string): NodeLife[] {
  const rows = database.rows<StateRow>(
    `SELECT id, created, gone, part, at, template, own FROM nodes INDEXED BY nodes_by_name JOIN states ON node = id
     WHERE name = :name AND cluster = :cluster ORDER BY id, at`,
    { cluster, name },
  );
  const templates = new Templates(database);
  return [...groupBy(rows, ({ id }) => id).values()].map((life) => {
    const { created = null, gone = NEVER } = life[0] ?? {};
    const parts: Fields[] = [];
    const states = [...groupBy(life, ({ at }) => at)].flatMap(([at, written]) => {
      for (const { part, template, own } of written) parts[part] = templates.unpack(template, JSON.parse(own), name);
      // Where old rows have been removed, the parts that remain begin at different times.
      return PARTS.every((_, part) => parts[part]) ? { at, ...stateOf(name, created, parts) } : [];
    });
    return { states, gone: gone === NEVER ? null : gone };
  });
}
