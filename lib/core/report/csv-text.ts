export type CsvCell = string | number | null | undefined;

/** Quotes a cell as in RFC 4180. Text that a spreadsheet would run as a formula gets a leading apostrophe. */
export function csvField(cell: CsvCell): string {
  if (typeof cell !== "string") return String(cell ?? "");
  const text = /^[=+\-@\t\r]/.test(cell) ? `'${cell}` : cell;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/** The headings, and then a line for each item. */
export function csvText<Item>(
  headings: readonly string[],
  items: readonly Item[],
  cellsOf: (item: Item) => readonly CsvCell[],
): string {
  return csvLines(headings, items, (item) => cellsOf(item).map(csvField));
}

/** Like `csvText`, for cells that have already been through `csvField`. */
export function csvLines<Item>(
  headings: readonly string[],
  items: readonly Item[],
  fieldsOf: (item: Item) => readonly string[],
): string {
  return [headings.map(csvField).join(","), ...items.map((item) => fieldsOf(item).join(",")), ""].join("\r\n");
}
