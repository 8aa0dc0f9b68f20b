import type { Assessment } from "@/lib/core/assess/assessment";
import type { Row } from "@/lib/core/assess/rows";
import { needsAttention, urgentRowsFirst } from "@/lib/core/inventory/attention";
import { rowsOf } from "@/lib/core/inventory/inventory";
import { type Criterion, type Query, select, sortRows } from "@/lib/core/inventory/query";
import { idOf } from "@/lib/runtime/identity";
import { resultNow } from "@/lib/runtime/results";
import { type Group, groupsOf } from "./groups";
import { type InventorySummary, summaryOf } from "./inventory-summary";
import { groupedLines, type Lines, ungroupedLines } from "./table-lines";

/** The part of the table that a viewer is looking at. */
interface TableWindow {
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

/** This many nodes fit on a screen or two. */
const FEW_NODES = 50;
/** How many lines of the table a laptop shows without scrolling. */
const FIRST_SCREEN_LINES = 8;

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
  const common = summary.commonFindings;

  if (!query.groupBy) {
    const ordered = query.sort ? sortRows(matching, query.sort) : urgentRowsFirst(matching, common);
    const inView = ordered.slice(offset, offset + limit);
    return { summary, offset, expanded: true, lineCount: matching.length, ...ungroupedLines(inView, common) };
  }
  const arrangement = JSON.stringify([query.groupBy, query.sort]);
  const groups = grouped.get(arrangement) ?? groupsOf(matching, query.groupBy, query, common, assessments.length > 1);
  grouped.set(arrangement, groups);
  const expanded = expand ? expand === "all" : isNarrowing(query) || startOpen(groups, summary);
  const isOpen = (id: string): boolean => open.includes(id) || (expanded && !closed.includes(id));
  return { summary, offset, expanded, ...groupedLines(groups, common, isOpen, offset, limit) };
}

/** Groups of few nodes start open, unless that would push one that needs attention off the first screenful. */
function startOpen(groups: readonly Group[], { total, commonFindings }: InventorySummary): boolean {
  if (groups.length === 1) return true;
  if (total > FEW_NODES) return false;
  const lastUrgent = groups.findLastIndex(({ rows }) => needsAttention(rows, commonFindings));
  const linesAbove = groups.slice(0, Math.max(0, lastUrgent)).reduce((sum, { rows }) => sum + 1 + rows.length, 0);
  return linesAbove < FIRST_SCREEN_LINES;
}
