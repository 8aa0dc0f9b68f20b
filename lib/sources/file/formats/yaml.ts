import { SNAPSHOT_KIND } from "@/lib/core/evidence/snapshot";
import { parseYaml, type YamlFault } from "@/lib/text/yaml";
import type { Contents } from "../contents";
import { indentOf, type Line } from "../lines";
import { cutOff, malformed, overLimit, WHAT_TO_BRING } from "../refusals";
import { DocumentReader, isCredential, isRecord } from "./document";
import { Excerpt } from "./excerpt";
import type { Fields } from "./objects";
import { isCutVersion, type Section } from "./section";
import { isKubectlVersion } from "./version";

/** Many a log line is valid YAML, so only the keys of objects, versions and kubeconfigs start a document. */
const START =
  /^\s*(?:- +)?["']?(?:(?:apiVersion|kind|current-context)["']?: +\S+\s*(?:#.*)?$|(?:items|metadata|spec|clientVersion|serverVersion|clusters|contexts|users)["']?:\s*(?:$|[[{&#]))/;
const KEY = /^["']?(?!error:|warning:)([a-z][\w-]*)["']?:(?: |$)/;
const ENTRY = /^ *-(?: |$)/;
const ITEMS = /^items:\s*$/;
const ANCHOR = /[:-] &[\w-]+(?: |$)/;

/** Reads one YAML document. A list's items are parsed one by one, and the rest with a null in place of each item. */
export function* readYaml(first: Line, contents: Contents): Section {
  if (!START.test(first.text)) return first;
  // A paste may be indented as a whole.
  const margin = indentOf(first.text);
  const isSequence = ENTRY.test(first.text.trimStart());
  const parseEntry = (entry: Excerpt): unknown => Object(parse(entry, isSequence ? 0 : 1))[0];
  const document = new DocumentReader(contents, parseEntry);
  const envelope = new Excerpt(first);
  const keys = new Set<string>();
  let current = envelope;
  let inItems = isSequence;
  let entryIndent: number | undefined;
  // An alias may refer to another item, so from the first anchor on the rest is parsed as one.
  let isAnchored = false;
  let last = first;
  const endItem = (): void => {
    if (current === envelope) return;
    if (isAnchored) {
      envelope.append(current);
    } else {
      document.addItem(current);
      envelope.add(`${" ".repeat(entryIndent ?? 0)}- null`, last);
    }
    current = envelope;
  };

  let line: Line | null = first;
  for (; line; line = yield) {
    const indent = indentOf(line.text) - margin;
    const text = line.text.slice(margin);
    if (line.text.length === indent + margin || (text[indent] === "#" && indent <= 0)) continue;
    if (indent < 0) break;
    if (indent === 0 && !ENTRY.test(text)) {
      const key = KEY.exec(text)?.[1];
      // A key that comes again starts the next document: two outputs were joined without a separator.
      if (key === undefined || keys.has(key)) break;
      keys.add(key);
      endItem();
      inItems = ITEMS.test(text);
    } else if (inItems && !isAnchored && indent === (entryIndent ?? indent) && ENTRY.test(text)) {
      endItem();
      entryIndent = indent;
      current = new Excerpt(line);
    }
    isAnchored ||= text.includes(" &") && ANCHOR.test(text);
    current.add(text, line);
    last = line;
  }

  const lastItem = current === envelope || isAnchored ? null : parseEntry(current);
  endItem();
  const value = parse(envelope, 0);
  if (isRecord(value) && !isCredential(value)) {
    if (value.kind === SNAPSHOT_KIND) {
      throw malformed(first, "a snapshot is read only as JSON.", "Give the file as it was saved.");
    }
    const isSeparated = line?.text.startsWith("---", margin) && indentOf(line.text) === margin;
    if (!hasWholeKind(value) || (!isSeparated && endsWithinNode(value, lastItem, last))) {
      throw cutOff(last, `the YAML that starts on line ${first.number} is incomplete.`);
    }
  }
  document.finish(value, envelope);
  return line;
}

function parse(excerpt: Excerpt, depth: number): unknown {
  const refuse = ({ line = 1, cause, isOverLimit }: YamlFault): Error =>
    isOverLimit
      ? overLimit(excerpt.placeOf(line), `${cause}.`, WHAT_TO_BRING)
      : malformed(excerpt.placeOf(line), "this is not valid YAML. It may be cut off, wrapped or indented anew.");
  return parseYaml(excerpt.text(), { isObjects: true, depth, refuse });
}

/** Detects cut-off YAML, which often still parses. kubectl prints `kind` after the items, in all but its version. */
function hasWholeKind(value: Fields): boolean {
  const { kind } = value;
  if (typeof kind !== "string") return !("apiVersion" in value || "items" in value) && isKubectlVersion(value);
  return "items" in value ? kind.endsWith("List") : !"Node".startsWith(kind) || Boolean(value.metadata);
}

/** kubectl prints a node's versions last, so a final node without a kubelet version was cut off. */
function endsWithinNode(document: Fields, lastItem: unknown, lastLine: Line): boolean {
  const last = "items" in document ? lastItem : document;
  if (!isRecord(last) || (last.kind !== "Node" && document.kind !== "NodeList")) return false;
  if (typeof last.apiVersion === "string" && last.apiVersion !== "v1") return false;
  const version: unknown = Object(Object(last.status).nodeInfo).kubeletVersion;
  // A short version counts as cut off only on the last line. Elsewhere the node really reports it.
  return typeof version !== "string" || (isCutVersion(version) && lastLine.text.includes("kubeletVersion"));
}
