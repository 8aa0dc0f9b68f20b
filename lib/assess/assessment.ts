import { append } from "@/lib/common/collections";
import { type ClusterFacts, factsOf } from "@/lib/model/cluster";
import type { Severity } from "@/lib/model/finding";
import type { KubeProxy } from "@/lib/model/kube-proxy";
import type { ClusterNode } from "@/lib/model/node";
import { type Skew, skewOf } from "@/lib/model/skew";
import { type ClusterSnapshot, missing, noWorkloads, type Observation } from "@/lib/model/snapshot";
import { RULES } from "@/lib/rules/registry";
import type { RuleContext } from "@/lib/rules/rule";
import type { Criteria } from "./criteria";
import { type Flag, flagsOf, type RuleResult, runRule } from "./run-rules";
import { waiversOf } from "./waivers";

/** A node as judged today. */
export interface Row {
  readonly cluster: string;
  readonly node: ClusterNode;
  readonly kubeProxy: KubeProxy;
  readonly skew: Skew;
  readonly minorsBehind: number | null;
  /** Worst first. */
  readonly flags: readonly Flag[];
  /** Of the flags that are not waived. */
  readonly worst: Severity | null;
}

/** A cluster as judged today. */
export interface Assessment {
  readonly facts: ClusterFacts;
  /** By name. */
  readonly rows: readonly Row[];
  readonly flags: readonly Flag[];
}

/** All that is known of one cluster at one moment. Every answer, on a page or in a terminal, is made from these. */
export interface ClusterView {
  readonly name: string;
  readonly kind: "live" | "file" | "sample";
  readonly observation: Observation;
  readonly assessment: Assessment | null;
}

const NO_FLAGS: readonly Flag[] = [];

export function assess(name: string, snapshot: ClusterSnapshot, criteria: Criteria): Assessment {
  const steps = assessInSteps(name, snapshot, criteria);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Pauses before each rule, so that a server can answer requests in between. */
export function* assessInSteps(
  name: string,
  snapshot: ClusterSnapshot,
  criteria: Criteria,
): Generator<void, Assessment> {
  const facts = factsOf(snapshot, criteria);
  const { lifecycle, today } = criteria;
  const workloads = noWorkloads(today, missing("no-input", "The inventory reads no workloads."));
  const context: RuleContext = { cluster: facts, target: null, drained: new Map(), workloads, lifecycle, today };
  const waivers = waiversOf(criteria.waivers, name);
  const results: RuleResult[] = [];
  for (const rule of RULES.filter(({ id, flagsNodes }) => flagsNodes && !criteria.skip.includes(id))) {
    yield;
    results.push(runRule(rule, context, waivers));
  }
  const flags = flagsOf(results);

  const flagsByNode = new Map<ClusterNode, Flag[]>();
  for (const flag of flags) for (const node of flag.nodes) append(flagsByNode, node, flag);

  const { window } = facts;
  const rows = facts.nodes.map((node): Row => {
    const minor = node.virtual ? null : node.kubelet.minor;
    const own = flagsByNode.get(node) ?? NO_FLAGS;
    return {
      cluster: name,
      node,
      kubeProxy: facts.kubeProxyOf(node),
      skew: skewOf(minor, window),
      minorsBehind: minor === null || window === null ? null : window.ceiling - minor,
      flags: own,
      worst: own.find((flag) => !flag.waiver)?.severity ?? null,
    };
  });
  return { facts, rows, flags };
}

/** Info alone does not flag a node. */
export function isFlagged({ worst }: Row): boolean {
  return worst !== null && worst !== "info";
}

/** A waiver or a skip stops a finding from counting, but puts no node back inside the window. */
export function isOutOfSkew({ skew, flags }: Row): boolean {
  return skew === "too-old" || skew === "too-new" || flags.some(({ rule }) => rule === "kube-proxy-skew");
}
