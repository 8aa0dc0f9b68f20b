// Clusters for tests: start from a healthy one and change what matters.

import type { Assessment } from "@/lib/core/assess/assessment";
import { assess } from "@/lib/core/assess/assessment";
import { clusterOf as clusterOfCapture } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import type { Question } from "@/lib/core/assess/examine";
import { readinessOf } from "@/lib/core/assess/readiness";
import type { Readiness } from "@/lib/core/assess/schema";
import type { Capture, EvidenceByKind } from "@/lib/core/evidence/capture";
import { byKind, captureOf } from "@/lib/core/evidence/capture";
import type { ResourceKind } from "@/lib/core/evidence/kind";
import { recordsOf } from "@/lib/core/evidence/kind";
import { COMPONENT_PODS } from "@/lib/core/evidence/kinds/component-pods";
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { INVENTORY_KINDS, KIND_NAMES } from "@/lib/core/evidence/registry";
import type { RawNode, RawPod } from "@/lib/core/evidence/wire";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ComponentPod } from "@/lib/core/model/component-pod";
import type { Evidence } from "@/lib/core/model/evidence";
import { complete, missing } from "@/lib/core/model/evidence";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import type { PolicyChoice } from "@/lib/core/model/skew";
import { defaultStrategy, planMoves } from "@/lib/core/plan/moves";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { BUNDLED_ADDONS } from "@/lib/core/reference/addons/catalogue";
import { evaluateCel } from "@/lib/core/rules/admission/cel";
import type { Situation } from "@/lib/core/rules/rule";
import { rawNode } from "./objects";

export const TODAY = "2026-12-25";
export const NOW = `${TODAY}T12:00:00.000Z`;
export const FORBIDDEN = missing("failed", "Needs permission to list pods.");

/** Complete evidence of a kind, from its objects. */
export function listed<Item>(kind: ResourceKind<Item>, objects: readonly unknown[]): Evidence<Item> {
  return complete(recordsOf(kind, objects));
}

/** The same evidence for every kind that the inventory does not read. */
export function beyondInventory(evidence: Evidence<never>): EvidenceByKind {
  return byKind(KIND_NAMES.filter((name) => !INVENTORY_KINDS.includes(name)).map((name) => [name, evidence]));
}

export interface ClusterOptions {
  server?: string | ReportedVersion | null;
  nodes?: RawNode[];
  /** The pods of kube-system. */
  pods?: RawPod[] | Evidence<ComponentPod>;
  /** Other kinds, which are otherwise complete and empty. */
  evidence?: EvidenceByKind;
  policy?: PolicyChoice;
}

export function captureFor({
  server = "v1.34.3",
  nodes = [rawNode("a"), rawNode("b")],
  pods = [],
  evidence,
}: ClusterOptions = {}): Capture {
  return captureOf(NOW, {
    server:
      server === null
        ? missing("no-input", "The control plane's version is not known.")
        : complete([typeof server === "string" ? { gitVersion: server } : server]),
    nodes: listed(NODES, nodes),
    componentPods: Array.isArray(pods) ? listed(COMPONENT_PODS, pods) : pods,
    ...beyondInventory(complete([])),
    ...evidence,
  });
}

export function clusterFor(options: ClusterOptions = {}): Cluster {
  return clusterOfCapture(captureFor(options), { poolLabels: [], policy: options.policy ?? "auto" });
}

export interface SituationOptions extends ClusterOptions {
  target?: number | null;
  /** By default, every real node below the target. */
  drained?: string[];
  today?: string;
}

export function situationOf(options: SituationOptions = {}): Situation {
  const cluster = clusterFor(options);
  const { target = null, today = TODAY } = options;
  const drained = cluster.realNodes.filter(
    (node) => options.drained?.includes(node.name) ?? (node.kubelet.minor ?? 0) < (target ?? 0),
  );
  return {
    capture: captureFor(options),
    cluster,
    target,
    moves: target === null ? [] : planMoves(cluster, target, defaultStrategy(cluster)),
    drained: new Map(drained.map((node) => [node.name, node])),
    lifecycle: BUNDLED_LIFECYCLE,
    addons: BUNDLED_ADDONS,
    standards: [],
    advisories: [],
    today,
    evaluateCel,
  };
}

export function criteriaOf(overrides: Partial<Criteria> = {}): Criteria {
  return {
    poolLabels: [],
    poolOrder: [],
    ownerLabels: [],
    policy: "auto",
    skip: [],
    waivers: [],
    clusters: [],
    lifecycle: BUNDLED_LIFECYCLE,
    addons: BUNDLED_ADDONS,
    standards: [],
    advisories: [],
    patchWithinDays: {},
    today: TODAY,
    ...overrides,
  };
}

export interface AssessmentOptions extends ClusterOptions {
  name?: string;
  state?: "ready" | "stale";
  criteria?: Partial<Criteria>;
}

export function assessmentOf(options: AssessmentOptions = {}): Assessment {
  const { name = "prod", state = "ready" } = options;
  const error = state === "stale" ? { code: "unreachable", message: "The cluster does not answer." } : null;
  const reading = { state, capture: captureFor(options), observedAt: NOW, error };
  return assess({ name, kind: "live" }, reading, criteriaOf(options.criteria));
}

export function readinessFor(options: AssessmentOptions & Partial<Question> = {}): Readiness {
  const { target = "next", roll, strategy, nodesOnly = false, requireAll } = options;
  return readinessOf(
    assessmentOf(options),
    { target, roll, strategy, nodesOnly, requireAll },
    criteriaOf(options.criteria),
  );
}

/** Nodes named after their kubelet's minor: n31, n34. */
export function nodesAt(...minors: number[]): RawNode[] {
  return minors.map((minor) => rawNode(`n${minor}`, { kubelet: `v1.${minor}.2` }));
}
