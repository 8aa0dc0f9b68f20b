// Parses manifests as YAML, of which JSON is a part, and remembers the line of each object's apiVersion.
import { FAILSAFE_SCHEMA, loadAll, type State, Type, YAMLException } from "js-yaml";

export interface Located {
  readonly object: Readonly<Record<string, unknown>>;
  readonly line: number;
}

const KINDS = ["scalar", "sequence", "mapping"] as const;

/** Scalars stay text. Other tools' tags, such as CloudFormation's !Ref, are let through. */
const SCHEMA = FAILSAFE_SCHEMA.extend({
  implicit: [
    new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text: string) => text === "<<" }),
    new Type("tag:yaml.org,2002:null", {
      kind: "scalar",
      resolve: (text: string) => /^(null|~)$/.test(text),
      construct: () => null,
    }),
  ],
  explicit: ["!", "tag:"].flatMap((prefix) => KINDS.map((kind) => new Type(prefix, { kind, multi: true }))),
});

/** The objects of all its documents, with Lists opened. For text that is not YAML, it gives the line of the fault. */
export function objectsIn(text: string): Located[] | { faultOn: number } {
  const lines = new Map<unknown, number>();
  const documents: unknown[] = [];
  try {
    loadAll(asDocuments(text), (document) => documents.push(document), {
      schema: SCHEMA,
      json: true,
      listener: lineFinder(lines),
    });
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    return { faultOn: (error.mark?.line ?? 0) + 1 };
  }

  const found: Located[] = [];
  // An alias can lead back to its own list, so each value is visited once.
  const pending = new Map(documents.map((value) => [value, { type: {}, line: 1 }]));
  for (const [value, around] of pending) {
    if (typeof value !== "object" || value === null) continue;
    const line = lines.get(value) ?? around.line;
    const object: Record<string, unknown> = Array.isArray(value)
      ? { kind: "List", items: value }
      : { ...around.type, ...value };
    const { apiVersion, kind, items } = object;
    if (typeof kind !== "string") continue;
    if (kind.endsWith("List") && Array.isArray(items)) {
      // The items of a typed list do not repeat their type.
      const type = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
      for (const item of items) if (!pending.has(item)) pending.set(item, { type, line });
    } else if (typeof apiVersion === "string") {
      found.push({ object, line });
    }
  }
  return found.sort((a, b) => a.line - b.line);
}

/** jq and kubectl print several JSON objects with nothing between them. */
function asDocuments(text: string): string {
  return /^\s*\{\s*"/.test(text) ? text.replace(/\}([ \t\r]*\n\s*)\{/g, (_, gap) => `}${gap}--- {`) : text;
}

/** The parser opens and closes each node in turn. The line of an apiVersion key is filed under its mapping. */
function lineFinder(lines: Map<unknown, number>): (event: "open" | "close", state: State) => void {
  const open: (number | null)[] = [];
  return (event, { result, line }) => {
    if (event === "open") {
      open.push(null);
      return;
    }
    const own = open.pop();
    if (result === "apiVersion" && open.length > 0) open[open.length - 1] ??= line + 1;
    else if (own && !lines.has(result)) lines.set(result, own);
  };
}
