import { SNAPSHOT_KIND } from "@/lib/core/evidence/snapshot";
import { parseYaml, type YamlFault } from "@/lib/text/yaml";
import type { Contents } from "../contents";
import { indentOf, type Line } from "../lines";
import { cutOff, malformed, overLimit, WHAT_TO_BRING } from "../refusals";
import { DocumentReader, isCredential, isRecord } from "./document";
import { Excerpt } from "./excerpt";
import { isCutVersion, type Opener, type Section } from "./section";

/** Many a log line is valid YAML, so only the keys of objects, versions and kubeconfigs start a document. */
const START =
  /^\s*(?:- +)?["']?(?:(?:apiVersion|kind|current-context)["']?: +\S+\s*(?:#.*)?$|(?:items|metadata|spec|clientVersion|serverVersion|clusters|contexts|users)["']?:\s*(?:$|[[{&#]))/;
const KEY = /^["']?(?!error:|warning:)([a-z][\w-]*)["']?:(?: |$)/;
const ENTRY = /^ *-(?: |$)/;
const ITEMS = /^items:\s*$/;
const ANCHOR = /[:-] &[\w-]+(?: |$)/;

export const openYaml: Opener = (line, contents) => (START.test(line.text) ? new YamlSection(line, contents) : null);

/** One YAML document. As with JSON, a list's items are parsed one by one, and the envelope has a null for each. */
class YamlSection implements Section {
  private readonly document: DocumentReader;
  private readonly envelope: Excerpt;
  /** A paste may be indented as a whole. */
  private readonly margin: number;
  private readonly isSequence: boolean;
  private readonly keys = new Set<string>();
  private item: Excerpt | null = null;
  private inItems: boolean;
  private entryIndent: number | null = null;
  /** An alias may refer to another item, so from the first anchor on the rest is parsed as one. */
  private anchored = false;
  private separated = false;
  private lastLine: Line;

  constructor(first: Line, contents: Contents) {
    this.document = new DocumentReader(contents, (item) => this.parseEntry(item));
    this.envelope = new Excerpt(first);
    this.margin = indentOf(first.text);
    this.isSequence = ENTRY.test(first.text.trimStart());
    this.inItems = this.isSequence;
    this.lastLine = first;
  }

  take(line: Line): Line | null {
    const indent = indentOf(line.text) - this.margin;
    const text = line.text.slice(this.margin);
    const firstChar = text[indent];
    if (line.text.length === indent + this.margin || (firstChar === "#" && indent <= 0)) return null;
    if (indent < 0) return line;

    if (indent === 0 && !ENTRY.test(text)) {
      const key = KEY.exec(text)?.[1];
      this.separated = text.startsWith("---");
      // A key that comes again starts the next document: two outputs were joined without a separator.
      if (key === undefined || this.keys.has(key)) return line;
      this.keys.add(key);
      this.endItem();
      this.inItems = ITEMS.test(text);
    } else if (this.inItems && !this.anchored && indent === (this.entryIndent ?? indent) && ENTRY.test(text)) {
      this.endItem();
      this.entryIndent = indent;
      this.item = new Excerpt(line);
    }
    this.anchored ||= text.includes(" &") && ANCHOR.test(text);
    (this.item ?? this.envelope).add(text, line);
    this.lastLine = line;
    return null;
  }

  end(): void {
    const lastItem = this.item && !this.anchored ? this.parseEntry(this.item) : null;
    this.endItem();
    const value = parse(this.envelope, 0);
    if (isRecord(value) && value.kind === SNAPSHOT_KIND) {
      throw malformed(this.envelope, "a snapshot is read only as JSON.", "Give the file as it was saved.");
    }
    if (isRecord(value) && !isCredential(value) && !this.isWhole(value, lastItem)) {
      throw cutOff(this.lastLine, `the YAML that starts on line ${this.envelope.number} is incomplete.`);
    }
    this.document.finish(value, this.envelope);
  }

  private endItem(): void {
    if (!this.item) return;
    if (this.anchored) {
      this.envelope.append(this.item);
    } else {
      this.document.addItem(this.item);
      this.envelope.add(`${" ".repeat(this.entryIndent ?? 0)}- null`, this.lastLine);
    }
    this.item = null;
  }

  private parseEntry(item: Excerpt): unknown {
    const sequence = parse(item, this.isSequence ? 0 : 1);
    return Array.isArray(sequence) ? sequence[0] : sequence;
  }

  /**
   * YAML that is cut off is mostly still valid. But kubectl ends a list with its kind, and a node with its versions.
   */
  private isWhole(value: Record<string, unknown>, lastItem: unknown): boolean {
    const { kind } = value;
    if (typeof kind !== "string") return !("apiVersion" in value || "items" in value) && isVersionDocument(value);
    if ("items" in value ? !kind.endsWith("List") : "Node".startsWith(kind) && !value.metadata) return false;
    if (this.separated) return true;
    const last = "items" in value ? lastItem : value;
    return !isRecord(last) || (last.kind !== "Node" && kind !== "NodeList") || reportsKubelet(last, this.lastLine);
  }
}

function parse(excerpt: Excerpt, depth: number): unknown {
  const refuse = ({ line = 1, cause, isOverLimit }: YamlFault): Error =>
    isOverLimit
      ? overLimit(excerpt.placeOf(line), `${cause}.`, WHAT_TO_BRING)
      : malformed(excerpt.placeOf(line), "this is not valid YAML. It may be cut off, wrapped or indented anew.");
  return parseYaml(excerpt.text(), { isObjects: true, depth, refuse });
}

function isVersionDocument(value: Record<string, unknown>): boolean {
  return "clientVersion" in value || "serverVersion" in value;
}

function reportsKubelet({ status, apiVersion }: Record<string, unknown>, lastLine: Line): boolean {
  if (typeof apiVersion === "string" && apiVersion !== "v1") return true;
  const version = isRecord(status) && isRecord(status.nodeInfo) ? status.nodeInfo.kubeletVersion : undefined;
  // A short version may mean that the text was cut off. If anything follows it, it is really what the node reports.
  return typeof version === "string" && !(isCutVersion(version) && lastLine.text.includes("kubeletVersion"));
}
