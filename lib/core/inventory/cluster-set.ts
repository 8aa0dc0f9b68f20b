// A link names its clusters, but two hundred context names would exceed the 8 kB that proxies allow in a request line.
// So a long list is packed into one value: a marker, followed by a hash of each name.

import { groupBy } from "@/lib/core/common/collections";

const MARK = "~";
const ID_LENGTH = 7;
const MOST_PLAIN_CHARACTERS = 600;
const PACKED = new RegExp(`^${MARK}(?:[0-9a-z]{${ID_LENGTH}})+$`);

/** FNV-1a, in base 36. Links depend on it, so it must never change. */
function clusterId(name: string): string {
  let hash = 0x811c9dc5;
  for (let index = 0; index < name.length; index++) hash = Math.imul(hash ^ name.charCodeAt(index), 0x01000193);
  return (hash >>> 0).toString(36).padStart(ID_LENGTH, "0");
}

/** The values of a link's `cluster` parameter. */
export function packClusters(names: readonly string[]): readonly string[] {
  const plain = new URLSearchParams(names.map((name) => ["cluster", name])).toString();
  return names.length < 2 || plain.length <= MOST_PLAIN_CHARACTERS ? names : [MARK + names.map(clusterId).join("")];
}

export function isPacked(value: string): boolean {
  return PACKED.test(value);
}

/** Unpacks the values into names. An id that matches no known name stays packed, and so selects no cluster. */
export function unpackClusters(values: readonly string[], known: readonly string[]): readonly string[] {
  if (!values.some(isPacked)) return values;
  const byId = groupBy(known, clusterId);
  return values.flatMap((value) => {
    if (!isPacked(value) || known.includes(value)) return value;
    const ids = value.slice(MARK.length).match(new RegExp(`.{${ID_LENGTH}}`, "g")) ?? [];
    return ids.flatMap((id) => byId.get(id) ?? MARK + id);
  });
}
