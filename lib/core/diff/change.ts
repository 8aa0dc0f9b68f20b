import { unique } from "@/lib/core/common/collections";
import { compareNatural } from "@/lib/core/versions/version";
import type { Change } from "./schema";

/** A change without its cluster. Fields that do not apply are left out. */
export type Difference = Pick<Change, "kind" | "name" | "change"> & Partial<Omit<Change, "cluster">>;

/** What one part of the comparison found, and what it could not look at. */
export interface Found {
  readonly differences: readonly Difference[];
  readonly notes: readonly string[];
}

export function notCompared(note: string): Found {
  return { differences: [], notes: [note] };
}

/** Every key of two maps in natural order, with what each map has for it. */
export function paired<Value>(
  before: ReadonlyMap<string, Value>,
  after: ReadonlyMap<string, Value>,
): [key: string, before: Value | undefined, after: Value | undefined][] {
  const keys = unique([...before.keys(), ...after.keys()]).sort(compareNatural);
  return keys.map((key) => [key, before.get(key), after.get(key)]);
}

/** Several versions as one value, which is the same whatever their order. */
export function joined(versions: Iterable<string>): string {
  return unique(versions).sort(compareNatural).join(", ");
}

/** The difference in one field. `from` or `to` is undefined if that side lacks the whole object. */
export function differenceOf(
  thing: Omit<Difference, "change">,
  field: string,
  from: string | undefined,
  to: string | undefined,
): Difference[] {
  if (from === to) return [];
  if (from === undefined) return [{ ...thing, change: "added", to }];
  if (to === undefined) return [{ ...thing, change: "removed", from }];
  return [{ ...thing, change: "changed", field, from, to }];
}
