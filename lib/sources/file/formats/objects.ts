import * as z from "zod";
import type { Problem } from "@/lib/core/common/problem";
import { some, timestamp } from "@/lib/core/evidence/fields";
import { groupOf, isResourceKind, type ResourceKind, recordOf } from "@/lib/core/evidence/kind";
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { type ItemOf, KIND_NAMES, KINDS, type KindName } from "@/lib/core/evidence/registry";
import type { ReportedNode } from "@/lib/core/model/node";
import type { Contents } from "../contents";
import { malformed, type Place, quoted } from "../refusals";

export type Fields = Record<string, unknown>;

/** The evidence kinds that an object belongs to. The API group must match: Longhorn and Calico have a Node too. */
export function kindsOfObject(objectKind: string, apiVersion: unknown): [KindName, ResourceKind][] {
  const inGroup = (kind: ResourceKind): boolean =>
    typeof apiVersion !== "string" || kind.apiVersions.some((known) => groupOf(known) === groupOf(apiVersion));
  return KIND_NAMES.flatMap((name): [KindName, ResourceKind][] => {
    const kind = KINDS[name];
    if (!isResourceKind(kind) || !inGroup(kind)) return [];
    return (kind.category ? typeof apiVersion === "string" : kind.kind === objectKind) ? [[name, kind]] : [];
  });
}

/** The timestamps in an object. A file was written no earlier than the newest of them. */
const TIMES = some({
  metadata: some({ creationTimestamp: timestamp }),
  status: some({ conditions: z.array(some({ lastHeartbeatTime: timestamp, lastTransitionTime: timestamp })) }),
});

export function keepObject(
  kinds: readonly [KindName, ResourceKind][],
  object: unknown,
  place: Place,
  contents: Contents,
): void {
  for (const [name, kind] of kinds) {
    if (name === "nodes") {
      contents.addNode({ node: nodeInFile(object, place), form: "object" }, place);
    } else {
      const { key, item } = recordInFile(kind, object, place);
      if (item !== null) contents.itemsOf(name).set(key, item as ItemOf<typeof name>);
    }
  }
  const { metadata, status } = TIMES.safeParse(object).data ?? {};
  contents.noteTimestamp(metadata?.creationTimestamp);
  for (const condition of status?.conditions ?? []) {
    contents.noteTimestamp(condition.lastHeartbeatTime);
    contents.noteTimestamp(condition.lastTransitionTime);
  }
}

export function nodeInFile(object: unknown, place: Place): ReportedNode {
  // `item` is null only for an object of no interest, and every node is of interest.
  return recordInFile(NODES, object, place).item as ReportedNode;
}

function recordInFile<Item>(
  kind: ResourceKind<Item>,
  object: unknown,
  place: Place,
): { key: string; item: Item | null } {
  // Without the copy, each string would be a slice that keeps the file's whole text in memory, secrets included.
  const record = recordOf(kind, object, structuredClone);
  if ("badField" in record) throw badField(kind.kind, record.badField, place);
  return record;
}

export function badField(what: string, field: string, place: Place): Problem {
  return malformed(place, `in the ${what} that starts here, ${quoted(field)} is missing or of the wrong type.`);
}
