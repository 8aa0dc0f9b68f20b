import type { Row } from "@/lib/assess/assessment";
import { append, unique } from "@/lib/common/collections";
import { matchesSelector, type Selector } from "@/lib/model/selector";
import type { Key } from "./key-names";
import { orderOf, readerOf, rulesOf, VERSION_READERS, valuesOf } from "./keys";

export interface Criterion {
  /** A row must match every key, and any of that key's values. "" stands for none. */
  readonly filters: ReadonlyMap<Key, readonly string[]>;
  readonly search: string;
  readonly selector: Selector;
}

export interface Sort {
  readonly key: Key;
  readonly descending: boolean;
}

export interface Query extends Criterion {
  readonly groupBy: Key | null;
  readonly sort: Sort | null;
}

export type RowTest = (row: Row) => boolean;

export function filterTest(key: Key, values: readonly string[]): RowTest {
  const read = readerOf(key);
  const wanted = new Set(values);
  return (row) => {
    const value = read(row);
    return typeof value === "string" ? wanted.has(value) : value.some((each) => wanted.has(each));
  };
}

const SEARCHED: readonly ((row: Row) => string | null)[] = [
  ({ node }) => node.name,
  ...Object.values(VERSION_READERS),
  ({ node }) => node.pool,
  ({ node }) => node.zone,
  ({ node }) => node.instanceType,
  ({ node }) => node.arch,
  ({ node }) => node.status,
  ({ node }) => node.roles.join(" "),
  (row) => row.cluster,
  (row) => row.skew,
  (row) => row.worst && rulesOf(row, false).join(" "),
];

/** Every word must occur in one of the row's columns, in any case. */
function searchTests(search: string): RowTest[] {
  const words = search.split(/\s+/).filter(Boolean);
  return words.map((word) => {
    const pattern = new RegExp(word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "i");
    return (row) => SEARCHED.some((read) => pattern.test(read(row) ?? ""));
  });
}

export function filterRows(rows: readonly Row[], { filters, search, selector }: Criterion): readonly Row[] {
  const tests = [...filters].map(([key, values]) => filterTest(key, values));
  if (selector.length > 0) tests.push(({ node }) => matchesSelector(selector, node.labels));
  tests.push(...searchTests(search));
  return tests.reduce((kept, test) => kept.filter(test), rows);
}

/** In key order. A row with several roles or findings is in the group of each. */
export function groupRows(rows: readonly Row[], key: Key): [value: string, rows: Row[]][] {
  const read = readerOf(key);
  const groups = new Map<string, Row[]>();
  for (const row of rows) for (const value of valuesOf(read, row)) append(groups, value, row);
  const order = orderOf(key);
  return [...groups].sort(([a], [b]) => order(a, b));
}

/** Stable, and rows without a value stay last either way. Sorting groups compares each distinct value once. */
export function sortRows(rows: readonly Row[], sort: Sort | null): readonly Row[] {
  if (!sort) return rows;
  const groups = groupRows(rows, sort.key);
  const valued = groups.filter(([value]) => value !== "");
  if (sort.descending) valued.reverse();
  return unique([...valued, ...groups.filter(([value]) => value === "")].flatMap(([, members]) => members));
}
