// What is new in a cluster's readiness since an earlier one, and what was fixed.
import { countBy, groupBy, oncePer } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { compareSeverity, MANIFEST_KIND, type ObjectReference, objectKey } from "@/lib/core/model/finding";
import { publicName } from "@/lib/core/platforms/cluster-name";
import type { EarlierFinding, EarlierReadiness } from "./baseline-schema";
import type { Readiness, UnjudgedPool } from "./schema";

const WRITE_NEW_BASELINE = "Write a new baseline with the same clusters and flags, and -o json.";

/** The baseline's entry for this cluster. It throws if the baseline was made for another target or owner. */
export function earlierOf(
  now: Readiness,
  baseline: readonly EarlierReadiness[],
  owner: string | null,
): EarlierReadiness {
  const refuse = (cause: string, hint: string = WRITE_NEW_BASELINE): Problem =>
    new Problem("bad-file", `The baseline ${cause}.`, hint);
  // An import gets a new private name each time, so a baseline is also matched by the public name.
  const name = publicName(now.cluster);
  const earlier =
    baseline.find(({ cluster }) => cluster === now.cluster || cluster === name) ??
    baseline.find(({ clusterUid }) => clusterUid !== null && clusterUid === now.clusterUid);
  if (!earlier) {
    const names = listOf(baseline.map(({ cluster }) => cluster));
    throw refuse(
      `is of ${names}, and not of ${name}`,
      `${WRITE_NEW_BASELINE} A cluster from files is named after the first file.`,
    );
  }
  if (earlier.clusterUid !== null && now.clusterUid !== null && earlier.clusterUid !== now.clusterUid) {
    throw refuse(`is of another cluster that was also called ${name}`);
  }
  if (earlier.owner !== null && earlier.owner !== owner) throw refuse(`lists only the findings of ${earlier.owner}`);
  // The targets are compared only if both runs read the cluster, since "next" has no value otherwise.
  const wereRead = earlier.platform !== null && now.platform !== null;
  if (wereRead && goalOf(earlier) !== goalOf(now)) {
    throw refuse(`judged ${name} for ${goalOf(earlier)}, and this check is for ${goalOf(now)}`);
  }
  return earlier;
}

function goalOf({ target, roll }: Pick<Readiness, "target" | "roll">): string {
  return `${target ?? "an unknown version"}${roll.length > 0 ? ` with a roll of ${listOf(roll.toSorted(), roll.length)}` : ""}`;
}

/** Marks each finding as new or not, and leaves the verdict unchanged. */
export function againstBaseline(now: Readiness, earlier: EarlierReadiness): Readiness {
  const before = indexOf(earlier.findings);
  const after = indexOf([...now.findings, ...now.waived]);
  const unrun = new Set(now.notChecked.filter(({ cause }) => cause !== "not-applicable").map(({ rule }) => rule));
  const fixed = earlier.findings
    .filter((finding) => !unrun.has(finding.rule) && isGone(finding, after))
    .map(({ id, rule, title, severity, subject, owners }) => ({ id, rule, title, severity, subject, owners }));
  return {
    ...now,
    findings: now.findings.map((finding) => ({
      ...finding,
      new: isNew(finding, before),
      ...(finding.byOwner && {
        byOwner: finding.byOwner.map((part) => ({ ...part, new: isNew({ ...finding, ...part }, before) })),
      }),
    })),
    baseline: { asOf: earlier.asOf, fixed, newlyUnchecked: newlyUnchecked(now, earlier) },
  };
}

/** Looks findings up by their id, or by any of the keys from `keysOf`. */
type Index = (key: string) => readonly EarlierFinding[];

function indexOf(findings: readonly EarlierFinding[]): Index {
  const entries = findings.flatMap((finding) => [finding.id, ...keysOf(finding)].map((key) => ({ key, finding })));
  const byKey = groupBy(entries, ({ key }) => key);
  return (key) => byKey.get(key)?.map(({ finding }) => finding) ?? [];
}

