import type { Profile, Row } from "@/lib/core/assess/rows";
import { compareNatural } from "@/lib/core/versions/version";

/** A column's value for one node: "" if the node has none, and a list if it can have several, as with roles. */
export type Value = string | readonly string[];

/** One thing that the inventory knows of every node. Every column can be filtered, counted, sorted and grouped by. */
export interface Column<Of = Row> {
  readonly title: string;
  /** The value, as used by filters, group names and the CSV. */
  readonly read: (of: Of) => Value;
  /** The text that is shown instead of the value. A table shows the first of a list, and counts the rest. */
  readonly text?: (of: Of) => Value;
  /** A remark that goes wherever the value is shown, such as "unverified". */
  readonly note?: (of: Of) => string;
  /** A second line in the page's table. Unlike a note, it says nothing about the value's meaning. */
  readonly aside?: (of: Of) => string;
  /** The text for a node without a value. The default is "(none)". */
  readonly none?: string;
  /** Every value that the column can have, in ascending order. A filter on any other value is refused. */
  readonly values?: readonly string[];
  /** Compares two values. The default is natural order, in which 9 comes before 10. */
  readonly order?: (a: string, b: string) => number;
  /** The key to sort rows by. The default is the value. */
  readonly rank?: (of: Of) => string;
  /**
   * A group's row shows the first of these values that any of its nodes has. Without this list it shows the commonest
   * value.
   */
  readonly worstFirst?: readonly string[];
  /**
   * Where a searched word may match: anywhere in the text, or only at the start of a value, for ids that would
   * otherwise match by accident.
   */
  readonly search?: "anywhere" | "start";
  /** The page's Filter menu lists its values. */
  readonly facet?: boolean;
  /** Whether the page's table shows the column by default, or only offers it. */
  readonly table?: "shown" | "offered";
  /** How the page draws the value. The default is plain text. */
  readonly look?: "version" | "skew" | "findings";
  /** The column's heading in the terminal's table. */
  readonly terminal?: string;
  /** The column's heading in the CSV. */
  readonly csv?: string;
  /** Set by `shared`. */
  readonly isShared?: boolean;
}

/**
 * Marks a column that reads only the `Profile`, so it is counted, searched and sent once for all nodes that share one.
 */
export function shared(column: Column<Profile>): Column {
  return { ...column, isShared: true };
}

/** The value as a list. No value gives [""], so that the node still falls into a group. */
export function asList(value: Value): readonly string[] {
  if (typeof value === "string") return [value];
  return value.length > 0 ? value : [""];
}

export function textsOf({ read, text = read }: Column, row: Row): readonly string[] {
  return asList(text(row));
}

/** The column whose values decide the order when rows are sorted by this one. */
export function rankingOf(column: Column): Column {
  return column.rank ? { ...column, read: column.rank } : column;
}

/** Ascending, with numbers by value and "none" last. */
export function orderOf({ values, order = compareNatural }: Column): (a: string, b: string) => number {
  const bare = (value: string): string => value.replace(/^v(?=\d)/, "");
  return (a, b) => {
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    return values ? values.indexOf(a) - values.indexOf(b) : order(bare(a), bare(b));
  };
}
