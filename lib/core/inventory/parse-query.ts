import { append } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { RULES } from "@/lib/core/rules/registry";
import { columnOf, FIXED_KEYS, isKey, type Key } from "./key-names";
import { comparisonInFilter, type Sort } from "./query";

export function parseKey(text: string): Key {
  if (isKey(text)) return text;
  throw new Problem(
    "bad-parameter",
    `"${text}" is not a key.`,
    `The keys are ${FIXED_KEYS.join(", ")} and label:<key>.`,
  );
}

export function parseSort(text: string): Sort {
  const descending = text.startsWith("-");
  return { key: parseKey(descending ? text.slice(1) : text), descending };
}

/**
 * The values that the `rule` column allows. They are not in columns.ts, since the page loads that and must not load
 * rules.
 */
const RULE_IDS: readonly string[] = RULES.filter(({ flagsNodes }) => flagsNodes).map(({ id }) => id);

/** A mistyped value is refused. It would match nothing, and a script would take the empty answer for good news. */
export function parseFilters(pairs: Iterable<readonly [key: string, value: string]>): Map<Key, string[]> {
  const filters = new Map<Key, string[]>();
  for (const [name, value] of pairs) {
    // A comparison such as "kernel<=6.1" was split at its equals sign, as if it were KEY=VALUE.
    if (!isKey(name) && /[<>!]$/.test(name)) throw comparisonInFilter(`${name}=${value}`);
    const key = parseKey(name);
    const isMinor = key === "kubeletMinor" || key === "controlPlane";
    const allowed = key === "rule" ? RULE_IDS : columnOf(key).values;
    if ((allowed || isMinor) && /^[<>]/.test(value)) throw comparisonInFilter(`${key}=${value}`);
    if (allowed && value !== "" && !allowed.includes(value)) {
      throw new Problem("bad-parameter", `${key} cannot be "${value}".`, `Use one of ${allowed.join(", ")}.`);
    }
    if (isMinor && !/^(1\.\d+)?$/.test(value)) {
      throw new Problem("bad-parameter", `${key} cannot be "${value}".`, "Write a minor such as 1.33.");
    }
    append(filters, key, value);
  }
  return filters;
}