/**
 * A key for each of a finding's advisories and objects. A pod without a controller has no lasting name, so such pods
 * are counted by namespace instead. A manifest's line number changes with every edit, so it is left out.
 */
const keysOf = oncePer(({ rule, objects = [], advisories = [] }: EarlierFinding): string[] => {
  const named = objects.filter(({ kind }) => kind !== MANIFEST_KIND && kind !== "Pod");
  const pods = countBy(objects.filter(isPod), ({ namespace }) => namespace);
  const numbered = [...pods].flatMap(([namespace, count]) =>
    Array.from({ length: count }, (_, index) => ({ kind: "Pod", namespace, name: `#${index}` })),
  );
  return [...advisories, ...[...named, ...numbered].map(objectKey)].map((key) => `${rule} ${key}`);
});

function isPod({ kind }: ObjectReference): boolean {
  return kind === "Pod";
}

/**
 * True if the subject is one thing in a namespace, such as a budget or a database, whose objects may change over time.
 */
function isAboutOneThing({ subject, objects = [], advisories }: EarlierFinding): boolean {
  return !advisories && objects.every(({ namespace }) => subject?.startsWith(`${namespace}/`));
}

/** Whether two findings that share an object or an advisory have the same cause. */
function isSameCause(a: EarlierFinding, b: EarlierFinding): boolean {
  // A replaced node may run another patch with the same advisories.
  if (a.id === b.id || a.advisories) return true;
  // Above some number of workloads, a rule gives one finding without a subject instead of one for each.
  return (a.subject === null) !== (b.subject === null);
}

function isNew(finding: EarlierFinding, before: Index): boolean {
  const wasAsBad = (earlier: EarlierFinding): boolean => compareSeverity(earlier.severity, finding.severity) <= 0;
  const sameId = before(finding.id).find(wasAsBad);
  if (sameId && (!sameId.objects || isAboutOneThing(finding))) return false;
  const keys = keysOf(finding);
  if (keys.length === 0) return !sameId;
  return !keys.every((key) => before(key).some((earlier) => wasAsBad(earlier) && isSameCause(earlier, finding)));
}

function isGone(earlier: EarlierFinding, after: Index): boolean {
  const isRegrouped = (finding: EarlierFinding): boolean =>
    finding.severity === earlier.severity && isSameCause(earlier, finding);
  return after(earlier.id).length === 0 && !keysOf(earlier).some((key) => after(key).some(isRegrouped));
}

function newlyUnchecked(now: Readiness, earlier: EarlierReadiness): string[] {
  const couldNotRun = ({ cause }: { cause: string }): boolean => cause === "failed" || cause === "no-input";
  const lacksMore = (rule: string): boolean =>
    now.missingEvidence.some(
      ({ kind, rules }) =>
        rules.includes(rule) &&
        earlier.missingEvidence?.every((each) => each.kind !== kind || !each.rules.includes(rule)),
    );
  return now.notChecked
    .filter(couldNotRun)
    .filter(({ rule, decisive, pools }) => {
      const gap = earlier.notChecked.find((each) => each.rule === rule && couldNotRun(each));
      return !gap || (decisive && gap.decisive === false) || lacksMore(rule) || judgesFewer(gap.pools, pools);
    })
    .map(({ rule }) => rule);
}

/**
 * True if a rule now skips more nodes in all, and also a larger share of some pool. Both are required, so that scaling
 * or renaming a pool does not count. A list is undefined when the rule skipped the whole cluster.
 */
function judgesFewer(before: readonly UnjudgedPool[] | undefined, now: readonly UnjudgedPool[] | undefined): boolean {
  if (!before) return false;
  if (!now) return true;
  const total = (pools: readonly UnjudgedPool[]): number => pools.reduce((sum, { unjudged }) => sum + unjudged, 0);
  const shares = new Map(before.map(({ name, unjudged, nodes }) => [name, unjudged / nodes]));
  return (
    total(now) > total(before) && now.some(({ name, unjudged, nodes }) => unjudged / nodes > (shares.get(name) ?? 0))
  );
}
