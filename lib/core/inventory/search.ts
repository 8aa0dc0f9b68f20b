import type { Row } from "@/lib/core/assess/rows";
import { oncePer } from "@/lib/core/common/collections";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { asList, type Column, textsOf } from "./column";
import { columnOf, keysWith } from "./key-names";
import { tallyOf } from "./tally";

const SEARCHED: readonly Column[] = keysWith("search").map(columnOf);
const ANYWHERE = SEARCHED.filter(({ isShared, search }) => isShared && search === "anywhere");
const AT_START = SEARCHED.filter(({ isShared, search }) => isShared && search === "start");
const PER_NODE = SEARCHED.filter(({ isShared }) => !isShared);

/** "NotReady" and "not ready" are treated as one word, so that a search for "ready" does not find them. */
const NOT_READY = /\bnot[ -]?ready/g;

function textOf(columns: readonly Column[], row: Row): string {
  const texts = columns.flatMap((column) => [...textsOf(column, row), column.note?.(row) ?? ""]);
  return ` ${texts.join(" ")}`.toLowerCase().replace(NOT_READY, "notready");
}

const sharedTextsOf = oncePer((row: Row): [string, string] => [
  textOf(ANYWHERE, row),
  ` ${AT_START.flatMap(({ read }) => read(row)).join(" ")}`.toLowerCase(),
]);

/**
 * The rows in which every word occurs in some column. A cluster is matched by its label, since that is what is shown.
 */
export function searchRows(
  rows: readonly Row[],
  words: readonly string[],
  clusterLabels?: ReadonlyMap<string, string>,
): readonly Row[] {
  const wanted = words.join(" ").replace(NOT_READY, "notready").split(" ").filter(Boolean);
  return wanted.reduce((kept, word) => {
    const found = new Set(
      tallyOf(kept)
        .groupBy(({ cluster }) => cluster)
        .flatMap(([cluster, own]) => {
          const label = clusterLabels?.get(cluster) ?? shortName(cluster);
          return label.toLowerCase().includes(word) ? own.rows : own.rows.filter((row) => isInShared(row, word));
        })
        .map(({ profile }) => profile),
    );
    return kept.filter((row) => found.has(row.profile) || isInOwn(row, word));
  }, rows);
}

function isInShared(row: Row, word: string): boolean {
  const [anywhere, starts] = sharedTextsOf(row);
  const text = word === "ready" ? anywhere.replaceAll("notready", "") : anywhere;
  return text.includes(word) || starts.includes(` ${word}`);
}

function isInOwn(row: Row, word: string): boolean {
  for (const { read, text = read, search } of PER_NODE) {
    for (const each of asList(text(row))) {
      const at = each.toLowerCase().indexOf(word);
      if (search === "start" ? at === 0 : at >= 0) return true;
    }
  }
  return false;
}
