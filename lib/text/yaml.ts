// Reads YAML within limits. Any line may hold a credential, so no error quotes one.
import { CORE_SCHEMA, FAILSAFE_SCHEMA, type LoadOptions, load, Type, YAMLException } from "js-yaml";

export const MOST_DEPTH = 100;
/** How many times its own size YAML may grow through aliases. */
const MOST_ALIAS_GROWTH = 20;
export const TOO_DEEP = `nesting goes past the limit of ${MOST_DEPTH} levels`;
const TOO_MUCH_GROWTH = `aliases expand past the limit of ${MOST_ALIAS_GROWTH} times the document's size`;

const MERGE = new Type("tag:yaml.org,2002:merge", { kind: "scalar", resolve: (text: string) => text === "<<" });
const NULL = new Type("tag:yaml.org,2002:null", {
  kind: "scalar",
  resolve: (text: string) => text === "null" || text === "~",
  construct: () => null,
});
const ANY_TAG = (["scalar", "sequence", "mapping"] as const).flatMap((kind) =>
  ["!", "tag:"].map((prefix) => new Type(prefix, { kind, multi: true })),
);

/** The core schema has no dates, so they stay text. It has no merge keys either, but kubectl does. */
const CONFIG_SCHEMA = CORE_SCHEMA.extend({ implicit: [MERGE] });
/**
 * For Kubernetes objects. Scalars stay text, so that an unquoted label 1.30 does not become 1.3. Other tools' tags, such
 * as CloudFormation's !Ref, are let through.
 */
export const OBJECT_SCHEMA = FAILSAFE_SCHEMA.extend({ implicit: [MERGE, NULL], explicit: ANY_TAG });

/** The parser's own reasons can quote the file, so the common ones are put in other words and the rest left out. */
const CAUSES: readonly (readonly [RegExp, YamlFault])[] = [
  [/^duplicated mapping key/, { cause: "keys must be unique" }],
  [/^tab characters/, { cause: "a tab is used for indentation" }],
  [/indentation/, { cause: "the indentation is wrong, or a value with a colon needs quotes" }],
  [/^unexpected end of/, { cause: "a quote or a bracket is still open" }],
  [/^unidentified alias/, { cause: "a value that starts with * needs quotes" }],
  [/^expected a single document/, { cause: "it holds more than one document" }],
  [/^nesting exceeded/, { cause: TOO_DEEP, isOverLimit: true }],
  [/^merge keys exceeded/, { cause: "too many keys are merged with <<", isOverLimit: true }],
];

export interface YamlFault {
  readonly cause?: string;
  readonly line?: number;
  readonly isOverLimit?: boolean;
}

export interface YamlOptions {
  /** The YAML holds Kubernetes objects, and not a kubeconfig or settings. */
  readonly isObjects?: boolean;
  /** The last of two equal keys counts. Otherwise they are a fault. */
  readonly allowRepeatedKeys?: boolean;
  /** How deeply this text is nested in its file. */
  readonly depth?: number;
  readonly refuse: (fault: YamlFault) => Error;
}

export function parseYaml(source: string, { isObjects, allowRepeatedKeys, depth = 0, refuse }: YamlOptions): unknown {
  // The parser counts depth its own way, and only has to protect its stack. The walk below holds the exact limit.
  const options: LoadOptions & { maxDepth: number } = {
    schema: isObjects ? OBJECT_SCHEMA : CONFIG_SCHEMA,
    json: allowRepeatedKeys,
    maxDepth: 2 * MOST_DEPTH,
  };
  // Aliases share one value, so even a file that expands without end parses quickly. Only walking it shows its size.
  let allowance = source.length * MOST_ALIAS_GROWTH;
  const walk = (value: unknown, level: number): void => {
    // An object's text is copied for each alias. A kubeconfig's is not, so its contexts may share a long certificate.
    allowance -= isObjects && typeof value === "string" ? value.length + 1 : 1;
    if (allowance < 0) throw refuse({ cause: TOO_MUCH_GROWTH, isOverLimit: true });
    if (typeof value !== "object" || value === null) return;
    if (level >= MOST_DEPTH) throw refuse({ cause: TOO_DEEP, isOverLimit: true });
    for (const child of Object.values(value)) walk(child, level + 1);
  };
  try {
    const value = load(source, options);
    if (value) walk(value, depth);
    return value;
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const fault = CAUSES.find(([reason]) => reason.test(error.reason))?.[1];
    throw refuse({ ...fault, line: error.mark ? error.mark.line + 1 : undefined });
  }
}
