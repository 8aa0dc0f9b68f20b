// Reads nodes as they were: all of them at one time, or some of them through a period.
import { setImmediate as nextTurn } from "node:timers/promises";
import type { Period } from "@/lib/core/history/coverage";
import type { NodeLife, NodeState } from "@/lib/core/history/timeline";
import type { ClusterTables } from "./database";
import { PARTS, stateOf } from "./node-parts";
import { NEVER } from "./schema";
import { type Fields, type Overrides, Templates } from "./templates";

export const ALL_TIME: Period = { since: 0, until: NEVER - 1 };
/** A file from schema version 1 can hold a million rows of one node, so only this many of each part are read. */
const MOST_ROWS = 200;
const NODES_AT_ONCE = 2000;

export interface StoredNode extends NodeState {
  readonly id: number;
}

export interface StoredLife extends NodeLife {
  readonly name: string;
  /** False if some part had more changes than were read. It is then taken as unchanged before the oldest one read. */
  readonly isWhole: boolean;
}

type NodeRow = [id: number, name: string, created: string | null, ...parts: [template: number, own: Overrides][]];

const PARTS_AT = PARTS.map(
  (_, part) => `(
    SELECT '[' || template || ',' || own || ']' FROM states
    WHERE node = nodes.id AND part = ${part} AND at <= :at ORDER BY at DESC LIMIT 1
  )`,
).join(" || ',' || ");

/** The cluster's nodes as they were at that time. Call it within a read or a write. */
export function nodesAt(tables: ClusterTables, at: number): StoredNode[] {
  const row = `'[' || id || ',' || json_quote(name) || ',' || json_quote(created) || ',' || ${PARTS_AT} || ']'`;
  const rows = tables.json<NodeRow[] | null>(
    `SELECT '[' || group_concat(${row}) || ']' FROM nodes WHERE cluster = :cluster AND gone > :at AND joined <= :at`,
    { at },
  );
  const templates = new Templates(tables);
  return (rows ?? []).map(([id, name, created, ...packed]) => {
    const parts = packed.map(([template, own]) => templates.unpack(template, own, name));
    const { node, proxies } = stateOf(name, created, parts);
    return { id, node, proxies };
  });
}

/** The nodes that have not left, with their UIDs. */
export function presentNodes(tables: ClusterTables): StoredNode[] {
  const uids = tables.json<Record<number, string | undefined>>(
    `SELECT json_group_object(id, uid) FROM nodes JOIN node_uids ON node = id WHERE cluster = :cluster AND gone = ${NEVER}`,
  );
  return nodesAt(tables, NEVER - 1).map((each) => ({ ...each, node: { ...each.node, uid: uids[each.id] } }));
}

/** The nodes that were there at some time of a period, oldest first: all of them, or those of some names. */
export function nodeIdsIn(tables: ClusterTables, period: Period, names?: readonly string[]): number[] {
  const named = names ? "INDEXED BY nodes_by_name WHERE name IN (SELECT value FROM json_each(:names)) AND" : "WHERE";
  return tables.json(
    `SELECT json_group_array(id ORDER BY id) FROM nodes ${named} cluster = :cluster AND gone > :since AND joined <= :until`,
    { ...period, names: JSON.stringify(names ?? []) },
  );
}

/** Reads many nodes a batch at a time, and lets requests in between. */
export async function inBatches<Item>(ids: readonly number[], read: (ids: number[]) => Item[]): Promise<Item[]> {
  const batches: Item[][] = [];
  for (let first = 0; first < ids.length; first += NODES_AT_ONCE) {
    batches.push(read(ids.slice(first, first + NODES_AT_ONCE)));
    await nextTurn();
  }
  return batches.flat();
}

type PartRow = [at: number, template: number, own: Overrides];
type LifeRow = [name: string, created: string | null, joined: number, gone: number, ...parts: PartRow[][]];

const PARTS_IN_PERIOD = PARTS.map((_, part) => {
  const ofPart = `FROM states WHERE node = nodes.id AND part = ${part}`;
  return `json((SELECT json_group_array(json_array(at, template, json(own))) FROM (
    SELECT at, template, own ${ofPart} AND at <= :until AND at >= coalesce((SELECT max(at) ${ofPart} AND at <= :since), 0)
    ORDER BY at DESC LIMIT ${MOST_ROWS}
  )))`;
}).join(", ");

/** These nodes' states in a period, from its start or from when they joined. Call it within a read. */
export function livesIn(tables: ClusterTables, ids: readonly number[], { since, until }: Period): StoredLife[] {
  const rows = tables.json<LifeRow[]>(
    `SELECT json_group_array(json_array(name, created, joined, gone, ${PARTS_IN_PERIOD}))
     FROM nodes WHERE id IN (SELECT value FROM json_each(:ids))`,
    { ids: JSON.stringify(ids), since, until },
  );
  const templates = new Templates(tables);
  return rows.map(([name, created, joined, gone, ...rowsByPart]) => {
    const start = Math.max(joined, since);
    const writes = rowsByPart.flatMap((rows, part) =>
      rows
        .sort(([a], [b]) => a - b)
        .map(([at, template, own], index) => ({ at: index === 0 ? start : at, part, template, own })),
    );
    writes.sort((a, b) => a.at - b.at);
    const parts: Fields[] = [];
    const states = writes.flatMap(({ at, part, template, own }, index) => {
      parts[part] = templates.unpack(template, own, name);
      return writes[index + 1]?.at === at ? [] : { at, ...stateOf(name, created, parts) };
    });
    const isWhole = rowsByPart.every(({ length }) => length < MOST_ROWS);
    return { name, states, gone: gone > until ? null : gone, isWhole };
  });
}
