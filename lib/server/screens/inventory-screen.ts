import type { Assessment } from "@/lib/core/assess/assessment";
import type { Row } from "@/lib/core/assess/rows";
import { rowsOf } from "@/lib/core/inventory/inventory";
import { type Criterion, type Query, select, sortRows } from "@/lib/core/inventory/query";
import { idOf } from "@/lib/runtime/identity";
import { resultNow } from "@/lib/runtime/results";
import { type Group, groupsOf } from "./groups";
import { type InventorySummary, summaryOf } from "./inventory-summary";
import { groupedLines, type Lines, ungroupedLines } from "./table-lines";

/** The part of the table that a viewer is looking at. */
export interface TableWindow {
  readonly offset: number;
  readonly limit: number;
  readonly expand?: "all" | "none";
  /** Groups opened and closed one by one. */
  readonly open: readonly string[];
  readonly closed: readonly string[];
}

/** The figures, the pictures and the rows come in one answer, so they cannot disagree. */
export interface InventoryScreen extends Lines {
  summary: InventorySummary;
  offset: number;
  lineCount: number;
  /** Whether a group that the viewer has not touched is open. */
  expanded: boolean;
}

/** This many nodes fit on a screen or two, so their groups start open. */
const FEW_NODES = 50;

interface Shared {
  readonly matching: readonly Row[];
  readonly summary: InventorySummary;
  /** By the key and the sort order that they were asked with. */
  readonly groups: Map<string, readonly Group[]>;
}

/**
 * A selection holds only references to rows, so this many rows take about as much memory as one node of a readiness
 * report.
 */
const ROWS_PER_NODE = 16;

const EVERYTHING: Criterion = { filters: new Map(), search: "", selector: [] };

function isNarrowing({ filters, search, selector, where }: Criterion): boolean {
  return filters.size > 0 || search !== "" || selector.length > 0 || where !== undefined;
}

/** Viewers with the same filters, and one viewer who scrolls or regroups, share the work until a cluster changes. */
function selectionOf(assessments: readonly Assessment[], criterion: Criterion): Shared {
  const { filters, search, selector, where, uncompared = false } = criterion;
  const subject = {
    key: ["selection", assessments.map(({ name }) => name), [...filters], search, selector, where, uncompared],
    owner: assessments[0]?.cluster ?? EVERYTHING,
    size: assessments.reduce((sum, { rows }) => sum + rows.length, 0) / ROWS_PER_NODE,
  };
  return resultNow(subject, assessments.map(({ cluster }) => cluster && idOf(cluster)).join(), () => {
    const all = isNarrowing(criterion) ? selectionOf(assessments, EVERYTHING).matching : rowsOf(assessments);
    const selected = select(all, criterion);
    return {
      matching: selected.matching,
      summary: summaryOf(assessments, all, selected, criterion),
      groups: new Map(),
    };
  });
}

export function inventoryScreen(
  assessments: readonly Assessment[],
  query: Query,
  window: TableWindow,
): InventoryScreen {
  const { offset, limit, expand, open, closed } = window;
  const { matching, summary, groups: grouped } = selectionOf(assessments, query);

  if (!query.groupBy) {
    const inView = sortRows(matching, query.sort).slice(offset, offset + limit);
    return {
      summary,
      offset,
      expanded: true,
      lineCount: matching.length,
      ...ungroupedLines(inView, summary.commonFindings),
    };
  }
  const arrangement = JSON.stringify([query.groupBy, query.sort]);
  const groups = grouped.get(arrangement) ?? groupsOf(matching, query.groupBy, query, assessments.length > 1);
  grouped.set(arrangement, groups);
  const expanded = expand ? expand === "all" : isNarrowing(query) || summary.total <= FEW_NODES || groups.length === 1;
  const isOpen = (id: string): boolean => open.includes(id) || (expanded && !closed.includes(id));
  return { summary, offset, expanded, ...groupedLines(groups, summary.commonFindings, isOpen, offset, limit) };
}
