import { listOf } from "@/lib/core/common/text";
import { evidenceOf, withManifests } from "@/lib/core/evidence/capture";
import type { ManifestReading } from "@/lib/core/evidence/manifest";
import type { KindName } from "@/lib/core/evidence/registry";
import { INVENTORY_KINDS } from "@/lib/core/evidence/registry";
import { withDecidingKinds } from "@/lib/core/evidence/relevance";
import type { Move, Strategy } from "@/lib/core/model/move";
import { ALL_POOLS, absentPools, type Roll, withAbsentPools } from "@/lib/core/model/roll";
import { defaultStrategy, drainsOf, planMoves } from "@/lib/core/plan/moves";
import { rankPools } from "@/lib/core/plan/pool-order";
import { evaluateCel } from "@/lib/core/rules/admission/cel";
import { RULES } from "@/lib/core/rules/registry";
import type { Gap, Rule, Situation } from "@/lib/core/rules/rule";
import { needsOnlyNodes } from "@/lib/core/rules/rule";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { Assessment } from "./assessment";
import { type Criteria, criteriaFor } from "./criteria";
import { OWNER_KINDS } from "./owners";
import type { RuleResult } from "./run-rules";
import { runRule } from "./run-rules";
import { successorsOf } from "./successors";
import type { TargetChoice } from "./target";
import { formatTarget, maxTargetOf, resolveRelease, resolveTarget } from "./target";
import type { Judgement } from "./verdict";
import { judge } from "./verdict";
import { waiversOf } from "./waivers";

export interface Question {
  readonly target: TargetChoice;
  /** Pools whose every node is also to get a new image or OS. */
  readonly roll?: Roll;
  readonly strategy?: Strategy;
  readonly nodesOnly: boolean;
  /** Missing evidence makes the verdict unknown even for a rule that can only warn. */
  readonly requireAll?: boolean;
  /** Manifests that the user is going to apply. They are judged with the cluster, but are not stored with it. */
  readonly manifests?: readonly ManifestReading[];
}

export interface Examination {
  readonly target: Minor | null;
  readonly strategy: Strategy;
  readonly moves: readonly Move[];
  /** The moves that another strategy would take to the same goal. */
  movesBy(strategy: Strategy): readonly Move[];
  readonly results: readonly RuleResult[];
  readonly judgement: Judgement;
}

const STALE: Gap = {
  cause: "failed",
  reason: "The data is stale. Restore the connection to the cluster, and ask again.",
};

/** The kinds of evidence that the enabled rules need, beyond those of the inventory. No other kind is read. */
export function kindsNeeded(question: Pick<Question, "nodesOnly">, criteria: Criteria): KindName[] {
  const needs = RULES.filter((rule) => !whySkipped(rule, question, criteria)).flatMap((rule) => rule.needs);
  const forOwners = criteria.ownerLabels.length > 0 && !question.nodesOnly ? OWNER_KINDS : [];
  return withDecidingKinds([...needs, ...forOwners]).filter((name) => !INVENTORY_KINDS.includes(name));
}

/** Plans the upgrade, runs every rule on it and gives the verdict, without the report around it. */
export function examine(
  { name, state, capture, cluster }: Assessment & Pick<Situation, "capture" | "cluster">,
  question: Question,
  criteria: Criteria,
): Examination {
  const { controlPlane } = cluster;
  const target = resolveTarget(question.target, controlPlane);
  const strategy = question.strategy ?? defaultStrategy(cluster);
  const release = resolveRelease(question.target, controlPlane);
  const { roll = [] } = question;
  const poolRanks = rankPools(cluster, evidenceOf(capture, "pods").items, criteria.poolOrder);
  const onlyRolls = question.target === "current" && roll.length > 0;
  const successors = target === null ? undefined : successorsOf(name, cluster, target, criteria);
  const movesBy = (each: Strategy): Move[] =>
    target === null ? [] : planMoves(cluster, target, each, { release, roll, onlyRolls, successors, poolRanks });
  const moves = movesBy(strategy);
  // Without the control plane's version there is no plan, so assume that every node is drained.
  const drains = controlPlane ? drainsOf(cluster, moves) : cluster.realNodes;
  const drained = new Map(drains.map((node) => [node.name, node]));
  const situation: Situation = {
    capture: withManifests(question.manifests?.flatMap(({ manifests }) => manifests) ?? [], capture),
    cluster,
    target,
    moves,
    drained,
    ...criteriaFor(name, criteria),
    evaluateCel,
  };
  const waivers = waiversOf(criteria.waivers, name);
  const stale = state === "stale";

  const results = RULES.map((rule): RuleResult => {
    const skipped = whySkipped(rule, question, criteria);
    if (skipped) return { rule, findings: [], gap: skipped, usedWaivers: [] };
    const result = runRule(rule, situation, waivers);
    return stale ? { ...result, gap: STALE } : result;
  });
  const requireAll = question.requireAll ?? false;
  const behind = cluster.realNodes.filter(({ kubelet }) => (kubelet.minor ?? Infinity) < (target ?? 0)).length;
  const namesVersion = release !== null || target !== controlPlane?.oldest;
  const absent = absentPools(roll, cluster);
  const rolled = roll.filter((name) => !absent.includes(name));
  const judgement = judge({
    goal: goalOf(namesVersion ? formatTarget(question.target, controlPlane) : null, rolled),
    results,
    controlPlane,
    target,
    maxTarget: maxTargetOf(cluster),
    behind,
    stale,
    requireAll,
  });
  const summary = withAbsentPools(judgement.summary, absent);
  return { target, strategy, moves, movesBy, results, judgement: { ...judgement, summary } };
}

function goalOf(version: string | null, roll: Roll): string | null {
  if (roll.length === 0) return version;
  const ofPools = `a roll of ${roll.includes(ALL_POOLS) ? "every pool" : listOf(roll)}`;
  return version ? `${version} and ${ofPools}` : ofPools;
}

function whySkipped(rule: Rule, { nodesOnly }: Pick<Question, "nodesOnly">, { skip }: Criteria): Gap | null {
  if (skip.includes(rule.id)) return { cause: "skipped", reason: "Skipped by --skip or the settings file." };
  return nodesOnly && !needsOnlyNodes(rule) ? { cause: "skipped", reason: "Only the nodes were asked about." } : null;
}
