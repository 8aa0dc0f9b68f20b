import { listOf, printable } from "@/lib/core/common/text";
import { type Layout, proseWriter, type Style, wrapped } from "./layout";

export interface Column<Row> {
  readonly title: string;
  readonly wideOnly?: boolean;
  /** An empty cell is shown as a dash. */
  text(row: Row): string | null;
  style?(row: Row): Style | undefined;
}

export interface Table<Row> {
  readonly head: string;
  linesOf(row: Row): string[];
}

const GAP = 2;
/** The last column is wrapped only where it can be this wide. */
const NARROWEST_WRAPPED = 30;

/**
 * Fits a table to the width without cutting anything. The last column wraps, and the columns that still do not fit are
 * written as sentences under each row. `styleOf` colours the cells that have no colour of their own.
 */
export function tableOf<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  layout: Layout,
  styleOf?: (row: Row) => Style | undefined,
): Table<Row> {
  const cellOf = (column: Column<Row>, row: Row): string => printable(column.text(row) || "-");
  let start = 0;
  const placed = columns.map((column) => {
    const width = rows.reduce((widest, row) => Math.max(widest, cellOf(column, row).length), column.title.length);
    start += width + GAP;
    return { column, start: start - width - GAP, width };
  });
  const shown = placed.filter(({ column, start, width }, index) => {
    const needed = column === columns.at(-1) ? Math.min(width, NARROWEST_WRAPPED) : width;
    return index === 0 || start + needed <= layout.width;
  });

  const cellLines = (cell: (column: Column<Row>) => [text: string, style?: Style]): string[] => {
    const parts = shown.map(({ column, start, width }, index) => {
      const [text, style] = cell(column);
      if (index < shown.length - 1) return layout.paint(text, style) + " ".repeat(width + GAP - text.length);
      const lines = wrapped(text, layout.width - start).map((line) => layout.paint(line, style));
      return lines.join(`\n${" ".repeat(start)}`);
    });
    return parts.join("").trimEnd().split("\n");
  };
  const restOf = (row: Row): string[] => {
    const sentences = columns.slice(shown.length).flatMap(({ title, text }) => {
      const cell = text(row)?.trim();
      return cell ? `${title}: ${cell.replace(/\.$/, "")}.` : [];
    });
    return sentences.length > 0 ? proseWriter(layout)("  ", sentences.join(" ")) : [];
  };
  return {
    head: cellLines(({ title }) => [title.toUpperCase(), "dim"]).join("\n"),
    linesOf: (row) => [
      ...cellLines((column) => [cellOf(column, row), column.style?.(row) ?? styleOf?.(row)]),
      ...restOf(row),
    ],
  };
}

export type TableFormat = "table" | "wide";

/** The lines of a table that leaves some columns to -o wide, which has each row on one line. */
export function narrowOrWide<Row>(
  format: TableFormat,
  columns: readonly Column<Row>[],
  rows: readonly Row[],
  layout: Layout,
  styleOf?: (row: Row) => Style | undefined,
): string[] {
  if (rows.length === 0) return [];
  const hidden = format === "wide" ? [] : columns.filter(({ wideOnly }) => wideOnly);
  const visible = columns.filter((column) => !hidden.includes(column));
  const { head, linesOf } = tableOf(visible, rows, format === "wide" ? unlimited(layout) : layout, styleOf);
  const hint = `Add -o wide for ${listOf(
    hidden.map(({ title }) => title.toUpperCase()),
    hidden.length,
  )}.`;
  return [head, ...rows.flatMap(linesOf), "", ...(hidden.length > 0 ? proseWriter(layout)("", hint, "dim") : [])];
}

export function unlimited(layout: Layout): Layout {
  return { ...layout, width: Number.POSITIVE_INFINITY };
}
