import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff, malformed, quoted } from "../refusals";
import type { Section } from "./section";
import { isStatus } from "./summary";
import { AGE, splitAligned, splitRow, wordsOf } from "./table-cells";
import { unpackerOf } from "./table-delimiters";
import { isCutInHeader, isHeader, KUBELET_VERSION, layoutOfHeader, layoutOfRow } from "./table-layout";
import { nodeOfRow } from "./table-node";
import {
  continuesRow,
  type Header,
  layoutOfWrappedHeader,
  PIECE_OF_CELL,
  partOf,
  readRow,
  type Wrapped,
} from "./table-wrapping";

/** Far more than a row with every label of a node takes. */
const LONGEST_ROW = 100_000;
const MOST_LINES_IN_ROW = 200;
const STATUS_WORDS = ["Ready,SchedulingDisabled", "NotReady,SchedulingDisabled", "Unknown,SchedulingDisabled"];
const HEADINGS_ONLY = /^-?[A-Z][A-Z\d\s._-]*$/;
const UNDERLINE = /^:?-{3}[-:\s]*$/;
/** Matches a row that lost cells but kept a version. A prompt or "Server Version:" has punctuation, and does not. */
const NAME_AND_VERSION = /^[\w\s.,<>-]*\sv1\.\d+\.\d/;
const SKIPPED =
  "this line was skipped, though it comes right after a node's row. Some nodes, or part of one, may be missing.";

/** `kubectl get nodes`, with or without its header. */
export function* readTable(first: Line, contents: Contents): Section {
  if (first.text.length > LONGEST_ROW) return first;
  const unpack = unpackerOf(first.text);
  const start = bare(unpack(first.text));
  if (!(isHeader(start) || layoutOfRow(start))) return first;
  contents.forgetNames();
  const header = isHeader(start) ? { first, last: first, parts: [start], layout: layoutOfHeader(start) } : null;
  let row: Wrapped | null = null;

  let line = header ? yield : first;
  for (; line; line = yield) {
    if (line.text.length > LONGEST_ROW) break;
    const text = bare(unpack(line.text));
    if (text === "" && !line.text.includes("```")) continue;
    if (text === "" || isHeader(text)) break;
    if (!row && UNDERLINE.test(text)) continue;
    if (header && !row && HEADINGS_ONLY.test(text)) {
      extend(header, line, text);
      header.layout = layoutOfWrappedHeader(header.parts);
    } else if (startsRow(line, text, header)) {
      if (row) addRow(row, header, contents);
      contents.countRecord(line);
      row = { first: line, last: line, parts: [text] };
    } else if (row && continuesRow(row, header, line, text)) {
      extend(row, line, text);
    } else {
      if ((row ?? header)?.last.number === line.number - 1 && isRemnant(text, header)) {
        contents.doubt("skipped row", line, SKIPPED);
      }
      break;
    }
  }
  if (header?.last.unterminated) throw cutOff(header.last, "the table is cut off in its header.");
  if (row) addRow(row, header, contents);
  contents.forgetNames();
  return line;
}

