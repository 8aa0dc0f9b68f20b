import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { examine, type Question } from "@/lib/core/assess/examine";
import type { Row } from "@/lib/core/assess/rows";
import { findingsOf } from "@/lib/core/assess/run-rules";
import type { FindingRecord, Readiness } from "@/lib/core/assess/schema";
import { parseTarget } from "@/lib/core/assess/target";
import { Problem } from "@/lib/core/common/problem";
import { columnOf, type FixedKey } from "@/lib/core/inventory/key-names";
import { filterTest } from "@/lib/core/inventory/query";
import { tallyOf } from "@/lib/core/inventory/tally";
import { STRATEGIES } from "@/lib/core/model/move";
import { parseRoll } from "@/lib/core/model/roll";
import { RULES } from "@/lib/core/rules/registry";

/** The inventory's parameter that gives exactly a finding's nodes. */
export interface FindingLink {
  key: FixedKey | "finding";
  values: string[];
}

/** A finding of a readiness check, written as TARGET/STRATEGY/ID. Rolled pools follow the target: 1.34,web,db. */
export interface FindingReference {
  readonly id: string;
  readonly question: Question;
}

const TELLING_KEYS: readonly FixedKey[] = [
  "poolOrRole",
  "kubeletMinor",
  "kubeProxy",
  "os",
  "runtime",
  "kernel",
  "status",
];
const FEW_VALUES = 4;
const MOST_NAME_CHARACTERS = 1500;

/**
 * Prefers a filter that reads well in a ticket, such as a pool, and then the nodes' names. Where those are too many
 * for a URL, the link names the finding itself, and the server runs the check again.
 */
export function linkToFinding(
  { id, nodes }: Pick<FindingRecord, "id" | "nodes">,
  { target, roll, strategy }: Pick<Readiness, "target" | "roll" | "strategy">,
  rows: readonly Row[],
): FindingLink | null {
  if (nodes.length === 0) return null;
  const named = tallyOf(rows.filter(filterTest("name", nodes)));
  for (const key of TELLING_KEYS) {
    const values = [...named.byValue(columnOf(key)).keys()];
    if (values.length > FEW_VALUES) continue;
    const whole = tallyOf(rows).byValue(columnOf(key));
    if (values.reduce((sum, value) => sum + (whole.get(value)?.total ?? 0), 0) === named.total) return { key, values };
  }
  if (nodes.join("&name=").length <= MOST_NAME_CHARACTERS) return { key: "name", values: [...nodes] };
  return { key: "finding", values: [[[target ?? "next", ...roll].join(","), strategy, id].join("/")] };
}

export function parseFindingReference(text: string): FindingReference {
  const [, goal = "", named, id] = /^([^/]+)\/([^/]+)\/(.+)$/s.exec(text) ?? [];
  const strategy = STRATEGIES.find((each) => each === named);
  if (!id || !strategy) {
    throw new Problem("bad-parameter", `"${text}" names no finding.`, "Write TARGET/STRATEGY/ID, from a check's JSON.");
  }
  const [target = "", ...roll] = goal.split(",");
  return { id, question: { target: parseTarget(target), roll: parseRoll(roll), strategy, nodesOnly: false } };
}

/** Only the finding's own rule runs, and only its evidence need be read. */
export function criteriaFor({ id }: FindingReference, criteria: Criteria): Criteria {
  return { ...criteria, skip: RULES.map((rule) => rule.id).filter((rule) => rule !== id.split(":")[0]) };
}

/** The names of the finding's nodes as they are now. The assessment must hold the evidence that its rule needs. */
export function nodesOfFinding(assessment: Assessment, reference: FindingReference, given: Criteria): string[] {
  const { id, question } = reference;
  const { cluster, capture } = assessment;
  const criteria = criteriaFor(reference, given);
  const results = cluster && capture ? examine({ ...assessment, cluster, capture }, question, criteria).results : [];
  const found = findingsOf(results).filter((finding) => finding.id === id && !finding.waiver);
  // An empty table would suggest that the finding is fixed, when its evidence may only be unreadable.
  if (found.length === 0) {
    throw new Problem(
      "unknown-finding",
      `The check does not find ${id} now.`,
      "It has been fixed or waived, or its evidence cannot be read. The Readiness screen says which.",
      404,
    );
  }
  return found.flatMap(({ nodes }) => nodes.map(({ name }) => name));
}
