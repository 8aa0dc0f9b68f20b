// Takes from each format what a program may rely on. Wording, plans and warnings are left out, as they may improve.
// The types here are the released ones, written out so that they do not follow the product's.
import { parse } from "csv-parse/sync";
import type { Answer } from "./pin";

interface Inventory {
  total: number;
  matched: number;
  nodes: { name: string; skew: string }[];
  groups: { key: string | null; count: number }[];
}

interface Readiness {
  verdict: string;
  current: string | null;
  target: string | null;
  findings: { rule: string; severity: string }[];
  waived: { rule: string }[];
  passed: string[];
  notChecked: { rule: string; cause: string }[];
}

interface Verification {
  verdict: string;
  done: number;
  total: number;
  checks: { id: string; state: string }[];
}

interface Lists {
  results: (Readiness | Verification)[];
  changes: Record<"kind" | "name" | "change" | "field" | "from" | "to", string | null>[];
  addons: { name: string; version: string | null; namespace: string }[];
  gaps: { state: string }[];
  clusters: { cluster?: string; verdict?: string; current?: string; target?: string }[];
}

type Document = Partial<Inventory & Readiness & Lists & { error: { code: string } | null }>;

export function jsonFacts(name: string, text: string): Answer {
  const document: Document = JSON.parse(text);
  const results = document.results ?? (document.verdict ? [document as Readiness] : []);
  const verdicts = results.filter((result) => "findings" in result);
  const facts = [
    ...(document.nodes ? inventoryFacts(document as Inventory) : []),
    ...verdicts.flatMap(readinessFacts),
    ...results.filter((result) => "checks" in result).flatMap(verificationFacts),
    ...listFacts(document),
    ...(document.error ? [`error ${document.error.code}`] : []),
  ];
  const rules = verdicts.flatMap(({ findings, waived, notChecked, passed }) => [
    ...passed,
    ...[...findings, ...waived, ...notChecked].map(({ rule }) => rule),
  ]);
  return { facts, shared: rules.length > 0 ? { "rule ids": rules } : {}, json: { [name]: document } };
}

function inventoryFacts({ total, matched, nodes, groups }: Inventory): string[] {
  return [
    `${matched} of ${total}: ${nodes.map(({ name, skew }) => `${name} ${skew}`).join(", ")}`,
    ...groups.map(({ key, count }) => `group ${key}: ${count}`),
  ];
}

function readinessFacts({ verdict, current, target, findings, waived, notChecked }: Readiness): string[] {
  return [
    `${verdict} from ${current} to ${target}`,
    ...findings.filter(({ severity }) => severity === "blocker").map(({ rule }) => `blocker ${rule}`),
    ...waived.map(({ rule }) => `waived ${rule}`),
    ...notChecked.filter(({ cause }) => cause === "skipped").map(({ rule }) => `skipped ${rule}`),
  ];
}

function verificationFacts({ verdict, done, total, checks }: Verification): string[] {
  return [`${verdict}, ${done} of ${total}`, ...checks.map(({ id, state }) => `check ${id} ${state}`)];
}

/** Changes of findings are left out, since new rules add to them. */
function listFacts({ changes = [], addons = [], gaps = [], clusters = [] }: Document): string[] {
  return [
    ...changes
      .filter(({ kind }) => kind !== "finding")
      .map(({ kind, name, change, field, from, to }) => `${kind} ${name} ${change}: ${field} from ${from} to ${to}`),
    ...addons.map(({ name, version, namespace }) => `add-on ${name} ${version} in ${namespace}`),
    ...gaps.map(({ state }) => `pods ${state}`),
    ...clusters.flatMap(({ cluster, verdict, current, target }) =>
      verdict ? `${cluster} ${verdict} from ${current} to ${target}` : [],
    ),
  ];
}

/** Only the inventory's cells are pinned, up to the findings, which new rules add to. */
export function csvFacts(name: string, text: string): Answer {
  const [header = [], ...allRows]: string[][] = parse(text, { bom: true });
  const rows = name === "nodes" ? allRows : [];
  const topic = name === "nodes" ? "CSV columns" : `CSV columns of ${name}`;
  return {
    facts: [
      text.startsWith("\ufeff") ? "byte-order mark" : "no byte-order mark",
      ...rows.map((row, index) => `row ${index + 1}: ${row.slice(0, header.indexOf("findings")).join(",")}`),
    ],
    shared: { [topic]: header.map((column, index) => `${index + 1} ${column}`) },
  };
}

export function junitFacts(text: string): Answer {
  const cases = [...text.matchAll(/<testcase [^>]*?\bname="([^"]+)"[^>]*>\s*(?:<(failure)\b)?/g)];
  return {
    facts: cases.flatMap(([, name, outcome]) => (outcome ? [`${outcome} ${name}`] : [])),
    shared: { "JUnit cases": cases.flatMap(([, name]) => name ?? []) },
  };
}

export function metricFacts(text: string): Answer {
  const types = [...text.matchAll(/^# TYPE (\w+ \w+)$/gm)].flatMap(([, type]) => type ?? []);
  const labels = [...text.matchAll(/^(\w+)\{(.*)\} /gm)].flatMap(([, name, pairs = ""]) =>
    [...pairs.matchAll(/(\w+)="(?:\\.|[^"\\])*"/g)].map(([, label]) => `${name}{${label}}`),
  );
  return { facts: [...types, ...labels].sort() };
}

/** Each flag with its short form, whether it takes a value, and its choices. */
export function helpFacts(text: string): Answer {
  const entries = text.split(/\n(?= {2}-|\S)/).map((entry) => entry.replace(/\s+/g, " "));
  const facts = entries.flatMap((entry) => {
    const [, short, long, value] = /^ (?:(-\w), )?(--[\w-]+)( <)?/.exec(entry) ?? [];
    if (!long) return [];
    const choices = /choices: ((?:"[^"]+"(?:, )?)+)/.exec(entry)?.[1]?.match(/[\w-]+/g) ?? [];
    return [
      value ? `${long} VALUE` : long,
      ...(short ? [`${short} is ${long}`] : []),
      ...choices.map((choice) => `${long} ${choice}`),
    ];
  });
  return { facts };
}
