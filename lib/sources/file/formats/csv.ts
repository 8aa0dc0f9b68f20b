import { CsvError, parse } from "csv-parse/sync";
import type { Problem } from "@/lib/core/common/problem";
import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff, malformed, type Place } from "../refusals";
import { readCsvRow } from "./csv-row";
import type { Section } from "./section";

const DELIMITERS = [",", ";", "\t", "|"];
const REQUIRED_COLUMNS = ["name", "kubelet_version"];
const TELLTALE_COLUMNS = ["kubelet_version", "kernel_version", "os_image", "container_runtime_version"];
const LONGEST_HEADER = 10_000;
const LONGEST_RECORD = 1_000_000;
const OTHER_FORMAT = /^\s*(?:```|(?:Client|Server) Version:|\{\s*$)/;
const EXPORT_AGAIN = "Export the CSV again, and keep one node in each row.";

interface Header {
  readonly delimiter: string;
  readonly columns: readonly string[];
}

/** Skewboard's own export, from its header to the end of the file or to the next header. */
export function* readCsv(first: Line, contents: Contents): Section {
  const header = headerOf(first.text);
  if (!header) return first;
  const named = header.columns.filter(Boolean);
  if (new Set(named).size < named.length) throw malformed(first, "two columns have the same name.", EXPORT_AGAIN);
  contents.forgetNames();
  let hasRows = false;
  let line = yield;
  for (; line && !OTHER_FORMAT.test(line.text) && !headerOf(line.text); line = yield) {
    const cells = yield* recordAt(line, header.delimiter, contents);
    if (!cells.some(Boolean)) continue;
    readCsvRow(rowOf(cells, header, line), line, contents);
    hasRows = true;
  }
  if (!hasRows) throw cutOff(first, "no rows follow this header.");
  contents.forgetNames();
  return line;
}

function headerOf(text: string): Header | null {
  if (text.length > LONGEST_HEADER || !/kubelet[_ ]version/i.test(text)) return null;
  const headers = DELIMITERS.map((delimiter) => ({ delimiter, columns: text.split(delimiter).map(columnOf) }));
  return headers.find(({ columns }) => REQUIRED_COLUMNS.every((column) => columns.includes(column))) ?? null;
}

/** The refusal for the header of an export that has lost a required column, or null for any other line. */
export function flawInHeader(line: Line): Problem | null {
  if (line.text.length > LONGEST_HEADER || !/[_ ](?:version|image)/i.test(line.text)) return null;
  const columns = line.text.split(/[,;\t|]/).map(columnOf);
  if (columns.length < 2 || !columns.some((column) => TELLTALE_COLUMNS.includes(column))) return null;
  const lacking = REQUIRED_COLUMNS.filter((column) => !columns.includes(column));
  if (lacking.length === 0) return null;
  const hint = `Keep the columns ${REQUIRED_COLUMNS.join(" and ")}, under those headings. All others are optional.`;
  return malformed(line, `the CSV has no column called ${lacking.join(" or ")}.`, hint);
}

function columnOf(heading: string): string {
  return heading.replaceAll('"', "").trim().toLowerCase().replaceAll(" ", "_");
}

/** Reads the cells of one CSV record, which continues on the next line while a quoted cell is open. */
function* recordAt(first: Line, delimiter: string, contents: Contents): Generator<void, string[], Line | null> {
  let text = "";
  for (let line: Line | null = first; line; line = yield) {
    text += line === first ? line.text : `\n${line.text}`;
    if (text.length > LONGEST_RECORD) throw malformed(first, "this row never ends.", EXPORT_AGAIN);
    if (line !== first && !line.text.includes('"')) continue;
    contents.countRecord(first);
    try {
      return parse(text, { delimiter, trim: true })[0] ?? [];
    } catch (error) {
      if (!(error instanceof CsvError)) throw error;
      if (error.code !== "CSV_QUOTE_NOT_CLOSED")
        throw malformed(first, "this row has a quote out of place.", EXPORT_AGAIN);
    }
  }
  throw cutOff(first, "a quote opens in this row, and never closes.");
}

function rowOf(cells: readonly string[], { columns }: Header, place: Place): Record<string, string> {
  const width = columns.findLastIndex(Boolean) + 1;
  if (cells.length < width) throw cutOff(place, `this row has ${cells.length} of the header's ${width} cells.`);
  if (cells.slice(columns.length).some(Boolean)) {
    throw malformed(place, `this row has ${cells.length} cells, and the header ${columns.length}.`, EXPORT_AGAIN);
  }
  return Object.fromEntries(columns.map((column, index) => [column, unguarded(cells[index] ?? "")]));
}

/** Removes the apostrophe that the export puts before text that a spreadsheet would run as a formula. */
function unguarded(cell: string): string {
  return /^'[=+\-@\t\r\n]/.test(cell) ? cell.slice(1) : cell;
}
