import type { Row } from "@/lib/core/assess/rows";
import { orderOf } from "@/lib/core/inventory/column";
import type { Count } from "@/lib/core/inventory/count";
import { columnOf, type Key } from "@/lib/core/inventory/key-names";
import type { Criterion } from "@/lib/core/inventory/query";
import { tallyFor } from "@/lib/core/inventory/tally";
import { labelOf } from "./labels";

export interface FacetValue extends Count {
  value: string;
  label: string;
}

export interface Facet {
  /** The commonest, in the column's order. */
  values: FacetValue[];
  /** How many rarer values there are. A search reaches them. */
  unlisted: number;
}

const MOST_VALUES = 300;

/** A facet is counted under all the filters except its own, so that its other values can still be chosen. */
export function without(criterion: Criterion, ...keys: Key[]): Criterion {
  return { ...criterion, filters: new Map([...criterion.filters].filter(([key]) => !keys.includes(key))) };
}

/** Every value that the rows have: the chosen ones first, then the commonest. */
export function valuesOf(rows: readonly Row[], key: Key, chosen: readonly string[] = []): FacetValue[] {
  const column = columnOf(key);
  const order = orderOf(column);
  const first = new Set(chosen);
  return [...tallyFor(column, rows).byValue(column)]
    .map(([value, own]) => ({ value, label: labelOf(key, value, own), count: own.total, filters: { [key]: value } }))
    .sort(
      (a, b) => Number(first.has(b.value)) - Number(first.has(a.value)) || b.count - a.count || order(a.value, b.value),
    );
}

export function facetOf(rows: readonly Row[], key: Key, chosen: readonly string[] = [], find: string = ""): Facet {
  const order = orderOf(columnOf(key));
  const wanted = find.trim().toLowerCase();
  const found = valuesOf(rows, key, chosen).filter(({ label }) => label.toLowerCase().includes(wanted));
  const values = found.slice(0, MOST_VALUES).sort((a, b) => order(a.value, b.value));
  return { values, unlisted: found.length - values.length };
}
