import type { Row } from "@/lib/core/assess/rows";
import { asList, type Column, orderOf, textsOf } from "@/lib/core/inventory/column";
import type { FixedKey } from "@/lib/core/inventory/key-names";
import { type Tally, tallyFor } from "@/lib/core/inventory/tally";
import { commonestVersion } from "@/lib/core/model/components";

/** One column of one line of the table. */
export interface Cell {
  value: string;
  text: string;
  note?: string;
  aside?: string;
  /** What else the node, or the group, has in this column. */
  others?: string[];
  /** It differs from most of its group. */
  odd?: boolean;
}

export type Cells = Partial<Record<FixedKey, Cell>>;

export function cellOf(column: Column, row: Row): Cell {
  const [value = ""] = asList(column.read(row));
  const [text = "", ...others] = textsOf(column, row);
  return {
    value,
    text,
    note: column.note?.(row) || undefined,
    aside: column.aside?.(row) || undefined,
    others: others.length > 0 ? others : undefined,
  };
}

/** The value that stands for a group, which is its worst or else its commonest, and the nodes that have it. */
export function groupValueOf(column: Column, rows: readonly Row[]): [value: string, nodes: Tally] {
  const { worstFirst } = column;
  const all = tallyFor(column, rows);
  // A virtual node is not judged, so it is no group's worst unless all are virtual.
  const real = worstFirst && all.where(({ traits }) => !traits.virtual);
  const byValue = (real?.total ? real : all).byValue(column);
  const value = worstFirst
    ? worstFirst.find((each) => byValue.has(each))
    : commonestVersion(new Map([...byValue].map(([each, { total }]) => [each, total])), orderOf(column));
  return [value ?? "", byValue.get(value ?? "") ?? all];
}

export function groupCellOf(column: Column, rows: readonly Row[]): Cell {
  const all = tallyFor(column, rows);
  const [value, nodes] = groupValueOf(column, rows);
  const [sample] = nodes.rows;
  const [text = ""] = sample ? textsOf(column, sample) : [];
  const others = new Set<string>();
  for (const row of all.rows) for (const each of textsOf(column, row)) others.add(each);
  others.delete(text);
  if (column.worstFirst) others.delete("");
  const note = (column.worstFirst ? all : nodes).noteOf(column);
  const aside = (sample && others.size === 0 && column.aside?.(sample)) || undefined;
  return { value, text, note, aside, others: others.size > 0 ? [...others] : undefined };
}
