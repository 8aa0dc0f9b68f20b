import type { Problem } from "@/lib/core/common/problem";
import { formatNumber } from "@/lib/core/common/text";
import type { Contents } from "./contents";
import { CollectionMarkers } from "./formats/collection";
import { flawInHeader, readCsv } from "./formats/csv";
import { readDescription } from "./formats/describe";
import { readJson } from "./formats/json";
import { readMetric } from "./formats/metrics";
import { skipPodLogs } from "./formats/pod-logs";
import type { Format, Section } from "./formats/section";
import { looksLikeRow, readTable } from "./formats/table";
import { readVersionText } from "./formats/version";
import { readYaml } from "./formats/yaml";
import { MOST_STRAY_LINES } from "./limits";
import { isBlank, type Line } from "./lines";
import { cutOff, overLimit, type Place, refusal, USE_MANIFESTS, WHAT_TO_BRING } from "./refusals";

const FORMATS: Format[] = [skipPodLogs, readJson, readYaml, readCsv, readDescription, readVersionText, readTable];

/** Lines that, outside any section, show that the start of a section was lost. */
const FRAGMENT = /^\s*(?:"[\w./-]+": |[}\]],\s*$|kubeletVersion:|Kubelet Version: {2})/;
const VERSION_LIKE = /(?:^|[\s,;|"])v1\.\d+\.\d/;
export const SERVER_ERROR = /^\s*(?:Error from server|Unable to connect to the server|The connection to the server)/;
/** kubectl's other errors start with just "error: ", as any program's may. */
const ANY_ERROR = /^\s*[Ee]rror: /;
const RUN_AGAIN = "Fix the cause of the error, and save kubectl's output again.";
const AS_PRINTED = "Keep kubectl's header, and remove anything before each row, such as a time or a line number.";
const NOT_A_ROW = "skipped, because it is not a row in a known layout. It may be about a node.";

/** The lines of a file that no format recognised. If the file held nothing else, they explain why it is refused. */
interface Strays {
  count: number;
  firstText?: Line;
  firstFailure?: Line;
  firstRow?: Line;
  flawedHeader?: Problem | null;
}

/** Reads one file into `contents`, and refuses it if nothing in it is recognised. `onLine` sees each line first. */
export async function scanFile(
  file: string,
  batches: AsyncIterable<Line[]>,
  contents: Contents,
  onLine?: (line: Line) => void,
): Promise<void> {
  const { recognised, manifestCount } = contents;
  const markers = new CollectionMarkers(contents);
  const strays: Strays = { count: 0 };
  const sections = readSections(contents, strays);
  let isGarbled = false;
  contents.forgetNames();
  sections.next();
  for await (const lines of batches) {
    if (onLine) lines.forEach(onLine);
    for (const line of lines) {
      if (!isGarbled && line.text.includes("\ufffd")) {
        isGarbled = true;
        contents.notice(line, "some characters are not UTF-8, and were replaced. Save the file as UTF-8.");
      }
      // A marker ends the section that it is in, so that the output of a failed command cannot swallow it.
      const isMarker = CollectionMarkers.isMarker(line);
      sections.next(isMarker ? null : line);
      if (isMarker) markers.read(line);
    }
  }
  sections.next(null);
  markers.end();
  if (contents.recognised > recognised) return;

  const { firstText, firstFailure, firstRow, flawedHeader } = strays;
  const refuse = (place: Place, cause: string, hint: string): Problem => refusal("not-node-data", place, cause, hint);
  if (!firstText) throw refuse({ file }, "it is empty.", WHAT_TO_BRING);
  if (flawedHeader) throw flawedHeader;
  if (firstFailure) throw refuse(firstFailure, "this is an error from kubectl, not node data.", RUN_AGAIN);
  if (contents.manifestCount > manifestCount)
    throw refuse(firstText, "this is a manifest, not node data.", USE_MANIFESTS);
  if (firstRow) throw refuse(firstRow, "this looks like a node's row, but its columns are not kubectl's.", AS_PRINTED);
  throw refuse(firstText, "this is not node data in a format that Skewboard reads.", WHAT_TO_BRING);
}

/** Hands each section of a file to the format that recognises it. Prompts, code fences and logs may lie between. */
function* readSections(contents: Contents, strays: Strays): Section {
  for (;;) {
    let line = yield;
    while (line && !isBlank(line.text)) {
      strays.firstText ??= line;
      line = yield* readSection(line, contents, strays);
    }
  }
}

function* readSection(first: Line, contents: Contents, strays: Strays): Section {
  for (const format of FORMATS) {
    const rest = yield* format(first, contents);
    if (rest === first) continue;
    contents.countRecord(first);
    return rest;
  }
  readStray(first, contents, strays);
  return null;
}

function readStray(line: Line, contents: Contents, strays: Strays): void {
  if (++strays.count > MOST_STRAY_LINES) {
    throw overLimit(line, `more lines than the limit of ${formatNumber(MOST_STRAY_LINES)} are not node data.`);
  }
  if (readMetric(line, contents)) return;
  strays.flawedHeader ??= flawInHeader(line);
  if (FRAGMENT.test(line.text)) throw cutOff(line, "this is the middle of an object whose start is missing.");
  if (SERVER_ERROR.test(line.text) || ANY_ERROR.test(line.text)) {
    strays.firstFailure ??= line;
    contents.doubt("kubectl error", line, "kubectl reported an error, so its output may be incomplete.");
  } else if (looksLikeRow(line.text)) {
    strays.firstRow ??= line;
    contents.doubt("skipped row", line, NOT_A_ROW);
  } else if (VERSION_LIKE.test(line.text)) {
    contents.notice(line, NOT_A_ROW);
  }
}
