// Parses manifests as YAML, of which JSON is a part, and remembers the line of each object's apiVersion.
import { loadAll, type State, YAMLException } from "js-yaml";
import { OBJECT_SCHEMA } from "@/lib/text/yaml";

export interface Located {
  readonly object: Readonly<Record<string, unknown>>;
  readonly line: number;
  readonly isList: boolean;
}

/** The lists and objects of all its documents, at any depth. For text that is not YAML, it gives the line of the fault. */
export function objectsIn(text: string): Located[] | { faultOn: number } {
  const lines = new Map<unknown, number>();
  const documents: unknown[] = [];
  try {
    loadAll(asDocuments(text), (document) => documents.push(document), {
      schema: OBJECT_SCHEMA,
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
    const isList = kind.endsWith("List") && Array.isArray(items);
    if (typeof apiVersion === "string") found.push({ object, line, isList });
    if (!isList) continue;
    // The items of a typed list do not repeat their type.
    const type = kind === "List" ? {} : { apiVersion, kind: kind.slice(0, -"List".length) };
    for (const item of items) if (!pending.has(item)) pending.set(item, { type, line });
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
