import { knownAdvisoryId } from "@/lib/core/addons/node-advisories";
import type { Row } from "@/lib/core/assess/rows";
import { append, unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import type { Condition } from "@/lib/core/conditions/condition";
import { parseSearch } from "@/lib/core/conditions/search";
import { matchesSelector, type Selector } from "@/lib/core/model/selector";
import { asList, type Column, orderOf, rankingOf } from "./column";
import { columnOf, type Key } from "./key-names";
import { declaredAdvisoriesOf, exposedToAny, rowsMeeting, type Selection, unknownAdvisory } from "./matching";
import { searchRows } from "./search";

export interface Criterion {
  /** A row must match every key, and any of that key's values. "" stands for none. */
  readonly filters: ReadonlyMap<Key, readonly string[]>;
  /** Words, and any conditions among them. */
  readonly search: string;
  readonly selector: Selector;
  readonly where?: Condition;
  /** Selects the nodes that lack the data for a condition, instead of those that meet the conditions. */
  readonly uncompared?: boolean;
  /** Each cluster's displayed name, which a search matches. The default is its short name. */
  readonly clusterLabels?: ReadonlyMap<string, string>;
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
  const { read } = columnOf(key);
  const wanted = new Set(values);
  return (row) => {
    const value = read(row);
    return typeof value === "string" ? wanted.has(value) : asList(value).some((each) => wanted.has(each));
  };
}

export function select(rows: readonly Row[], criterion: Criterion): Selection {
  const { filters, search, selector, where, uncompared, clusterLabels } = criterion;
  for (const [key, values] of filters) refuseComparisons(rows, key, values);
  const { words, conditions } = parseSearch(search);
  const declared = declaredAdvisoriesOf(rows);
  const isAdvisory = (word: string): boolean => knownAdvisoryId(word, declared) !== null;
  // An advisory filter is evaluated as a condition, so that the nodes that cannot be compared with it are counted.
  const ids = filters.get("advisory") ?? [];
  const unknown = ids.find((id) => id !== "" && !isAdvisory(id));
  if (unknown !== undefined && rows.length > 0) throw unknownAdvisory(unknown);
  const asksExposure = ids.length > 0 && !ids.includes("");

  const tests = [...filters].flatMap(([key, values]) =>
    key === "advisory" && asksExposure ? [] : filterTest(key, values),
  );
  if (selector.length > 0) tests.push(({ node }) => matchesSelector(selector, node.labels));
  const filtered = tests.reduce((kept, test) => kept.filter(test), rows);
  const plain = words.filter((word) => !isAdvisory(word));
  const candidates = searchRows(filtered, plain, clusterLabels);
  const all = [
    ...(where ? [where] : []),
    ...conditions,
    ...(asksExposure ? [exposedToAny(ids)] : []),
    ...words.filter(isAdvisory).map((id) => exposedToAny([id])),
  ];
  const selection = rowsMeeting(candidates, all, uncompared ? null : true);
  const isEmptiedByWords = candidates.length === 0 && filtered.length > 0;
  return isEmptiedByWords ? { ...selection, caveats: [...selection.caveats, wordsHint(plain)] } : selection;
}

function wordsHint(words: readonly string[]): string {
  const text = `${words.length > 1 ? "every word of" : "the text"} "${words.join(" ")}"`;
  return `No node has ${text}. A search finds plain text, or compares as in kubelet<1.33.`;
}

export function filterRows(rows: readonly Row[], criterion: Criterion): readonly Row[] {
  return select(rows, criterion).matching;
}

/**
 * Refuses a comparison written as a filter, such as "runtime=<1.7.29", which would silently match nothing. It is
 * allowed if a node really reports that text.
 */
function refuseComparisons(rows: readonly Row[], key: Key, values: readonly string[]): void {
  const attempt = values.find((value) => /^[<>]/.test(value) && !rows.some(filterTest(key, [value])));
  if (attempt !== undefined) throw comparisonInFilter(`${key}=${attempt}`);
}

export function comparisonInFilter(filter: string): Problem {
  return new Problem(
    "bad-parameter",
    `"${filter}" looks like a comparison, but a filter matches exact text.`,
    "Compare versions with --where, or where= in a URL, as in containerd<1.7.29.",
  );
}

/** The groups, sorted by value. A row with several values is in each of their groups. `only` limits the groups. */
export function groupRows(rows: readonly Row[], key: Key, only?: readonly string[]): [value: string, rows: Row[]][] {
  return groupByColumn(rows, columnOf(key), only);
}

function groupByColumn(rows: readonly Row[], column: Column, only?: readonly string[]): [value: string, rows: Row[]][] {
  const { read } = column;
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const value = read(row);
    if (typeof value === "string") append(groups, value, row);
    else for (const each of asList(value)) append(groups, each, row);
  }
  const order = orderOf(column);
  const wanted = new Set(only ?? groups.keys());
  return [...groups].filter(([value]) => wanted.has(value)).sort(([a], [b]) => order(a, b));
}

/**
 * A stable sort, with rows that have no value last in both directions. It sorts groups, to compare each value only
 * once.
 */
export function sortRows(rows: readonly Row[], sort: Sort | null): readonly Row[] {
  if (!sort) return rows;
  const groups = groupByColumn(rows, rankingOf(columnOf(sort.key)));
  const valued = groups.filter(([value]) => value !== "");
  if (sort.descending) valued.reverse();
  const sorted: Row[] = [];
  for (const [, members] of [...valued, ...groups.filter(([value]) => value === "")])
    for (const row of members) sorted.push(row);
  return sorted.length > rows.length ? unique(sorted) : sorted;
}
