// Evaluates a query's conditions and advisories on rows, and counts the rows that lack the data to tell.
import { bundledWithId, isExposedTo, knownAdvisoryId } from "@/lib/core/addons/node-advisories";
import type { Profile, Row } from "@/lib/core/assess/rows";
import { groupBy, unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { caveatsOf } from "@/lib/core/conditions/caveats";
import { type Comparison, type Condition, mentions, type Truth } from "@/lib/core/conditions/condition";
import type { DeclaredAdvisory } from "@/lib/core/conditions/declared";
import { allOf, truthOf } from "@/lib/core/conditions/truth";
import { tallyOf } from "./tally";

export interface Selection {
  readonly matching: readonly Row[];
  /** How many nodes match the rest of the query, but do not report the value that a condition needs. */
  readonly uncompared: number;
  readonly caveats: readonly string[];
}

/** The rows that meet the conditions or, with `wanted` null, the rows that could not be compared. */
export function rowsMeeting(rows: readonly Row[], conditions: readonly Condition[], wanted: true | null): Selection {
  if (conditions.length === 0) return { matching: wanted ? rows : [], uncompared: 0, caveats: [] };
  const declared = declaredAdvisoriesOf(rows);
  const ids = new Map(advisoriesIn(conditions).map((given) => [given, knownAdvisoryId(given, declared) ?? given]));
  const truthFor = ({ traits, kubeProxy, criteria: { today } }: Profile, createdAt?: string | null): Truth => {
    const facts = { traits, kubeProxy, today, createdAt };
    const asked = { ...facts, isExposedTo: (given: string) => isExposedTo(ids.get(given) ?? given, facts, declared) };
    return allOf(conditions.map((condition) => truthOf(condition, asked)));
  };
  const { profiles } = tallyOf(rows);
  const byProfile = new Map(profiles.map((profile) => [profile, truthFor(profile)]));
  const isPerNode = conditions.some((condition) => mentions(condition, "age"));
  const byTruth = groupBy(rows, (row) => (isPerNode ? truthFor(row, row.node.createdAt) : byProfile.get(row.profile)));
  const traits = profiles.map((profile) => profile.traits);
  return {
    matching: byTruth.get(wanted) ?? [],
    uncompared: byTruth.get(null)?.length ?? 0,
    caveats: unique([
      ...[...ids.values()].flatMap((id) => (rows.length > 0 ? advisoryCaveat(id, declared) : [])),
      ...conditions.flatMap((condition) => caveatsOf(condition, traits)),
      ...declared.flatMap(({ id, affects }) => ([...ids.values()].includes(id) ? caveatsOf(affects, traits) : [])),
    ]),
  };
}

/** Reads the first row only, since all rows of one answer are judged by the same settings. */
export function declaredAdvisoriesOf(rows: readonly Row[]): readonly DeclaredAdvisory[] {
  return rows[0]?.criteria.advisories ?? [];
}

export function exposedToAny(ids: readonly string[]): Condition {
  return ids.map((value): Comparison[] => [{ subject: "advisory", operator: "=", value }]);
}

function advisoriesIn(conditions: readonly Condition[]): string[] {
  return conditions.flat(2).flatMap(({ subject, value }) => (subject === "advisory" ? value : []));
}

function advisoryCaveat(id: string, declared: readonly DeclaredAdvisory[]): string[] {
  if (!knownAdvisoryId(id, declared)) return [unknownAdvisory(id.replace(/^cve/i, "CVE")).message];
  const isOfServer = bundledWithId(id).some(({ component }) => component === "kube-apiserver");
  return isOfServer
    ? [`${id} is a fault of the API server. Readiness says whether the control plane has the fix.`]
    : [];
}

export function unknownAdvisory(id: string): Problem {
  return new Problem(
    "bad-parameter",
    `Skewboard has no advisory "${id}", so it cannot tell which nodes are affected.`,
    "Check the id, or declare it under advisories in the settings.",
  );
}