/** Whether a line outside any table looks like a node's row: it has a node status, and an age or a version. */
export function looksLikeRow(text: string): boolean {
  if (!/Ready|Unknown/.test(text)) return false;
  const words = text.split(/[\s|;,"]+/);
  return (
    words.some(isStatus) && words.some((word) => word === "<none>" || AGE.test(word) || KUBELET_VERSION.test(word))
  );
}

/**
 * Without the indentation, the marks of a quote or a comment, the backticks of inline code, and the quotes that a
 * spreadsheet puts around text in a single cell.
 */
function bare(text: string): string {
  return text.replace(/^[\s>`#"]+/, "").replace(/(?:`{1,3}|")$/, "");
}

function startsRow(line: Line, text: string, header: Header | null): boolean {
  const words = wordsOf(text);
  const [, status = ""] = words;
  if (isStatus(status) || layoutOfRow(text)) return true;
  const layout = header?.layout;
  if (layout?.rearranged) {
    // The colon rules out "Server Version: v1.34.1".
    const isOfNode = !text.includes(": ") && words.some((word) => isStatus(word) || KUBELET_VERSION.test(word));
    return isOfNode || (words.length > 1 && splitAligned(text, layout) !== null);
  }
  if (layout && !layout.own.includes("STATUS")) {
    const version = words[layout.own.indexOf("VERSION")] ?? "";
    return KUBELET_VERSION.test(version) || (words.length > 1 && splitAligned(text, layout) !== null);
  }
  const isCutInStatus = words.length === 2 && STATUS_WORDS.some((word) => word.startsWith(status));
  if (isCutInStatus && line.unterminated) throw cutOff(line, "the table is cut off in this row.");
  return false;
}

function extend(wrapped: Wrapped, line: Line, text: string): void {
  const size = wrapped.parts.reduce((sum, part) => sum + part.length, text.length);
  if (wrapped.parts.length >= MOST_LINES_IN_ROW || size > LONGEST_ROW) throw unreadable(wrapped);
  wrapped.parts.push(partOf(wrapped, line, text));
  wrapped.last = line;
}

function addRow(row: Wrapped, header: Header | null, contents: Contents): void {
  const notice = (text: string): void => contents.notice(row.first, text);
  if (header && mayBeCutAtEdge(header, row)) notice("the row ends where the header does, and may be cut off there.");
  const cells = readRow(row, header);
  const { STATUS: status, VERSION: version } = cells?.own ?? {};
  if (!cells || (row.last.unterminated && !version && status?.startsWith("Ready"))) throw unreadable(row);
  if (!cells.extra) notice("the columns from -L were left out: it is not clear which value belongs to which column.");
  if (cells.doubtful)
    notice("the row is wrapped within its OS image, so a space in that name may be missing or extra.");
  if (status === undefined) notice("the table has no STATUS column, so the status shows as Unknown.");
  else if (!isStatus(status)) notice("the status is not one of kubectl's, so it shows as Unknown.");
  contents.addNode({ node: nodeOfRow(cells), form: "table" }, row.first);
}

/**
 * Whether the table may have been cut at a fixed width: its header and this row end at the same position. Throws if the
 * cut is certain.
 */
function mayBeCutAtEdge(header: Header, row: Wrapped): boolean {
  const [headings, cells] = [header.parts.join(""), row.parts.join("")];
  const endsInFreeText = /(?:OS-IMAGE|KERNEL-VERSION) *$/.test(headings);
  const reachesEdge = endsInFreeText && cells.length === headings.length && !cells.endsWith("  ");
  if (!isCutInHeader(header.layout) && !(reachesEdge && headings.endsWith(" "))) return reachesEdge;
  const cause = "the table is cut off at its right edge, so the last cell of a row may have lost its end.";
  throw cutOff(header.first, cause);
}

/** Whether the line under a row may be a row that was cut off, the end of a wrapped one, or "..." for more rows. */
function isRemnant(text: string, header: Header | null): boolean {
  // scanner.ts already reports the lines that match `looksLikeRow`.
  if (text.startsWith("---") || looksLikeRow(text)) return false;
  const fitsColumns = header !== null && !/^[$%]/.test(text) && splitRow(text, header.layout) !== null;
  return fitsColumns || PIECE_OF_CELL.test(text.trim()) || /\.{3}|…/.test(text) || NAME_AND_VERSION.test(text);
}

function unreadable({ first, last, parts }: Wrapped): Error {
  const row = `the row of ${quoted(wordsOf(parts[0] ?? "")[0] ?? "")}`;
  if (last.unterminated && parts.length === 1) return cutOff(first, `${row} is cut off, or does not fit the columns.`);
  const hint = "Paste the table as kubectl printed it, or bring the output of kubectl get nodes -o json.";
  return malformed(first, `${row} does not fit the columns. It may be cut off, or have a cell too many.`, hint);
}
