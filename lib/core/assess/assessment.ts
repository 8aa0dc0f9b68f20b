import { append } from "@/lib/core/common/collections";
import type { Capture } from "@/lib/core/evidence/capture";
import { withKinds } from "@/lib/core/evidence/capture";
import type { NamedSource, Reading } from "@/lib/core/evidence/reading";
import type { Cluster } from "@/lib/core/model/cluster";
import type { Finding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { RULES } from "@/lib/core/rules/registry";
import type { Situation } from "@/lib/core/rules/rule";
import { clusterOf } from "./cluster-of";
import { type Criteria, criteriaFor } from "./criteria";
import type { Row } from "./rows";
import { rowMakerFor } from "./rows";
import type { RuleResult } from "./run-rules";
import { findingsOf, runRule } from "./run-rules";
import { waiversOf } from "./waivers";

/** A cluster as judged today. Every answer, on a page or in a terminal, is made from these. */
export interface Assessment extends NamedSource, Reading {
  /** Null while there is no capture. */
  readonly cluster: Cluster | null;
  /** Sorted by node name. */
  readonly rows: readonly Row[];
  /** The findings of the rules that flag nodes, worst first. */
  readonly findings: readonly Finding[];
  /** Says which nodes could not be compared with a standard, since their rows would otherwise look compliant. */
  readonly uncompared?: string;
}

const NO_ROWS: readonly Row[] = [];
const ROWS_PER_STEP = 500;

export function assess(identity: NamedSource, reading: Reading, criteria: Criteria): Assessment {
  const steps = assessInSteps(identity, reading, criteria);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** `assess` as a generator. It yields between small pieces of work, so that a server can answer requests meanwhile. */
export function* assessInSteps(
  { name, kind }: NamedSource,
  reading: Reading,
  criteria: Criteria,
): Generator<void, Assessment> {
  const { capture } = reading;
  if (!capture) return { name, kind, ...reading, cluster: null, rows: NO_ROWS, findings: [] };

  const cluster = clusterOf(capture, criteria);
  const situation: Situation = {
    capture,
    cluster,
    target: null,
    moves: [],
    drained: new Map(),
    ...criteriaFor(name, criteria),
  };
  const waivers = waiversOf(criteria.waivers, name);
  const results: RuleResult[] = [];
  for (const rule of RULES.filter(({ id, flagsNodes }) => flagsNodes && !criteria.skip.includes(id))) {
    yield;
    results.push(runRule(rule, situation, waivers));
  }
  const findings = findingsOf(results);
  const uncompared = results.find(({ rule, gap }) => rule.id === "standard" && gap?.cause === "no-input")?.gap?.reason;
  const findingsByNode = new Map<ClusterNode, Finding[]>();
  for (const finding of findings) {
    yield;
    for (const node of finding.nodes) append(findingsByNode, node, finding);
  }
  const rowOf = rowMakerFor(name, cluster, findingsByNode, criteria);
  const rows: Row[] = [];
  for (let start = 0; start < cluster.nodes.length; start += ROWS_PER_STEP) {
    yield;
    rows.push(...cluster.nodes.slice(start, start + ROWS_PER_STEP).map(rowOf));
  }
  return { name, kind, ...reading, cluster, rows, findings, uncompared };
}

/** Adds the evidence that only readiness needs, such as pods, which is read separately from the inventory's. */
export function withEvidence(assessment: Assessment, later: Capture | null): Assessment {
  return assessment.capture && later ? { ...assessment, capture: withKinds(assessment.capture, later) } : assessment;
}
