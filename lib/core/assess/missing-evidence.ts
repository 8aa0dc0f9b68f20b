// Lists the evidence that an unknown verdict lacks. The page imports this file, so it must not import the rules.
import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Remedy } from "@/lib/core/model/evidence";
import type { RuleResult } from "./run-rules";
import type { MissingEvidence } from "./schema";

/** Each kind of evidence that these rules lack, once. */
export function missingEvidenceOf(results: readonly RuleResult[]): MissingEvidence[] {
  const lacks = results.flatMap(({ rule, gap }) => gap?.missing?.map((lack) => ({ lack, rule: rule.id })) ?? []);
  return [...groupBy(lacks, ({ lack }) => lack.kind).values()].flatMap(([first, ...others]) =>
    first ? { ...first.lack, rules: [first, ...others].map(({ rule }) => rule) } : [],
  );
}

/** One thing for a person to do: `action` goes before the `items`, and `how` after them. */
export interface Request {
  readonly action: string;
  readonly items: readonly string[];
  readonly how: string;
}

const REQUESTS: Record<Remedy, Omit<Request, "items"> & { readonly names: "permission" | "title" }> = {
  grant: { action: "Grant permission to", names: "permission", how: "skewboard rbac prints roles that do." },
  "grant-and-collect": {
    action: "Save the files again, with permission to",
    names: "permission",
    how: "skewboard rbac prints roles that grant it.",
  },
  collect: {
    action: "Collect",
    names: "title",
    how: "skewboard collect prints a script that saves all of it, and the import page has it too.",
  },
  vouch: {
    action: "Vouch for",
    names: "title",
    how: "If these are full lists, from all namespaces and with no filter, say so with --complete or on the import page.",
  },
};

/**
 * Groups missing evidence by what would supply it. Evidence with no remedy is left out, since its reason explains it.
 */
export function requestsFor(missing: readonly MissingEvidence[]): Request[] {
  return Object.entries(REQUESTS).flatMap(([remedy, { action, names, how }]) => {
    const items = unique(missing.filter((each) => each.remedy === remedy).map((each) => each[names]));
    return items.length > 0 ? { action, items: withScopeSaidOnce(items), how } : [];
  });
}

const NAMESPACED = /^the (.+) of every namespace$/;

/** "the pods of every namespace" and "the Jobs of every namespace" become "the pods and Jobs of every namespace". */
function withScopeSaidOnce(items: readonly string[]): string[] {
  const kinds = items.flatMap((item) => NAMESPACED.exec(item)?.[1] ?? []);
  const joined = `the ${listOf(kinds, kinds.length)} of every namespace`;
  return unique(items.map((item) => (NAMESPACED.test(item) ? joined : item)));
}

function reasonsWithoutRemedy(missing: readonly MissingEvidence[]): string[] {
  return unique(missing.filter(({ remedy }) => remedy === null).map(({ reason }) => reason));
}

export function sentencesFor(missing: readonly MissingEvidence[]): string[] {
  const requests = requestsFor(missing).map(
    ({ action, items, how }) => `${action} ${listOf(items, items.length)}. ${how}`,
  );
  return [...requests, ...reasonsWithoutRemedy(missing)];
}
