import type { Problem } from "@/lib/core/common/problem";
import { formatNumber } from "@/lib/core/common/text";
import type { Contents } from "./contents";
import { CollectionMarkers } from "./formats/collection";
import { flawInHeader, openCsv } from "./formats/csv";
import { openDescription } from "./formats/describe";
import { openJson } from "./formats/json";
import { readMetric } from "./formats/metrics";
import { openPodLogs } from "./formats/pod-logs";
import type { Opener, Section } from "./formats/section";
import { looksLikeRow, openTable } from "./formats/table";
import { openVersion } from "./formats/version";
import { openYaml } from "./formats/yaml";
import { MOST_STRAY_LINES } from "./limits";
import { isBlank, type Line } from "./lines";
import { cutOff, overLimit, type Place, refusal, USE_MANIFESTS, WHAT_TO_BRING } from "./refusals";

const OPENERS: readonly Opener[] = [openPodLogs, openJson, openYaml, openCsv, openDescription, openVersion, openTable];

/** Lines that, outside any section, show that the start of a section was lost. */
const FRAGMENT = /^\s*(?:"[\w./-]+": |[}\]],\s*$|kubeletVersion:|Kubelet Version: {2})/;
const VERSION_LIKE = /(?:^|[\s,;|"])v1\.\d+\.\d/;
export const SERVER_ERROR = /^\s*(?:Error from server|Unable to connect to the server|The connection to the server)/;
/** kubectl's other errors start as any program's do. */
const ANY_ERROR = /^\s*[Ee]rror: /;
const NOT_A_ROW = "skipped, because it is not a row in a known layout. It may be about a node.";

/** Splits one file into sections by their content. What lies between them is prompts, fences and log lines. */
export class Scanner {
  private readonly markers: CollectionMarkers;
  private readonly recognisedBefore: number;
  private readonly manifestsBefore: number;
  private section: Section | null = null;
  private firstText: Place | null = null;
  private firstFailure: Place | null = null;
  private flawedHeader: Problem | null = null;
  private garbled = false;
  private strayLines = 0;

  constructor(
    private readonly file: string,
    private readonly contents: Contents,
  ) {
    this.markers = new CollectionMarkers(contents);
    this.recognisedBefore = contents.recognised;
    this.manifestsBefore = contents.manifestCount;
    contents.forgetNames();
  }

  read(line: Line): void {
    if (!this.garbled && line.text.includes("\ufffd")) {
      this.garbled = true;
      this.contents.notice(line, "some characters are not UTF-8, and were replaced. Save the file as UTF-8.");
    }
    if (CollectionMarkers.isMarker(line)) {
      this.endSection();
      this.markers.read(line);
      return;
    }
    let rest: Line | null = line;
    while (rest) rest = this.offer(rest);
  }

  end(): void {
    this.endSection();
    this.markers.end();
    if (this.contents.recognised > this.recognisedBefore) return;
    if (this.flawedHeader) throw this.flawedHeader;
    if (this.firstFailure) {
      const hint = "Run the command again once it works, and bring its output.";
      throw refusal("not-node-data", this.firstFailure, "this is an error from kubectl, not node data.", hint);
    }
    if (this.firstText && this.contents.manifestCount > this.manifestsBefore) {
      throw refusal("not-node-data", this.firstText, "this is a manifest, not node data.", USE_MANIFESTS);
    }
    const cause = this.firstText ? "this is not node data in a format that Skewboard reads." : "it is empty.";
    throw refusal("not-node-data", this.firstText ?? { file: this.file }, cause, WHAT_TO_BRING);
  }

  /** Gives back what is still to be read of the line. */
  private offer(line: Line): Line | null {
    if (!this.section && isBlank(line.text)) return null;
    this.section ??= this.open(line);
    if (!this.section) {
      this.readStray(line);
      return null;
    }
    const rest = this.section.take(line);
    if (rest) this.endSection();
    return rest;
  }

  private open(line: Line): Section | null {
    this.firstText ??= line;
    for (const open of OPENERS) {
      const section = open(line, this.contents);
      if (!section) continue;
      this.contents.countRecord(line);
      return section;
    }
    return null;
  }

  private endSection(): void {
    this.section?.end();
    this.section = null;
  }

  private readStray(line: Line): void {
    if (++this.strayLines > MOST_STRAY_LINES) {
      throw overLimit(line, `more lines than the limit of ${formatNumber(MOST_STRAY_LINES)} are not node data.`);
    }
    if (readMetric(line, this.contents)) return;
    if (this.contents.recognised === this.recognisedBefore) this.flawedHeader ??= flawInHeader(line);
    if (FRAGMENT.test(line.text)) throw cutOff(line, "this is the middle of an object whose start is missing.");
    if (SERVER_ERROR.test(line.text) || ANY_ERROR.test(line.text)) {
      this.firstFailure ??= line;
      this.contents.doubt("kubectl error", line, "kubectl reported an error, so its output may be incomplete.");
    } else if (looksLikeRow(line.text)) {
      this.contents.doubt("skipped row", line, NOT_A_ROW);
    } else if (VERSION_LIKE.test(line.text)) {
      this.contents.notice(line, NOT_A_ROW);
    }
  }
}
