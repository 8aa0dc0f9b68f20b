import { countBy, groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { type Labels, labelValue } from "./labels";

/** One of Kubernetes' match expressions. */
export interface Requirement {
  readonly key: string;
  readonly operator: string;
  readonly values: readonly string[];
}

/** Every requirement must hold, so an empty selector matches everything. */
export type Selector = readonly Requirement[];

/** A selector with more requirements or values than this is matched by looping over the labels, which is quicker. */
const FEW = 16;

export function matchesSelector(selector: Selector, labels: Labels): boolean {
  const isLong = selector.length > FEW || selector.some(({ values }) => values.length > FEW);
  if (isLong) return matcherOfLong(selector)(labels);
  return selector.every(({ key, operator, values }) => {
    const value = labelValue(labels, key);
    switch (operator) {
      case "In":
        return value !== undefined && values.includes(value);
      case "NotIn":
        return value === undefined || !values.includes(value);
      case "Exists":
        return value !== undefined;
      case "DoesNotExist":
        return value === undefined;
      case "Gt":
        return Boolean(value) && Number(value) > Number(values[0]);
      case "Lt":
        return Boolean(value) && Number(value) < Number(values[0]);
      default:
        return false;
    }
  });
}

/** Merges the requirements on each key, so that a match takes no longer for thousands of them than for one. */
const matcherOfLong = oncePer((selector: Selector): ((labels: Labels) => boolean) => {
  const byKey = new Map([...groupBy(selector, ({ key }) => key)].map(([key, all]) => [key, testOfValue(all)]));
  const needed = new Set(selector.filter(needsLabel).map(({ key }) => key));
  return (labels) => {
    const entries = Object.entries(labels);
    const hasNeeded = entries.filter(([key]) => needed.has(key)).length === needed.size;
    return hasNeeded && entries.every(([key, value]) => byKey.get(key)?.(value) ?? true);
  };
});

/** Returns a test of whether a label's value meets all these requirements, which share one key. */
function testOfValue(requirements: readonly Requirement[]): (value: string) => boolean {
  const {
    In = [],
    NotIn = [],
    Exists: _,
    Gt = [],
    Lt = [],
    ...unmet
  } = Object.fromEntries(groupBy(requirements, ({ operator }) => operator));
  if (Object.keys(unmet).length > 0) return () => false;
  const timesAllowed = countBy(
    In.flatMap(({ values }) => unique(values)),
    (value) => value,
  );
  const refused = new Set(NotIn.flatMap(({ values }) => values));
  const above = Gt.reduce((bound, { values }) => Math.max(bound, Number(values[0])), Number.NEGATIVE_INFINITY);
  const below = Lt.reduce((bound, { values }) => Math.min(bound, Number(values[0])), Number.POSITIVE_INFINITY);
  return (value) =>
    (timesAllowed.get(value) ?? 0) === In.length &&
    !refused.has(value) &&
    (Gt.length === 0 || (value !== "" && Number(value) > above)) &&
    (Lt.length === 0 || (value !== "" && Number(value) < below));
}

/** Whether the requirement fails for an object that lacks its label. */
export function needsLabel({ operator }: Requirement): boolean {
  return operator !== "NotIn" && operator !== "DoesNotExist";
}

interface RawSelector {
  matchLabels?: Labels;
  matchExpressions?: { key?: string; operator?: string; values?: string[] }[];
}

export function toSelector({ matchLabels, matchExpressions }: RawSelector): Selector {
  return [
    ...Object.entries(matchLabels ?? {}).map(([key, value]) => ({ key, operator: "In", values: [value] })),
    ...(matchExpressions ?? []).map(({ key, operator, values }) => ({
      key: key ?? "",
      operator: operator ?? "",
      values: values ?? [],
    })),
  ];
}

const OPERATORS: Labels = { "=": "In", "==": "In", "!=": "NotIn", in: "In", notin: "NotIn", ">": "Gt", "<": "Lt" };

/** Reads kubectl's `-l` syntax. */
export function parseSelector(text: string): Selector {
  if (text.trim() === "") return [];
  // A part ends at a comma that is outside brackets.
  const parts = [...`${text},`.matchAll(/((?:[^,(]|\([^()]*\)|\()*),/gy)];
  return parts.map(([, part = ""]) => parseRequirement(part.trim()));
}

function parseRequirement(text: string): Requirement {
  const presence = /^(!?)\s*([\w./-]+)$/.exec(text);
  if (presence) return { key: presence[2] ?? "", operator: presence[1] ? "DoesNotExist" : "Exists", values: [] };
  const [, key, symbol = "", values = ""] =
    /^([\w./-]+)\s*(==?|!=)\s*([\w.-]*)$/.exec(text) ??
    /^([\w./-]+)\s*([<>])\s*(\d+)$/.exec(text) ??
    /^([\w./-]+)\s+(in|notin)\s*\(([\w.,\s-]*)\)$/.exec(text) ??
    [];
  const operator = OPERATORS[symbol];
  if (key && operator) return { key, operator, values: values.split(",").map((value) => value.trim()) };
  throw new Problem(
    "bad-selector",
    `The label selector has a part that cannot be read: "${text}".`,
    "Write it as for kubectl -l, such as team=shop,tier!=db or zone in (a,b).",
  );
}
