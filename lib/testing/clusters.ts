// Clusters for tests: start from a healthy one and change what matters.
import { isPresent } from "@/lib/common/collections";
import { BUNDLED_LIFECYCLE } from "@/lib/lifecycle/bundled";
import { factsOf } from "@/lib/model/cluster";
import { toComponentPod } from "@/lib/model/component-pod";
import { toNode } from "@/lib/model/node";
import type { PolicyChoice } from "@/lib/model/skew";
import {
  type ClusterSnapshot,
  known,
  type Missing,
  missing,
  splitComponentPods,
  toServerVersion,
  type Workloads,
} from "@/lib/model/snapshot";
import type { RawNode, RawPod, RawVersion } from "@/lib/model/wire";
import type { RuleContext } from "@/lib/rules/rule";
import { rawNode } from "./objects";

export const TODAY = "2026-12-25";
export const NOW = `${TODAY}T12:00:00.000Z`;
export const FORBIDDEN = missing("failed", "Needs permission to list pods.");

export interface ClusterOptions {
  server?: string | RawVersion | null;
  nodes?: RawNode[];
  /** The pods of kube-system. */
  pods?: RawPod[] | Missing;
  policy?: PolicyChoice;
}

export function snapshotOf({
  server = "v1.34.3",
  nodes = [rawNode("a"), rawNode("b")],
  pods = [],
}: ClusterOptions): ClusterSnapshot {
  return {
    server:
      server === null
        ? missing("no-input", "The control plane's version is not known.")
        : known(toServerVersion(typeof server === "string" ? { gitVersion: server } : server)),
    nodes: nodes.map(toNode),
    ...splitComponentPods(Array.isArray(pods) ? known(pods.map(toComponentPod).filter(isPresent)) : pods),
  };
}

export function clusterOf(options: ClusterOptions = {}) {
  return factsOf(snapshotOf(options), { poolLabels: [], policy: options.policy ?? "auto" });
}

export function workloadsOf(overrides: Partial<Workloads> = {}): Workloads {
  const none = known([]);
  return {
    readAt: NOW,
    pods: none,
    budgets: none,
    daemonSets: none,
    apiServices: none,
    deprecatedApis: none,
    ...overrides,
  };
}

export interface ContextOptions extends ClusterOptions {
  target?: number | null;
  workloads?: Partial<Workloads>;
  /** By default, every real node below the target. */
  drained?: string[];
  today?: string;
}

export function contextOf(options: ContextOptions = {}): RuleContext {
  const cluster = clusterOf(options);
  const { target = null, today = TODAY } = options;
  const drained = cluster.realNodes.filter(
    (node) => options.drained?.includes(node.name) ?? (node.kubelet.minor ?? 0) < (target ?? 0),
  );
  return {
    cluster,
    target,
    drained: new Map(drained.map((node) => [node.name, node])),
    workloads: workloadsOf(options.workloads),
    lifecycle: BUNDLED_LIFECYCLE,
    today,
  };
}
