import { installedAddons } from "@/lib/core/addons/installed";
import { toAddonRecord } from "@/lib/core/addons/record";
import { countBy, isPresent } from "@/lib/core/common/collections";
import type { Capture } from "@/lib/core/evidence/capture";
import { evidenceOf } from "@/lib/core/evidence/capture";
import type { KindName } from "@/lib/core/evidence/registry";
import type { Cluster } from "@/lib/core/model/cluster";
import { settingsOf } from "@/lib/core/model/cluster-settings";
import type { Finding, Waiver } from "@/lib/core/model/finding";
import { isDecisive } from "@/lib/core/model/finding";
import type { Strategy } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import type { PlanContext } from "@/lib/core/model/playbook";
import { lifecycleNotices } from "@/lib/core/model/support";
import { drainsOf } from "@/lib/core/plan/moves";
import { keepsMinor, patchNotices } from "@/lib/core/plan/patching";
import { placeholdersIn } from "@/lib/core/plan/placeholders";
import { checksAfter, pointOfNoReturnOf } from "@/lib/core/plan/safeguards";
import { stepsOf } from "@/lib/core/plan/steps";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { placeholderMeanings, planNotes } from "@/lib/core/platforms/commands/commands-for";
import { rememberCluster } from "@/lib/core/platforms/commands/guard";
import { drainEffectOf } from "@/lib/core/rehearsal/effect";
import { keepsVersions } from "@/lib/core/rules/nodes/node-limits";
import { RULES } from "@/lib/core/rules/registry";
import { isDecisiveRule } from "@/lib/core/rules/rule";
import { formatMinorOrNull, type Minor } from "@/lib/core/versions/kubernetes";
import { affectedBy } from "./affected";
import type { Assessment } from "./assessment";
import type { Criteria } from "./criteria";
import type { Examination, Question } from "./examine";
import { examine, kindsNeeded } from "./examine";
import { toFindingRecord } from "./finding-record";
import { hasOwnerEvidence, ownerLookup } from "./owners";
import { findingsOf, type RuleResult } from "./run-rules";
import type { FindingRecord, Readiness, UnjudgedPool } from "./schema";
import { lowestOf, supportOf } from "./support";
import { formatTarget, maxTargetOf, resolveRelease } from "./target";
import { leavesUnknown } from "./verdict";
import { waiverNotices, waiversOf } from "./waivers";

const NEVER_CHECKED =
  "No verdict covers what applications do, add-ons that Skewboard does not know, or settings that no API shows, such as a kubelet's flags.";

const OWNERS_UNREAD = "Some findings may lack an owner, because not all pods and namespaces were read.";

/** Whether the control plane, and then every node, can go to the target from the cluster as it stands. */
export function readinessOf(assessment: Assessment, question: Question, criteria: Criteria): Readiness {
  const blank = unread(assessment, question, criteria);
  const { name, cluster, capture } = assessment;
  if (!cluster || !capture) return blank;

  const examination = examine({ ...assessment, cluster, capture }, question, criteria);
  const { target, results, judgement } = examination;
  const findings = findingsOf(results);
  const counted = findings.filter(({ waiver }) => !waiver);
  const current = cluster.controlPlane?.oldest;
  const waiversForNotices = [
    ...waiversOf(criteria.waivers, name),
    ...criteria.waivers.filter(({ misaddressed }) => misaddressed),
  ];
  const goal = { target: formatTarget(question.target, cluster.controlPlane), roll: blank.roll };
  const ownersOf = ownerLookup(capture, criteria.ownerLabels);
  const recordOf = (finding: Finding): FindingRecord => toFindingRecord(finding, ownersOf);
  const mayLackOwners =
    criteria.ownerLabels.length > 0 &&
    !hasOwnerEvidence(capture) &&
    counted.some(
      ({ severity, objects = [] }) =>
        isDecisive(severity) && objects.some((object) => ownersOf({ objects: [object], nodes: [] }).length === 0),
    );
  const context: PlanContext = { cluster, name, live: assessment.kind === "live", kubeconfig: criteria.kubeconfig };
  const asked = kindsNeeded(question, criteria);
  const wasRead = (kind: KindName): boolean => asked.includes(kind) && evidenceOf(capture, kind).state !== "missing";

  return {
    ...blank,
    ...judgement,
    clusterUid: cluster.uid,
    ownersComplete: !mayLackOwners,
    current: formatMinorOrNull(current),
    ...goal,
    maxTarget: formatMinorOrNull(maxTargetOf(cluster)),
    findings: counted.map(recordOf),
    waived: findings.flatMap((finding) => {
      const { waiver } = finding;
      return waiver ? { ...recordOf(finding), reason: waiver.reason, until: waiver.until ?? null } : [];
    }),
    passed: results.filter(({ findings, gap }) => findings.length === 0 && !gap).map(({ rule }) => rule.id),
    notChecked: results.flatMap((result) => {
      const { rule, gap } = result;
      const decisive = leavesUnknown(result, question.requireAll ?? false);
      if (!gap) return [];
      const pools = gap.nodes && { pools: unjudgedByPool(gap.nodes, cluster) };
      return { rule: rule.id, cause: gap.cause, reason: gap.reason, title: rule.title, decisive, ...pools };
    }),
    ...planOf(examination, goal, counted, context, capture),
    affected: affectedBy(drainsOf(cluster, examination.moves), cluster, evidenceOf(capture, "pods")),
    addons: wasRead("pods") ? addonsOf(cluster, capture, target, criteria) : [],
    savedAt:
      assessment.kind === "file" && !assessment.undated ? dataTimeOf(assessment.observedAt, capture.capturedAt) : null,
    support: supportOf(cluster, criteria, target),
    lowest: lowestOf(cluster),
    notices: [
      ...capture.notices,
      ...(question.manifests ?? []).map(({ summary }) => summary),
      ...(mayLackOwners ? [OWNERS_UNREAD] : []),
      ...patchNotices(cluster, resolveRelease(question.target, cluster.controlPlane)),
      ...waiverNotices(waiversForNotices, unusedWaivers(results, criteria), criteria.today),
      ...lifecycleNotices(criteria.lifecycle, criteria.today, [current, target].filter(isPresent)),
    ],
    platform: cluster.platform.id,
    workloadsReadAt: wasRead("pods") && wasRead("budgets") ? capture.capturedAt : null,
  };
}

