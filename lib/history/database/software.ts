// Reads only the versions that nodes ran. A year can hold 250,000 nodes but few distinct states, so each is built once.
import type { SoftwareHistory } from "@/lib/core/history/exposure/episodes";
import type { Software } from "@/lib/core/history/exposure/terms";
import type { NodeState } from "@/lib/core/history/timeline";
import type { ClusterTables } from "./database";
import { stateOf } from "./node-parts";
import { inBatches } from "./nodes";
import { NEVER } from "./schema";
import { type Fields, Templates } from "./templates";

// Positions in PARTS. The labels and the annotations come before them.
const NODE_INFO = 2;
const STATUS = 3;
const NO_STATUS: Fields = { condition: "Ready", cordoned: false, cordonedAt: null, taints: [], proxies: [] };

interface SoftwareQuery {
  /** Also read the nodes that left after this time, if they ever had a nodeInfo that `matters`. Null reads none. */
  readonly leftAfter: number | null;
  /** Whether an advisory could affect this node, of which only the nodeInfo is filled in. */
  matters(state: NodeState): boolean;
  softwareOf(state: NodeState): Software;
  /** Whether to read the status part, which holds the kube-proxy pods. It has the most rows, so it is optional. */
  readonly withKubeProxy: boolean;
}

/** `own` is left as JSON text, so that equal rows can be found by comparing strings. */
type Write = [at: number, part: number, template: number, own: string];
type NodeRow = [name: string, created: string | null, gone: number, writes: Write[]];

export function softwareHistories(tables: ClusterTables, query: SoftwareQuery): Promise<SoftwareHistory[]> {
  const { softwareOf, withKubeProxy } = query;
  const templates = new Templates(tables);
  const known = new Map<string, Software>();

  const softwareIn = (parts: readonly Write[], name: string): Software => {
    let key = "";
    for (const [, , template, own] of parts) key += template + own;
    let software = known.get(key);
    if (!software) {
      const fields = parts.map(([, , template, own]) => templates.unpack(template, JSON.parse(own), name));
      software = softwareOf(stateOf(name, null, [...fields, NO_STATUS]));
      known.set(key, software);
    }
    return software;
  };

  const historyOf = ([name, createdAt, gone, writes]: NodeRow): SoftwareHistory => {
    const states: { at: number; software: Software }[] = [];
    const parts: Write[] = [];
    for (const [index, write] of writes.sort(([a], [b]) => a - b).entries()) {
      const [at, part] = write;
      parts[part] = write;
      if (writes[index + 1]?.[0] === at) continue;
      const before = states.at(-1)?.software;
      let software = softwareIn(parts, name);
      // A kube-proxy pod is absent for a moment whenever it is replaced, which must not seem to end an exposure.
      if (withKubeProxy && before && software.kubeProxy.source === "none") {
        software = { traits: software.traits, kubeProxy: before.kubeProxy };
      }
      if (software !== before) states.push({ at, software });
    }
    return { name, createdAt, states, gone: gone === NEVER ? null : gone };
  };

  // The overrides of a nodeInfo and of a status are not loaded, since they hold only the machine's ids and times.
  const sql = `SELECT json_group_array(json_array(name, created, gone, json((
    SELECT json_group_array(json_array(at, part, template, iif(part >= ${NODE_INFO} AND template > 0, '[]', own)))
    FROM states WHERE node = nodes.id AND part <= ${withKubeProxy ? STATUS : NODE_INFO}
  )))) FROM nodes WHERE id IN (SELECT value FROM json_each(:ids))`;
  const ids = tables.read(() => nodeIdsThatMatter(tables, query));
  return inBatches(ids, (batch) =>
    tables.read(() => tables.json<NodeRow[]>(sql, { ids: JSON.stringify(batch) }).map(historyOf)),
  );
}

function nodeIdsThatMatter(tables: ClusterTables, { leftAfter, matters }: SoftwareQuery): number[] {
  // Nodes share a template of their nodeInfo only if they run the same versions.
  const sql = "SELECT id, fields FROM templates WHERE fields ->> 'kubeletVersion' IS NOT NULL";
  const harmless = (leftAfter === null ? [] : tables.rows<{ id: number; fields: string }>(sql))
    .filter(({ fields }) => !matters(stateOf("", null, [{}, {}, JSON.parse(fields), NO_STATUS])))
    .map(({ id }) => id);
  const ids = tables.json<number[]>(
    `SELECT json_group_array(id) FROM nodes
     WHERE cluster = :cluster AND gone > :leftAfter AND (gone = ${NEVER} OR EXISTS (
       SELECT 1 FROM states WHERE node = nodes.id AND part = ${NODE_INFO}
       AND template NOT IN (SELECT value FROM json_each(:harmless))
     ))`,
    { leftAfter: leftAfter ?? NEVER - 1, harmless: JSON.stringify(harmless) },
  );
  return ids.sort((a, b) => a - b);
}
