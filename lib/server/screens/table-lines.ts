import type { Profile, Row } from "@/lib/core/assess/rows";
import { oncePer } from "@/lib/core/common/collections";
import type { CommonFinding } from "@/lib/core/inventory/common-findings";
import type { Count } from "@/lib/core/inventory/count";
import { columnOf, type FixedKey, keysWith } from "@/lib/core/inventory/key-names";
import { tallyFor } from "@/lib/core/inventory/tally";
import { type Cells, cellOf, groupCellOf, majorityValueOf, tableColumnOf } from "./cells";
import type { Group } from "./groups";
import { labelOf } from "./labels";

export interface GroupLine extends Count {
  type: "group";
  id: string;
  value: string;
  label: string;
  /** Set when groups with the same name in different clusters are listed separately. */
  cluster: string | null;
  open: boolean;
  cells: Cells;
}

interface NodeLine {
  type: "node";
  name: string;
  /** The key in `profiles` of the cells that this node shares with alike ones. */
  profile: number;
}

/** The cells that alike nodes of one group share. */
export interface ProfileCells {
  group: string | null;
  cluster: string;
  cells: Cells;
}

export interface Lines {
  lines: (GroupLine | NodeLine)[];
  /**
   * Keyed by the position of the first line that uses each, so that a change to one node does not change the keys of
   * others.
   */
  profiles: Record<number, ProfileCells>;
}

/** The lines from `offset` on of a table of group headers, each followed by its nodes if it is open. */
export function groupedLines(
  groups: readonly Group[],
  common: readonly CommonFinding[],
  isOpen: (id: string) => boolean,
  offset: number,
  limit: number,
): Lines & { lineCount: number } {
  const table: Lines = { lines: [], profiles: {} };
  const { lines } = table;
  let lineCount = 0;
  for (const group of groups) {
    const open = isOpen(group.id);
    const start = lineCount;
    lineCount += 1 + (open ? group.rows.length : 0);
    if (lineCount <= offset || lines.length >= limit) continue;
    if (start >= offset) lines.push({ ...groupLinesFor(common)(group), open });
    const first = Math.max(0, offset - start - 1);
    if (open) addNodes(table, group.rows.slice(first, first + limit - lines.length), group, common);
  }
  return { ...table, lineCount };
}

export function ungroupedLines(rows: readonly Row[], common: readonly CommonFinding[]): Lines {
  const table: Lines = { lines: [], profiles: {} };
  addNodes(table, rows, null, common);
  return table;
}

const TABLE_KEYS: readonly FixedKey[] = keysWith("table");
/** Alike nodes can share their cells only while no column of the table tells them apart. */
const CELLS_ARE_SHARED: boolean = TABLE_KEYS.every((key) => columnOf(key).isShared);

function addNodes(
  { lines, profiles }: Lines,
  rows: readonly Row[],
  group: Group | null,
  common: readonly CommonFinding[],
): void {
  const keys = new Map<Profile, number>();
  for (const row of rows) {
    const key = keys.get(row.profile) ?? lines.length;
    if (CELLS_ARE_SHARED) keys.set(row.profile, key);
    profiles[key] ??= { group: group?.id ?? null, cluster: row.cluster, cells: cellsOf(row, group, common) };
    lines.push({ type: "node", name: row.node.name, profile: key });
  }
}

/** A header sums up a whole group, however little of it is in view. */
function groupLine(
  { id, key: groupKey, value, cluster, filters, rows }: Group,
  common: readonly CommonFinding[],
): Omit<GroupLine, "open"> {
  const summed = TABLE_KEYS.filter((key) => columnOf(key).table === "shown");
  const cells = Object.fromEntries(summed.map((key) => [key, groupCellOf(tableColumnOf(key, common), rows)]));
  const label = labelOf(groupKey, value, tallyFor(columnOf(groupKey), rows));
  return { type: "group", id, value, label, cluster, count: rows.length, filters, cells };
}

const groupLinesFor = oncePer((common: readonly CommonFinding[]) =>
  oncePer((group: Group) => groupLine(group, common)),
);

const MARKED_KEYS: readonly FixedKey[] = TABLE_KEYS.filter(
  (key) => columnOf(key).look === "version" && columnOf(key).table === "shown",
);

/** The version that most of a group's nodes have, in each column where most agree. */
const usualVersionsOf = oncePer(
  ({ rows }: Group) => new Map(MARKED_KEYS.map((key) => [key, majorityValueOf(columnOf(key), rows)])),
);

function cellsOf(row: Row, group: Group | null, common: readonly CommonFinding[]): Cells {
  return Object.fromEntries(
    TABLE_KEYS.map((key) => {
      const cell = cellOf(tableColumnOf(key, common), row);
      const usual = group ? usualVersionsOf(group).get(key) : undefined;
      if (usual !== undefined && cell.value !== usual) cell.odd = true;
      return [key, cell];
    }),
  );
}