function unjudgedByPool(nodes: readonly ClusterNode[], { realNodes }: Cluster): UnjudgedPool[] {
  const sizes = countBy(realNodes, ({ pool }) => pool);
  return [...countBy(nodes, ({ pool }) => pool)].map(([name, unjudged]) => ({
    name,
    unjudged,
    nodes: sizes.get(name) ?? unjudged,
  }));
}

type Plan = Pick<
  Readiness,
  "strategy" | "plan" | "drains" | "planNotes" | "placeholders" | "pointOfNoReturn" | "checksAfter"
>;

function planOf(
  { strategy, moves, movesBy }: Examination,
  { target, roll }: Pick<Readiness, "target" | "roll">,
  findings: readonly Finding[],
  context: PlanContext,
  capture: Capture,
): Plan {
  const { cluster } = context;
  const drainsBy = (each: Strategy): number => drainsOf(cluster, each === strategy ? moves : movesBy(each)).length;
  const plan = stepsOf(moves, findings, context, (move) => drainEffectOf(move, cluster, capture));
  const notes = [
    ...(moves.length > 0 ? rememberCluster(context) : []),
    // These notes are about pausing automatic node upgrades, which only a change of minor triggers.
    ...(moves.every(keepsMinor) ? [] : planNotes(context, moves)),
  ];
  const pointOfNoReturn = pointOfNoReturnOf(plan, context);
  const version = keepsVersions({ cluster, moves }) ? null : target;
  const checks = moves.length > 0 ? checksAfter(version, roll, context) : [];
  const lines = [
    ...[...notes, ...checks].flatMap(({ commands }) => commands),
    ...plan.flatMap(({ command, commands }) => [command ?? "", ...commands]),
    ...(pointOfNoReturn?.backup.commands ?? []),
  ];
  return {
    strategy,
    plan,
    drains: { "fewest-drains": drainsBy("fewest-drains"), lockstep: drainsBy("lockstep") },
    planNotes: notes,
    placeholders: placeholdersIn(lines, placeholderMeanings(cluster)),
    pointOfNoReturn,
    checksAfter: checks,
  };
}

function addonsOf(cluster: Cluster, capture: Capture, target: Minor | null, criteria: Criteria): Readiness["addons"] {
  return installedAddons(evidenceOf(capture, "pods").items, cluster.platform, criteria.addons).map((addon) => {
    const { name, title, version, status } = toAddonRecord("", addon, target, criteria.today);
    return { name, title, version, status };
  });
}

/**
 * When the data was current. A CSV or a snapshot states that in `observedAt`, while a list of objects shows it only by
 * its newest timestamp, `capturedAt`.
 */
function dataTimeOf(observedAt: string | null, capturedAt: string): string {
  return observedAt !== null && Date.parse(observedAt) < Date.parse(capturedAt) ? observedAt : capturedAt;
}

/** Only a rule that ran in full can show that a waiver of it matches nothing. */
function unusedWaivers(results: readonly RuleResult[], { waivers }: Criteria): Set<Waiver> {
  const used = new Set(results.flatMap(({ usedWaivers }) => usedWaivers));
  const ran = new Set(results.filter(({ gap }) => !gap || gap.cause === "not-applicable").map(({ rule }) => rule.id));
  return new Set(waivers.filter((waiver) => ran.has(waiver.rule) && !used.has(waiver)));
}

/** The answer for a cluster that could not be read. */
function unread({ name, kind, error, observedAt }: Assessment, question: Question, criteria: Criteria): Readiness {
  const reason = error?.message ?? "The cluster has not been read yet.";
  return {
    cluster: name,
    label: settingsOf(criteria.clusters, name).alias ?? shortName(name),
    source: kind,
    clusterUid: null,
    owner: null,
    ownersComplete: true,
    current: null,
    target: formatTarget(question.target, null),
    roll: [...(question.roll ?? [])],
    verdict: "unknown",
    summary: `Unknown: the cluster ${error ? "could not be read" : "has not been read yet"}.`,
    maxTarget: null,
    findings: [],
    waived: [],
    passed: [],
    notChecked: RULES.map((rule) => ({
      rule: rule.id,
      cause: "failed",
      reason,
      title: rule.title,
      decisive: isDecisiveRule(rule),
    })),
    toSettle: [error?.hint ?? reason],
    missingEvidence: [],
    neverChecked: NEVER_CHECKED,
    strategy: question.strategy ?? "fewest-drains",
    plan: [],
    drains: { "fewest-drains": 0, lockstep: 0 },
    planNotes: [],
    placeholders: [],
    pointOfNoReturn: null,
    checksAfter: [],
    affected: { pools: [], workloads: [], workloadCount: null },
    addons: [],
    support: [],
    lowest: [],
    notices: [],
    platform: null,
    asOf: criteria.today,
    supportDatesAsOf: criteria.lifecycle.asOf,
    observedAt,
    savedAt: null,
    workloadsReadAt: null,
    error,
  };
}
