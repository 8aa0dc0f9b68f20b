// A cluster at the end of an upgrade, for tests that change one thing about it.
import { clusterOf } from "@/lib/core/assess/cluster-of";
import { BUDGETS } from "@/lib/core/evidence/kinds/budgets";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import type { RawBudget, RawNode, RawPod } from "@/lib/core/evidence/wire";
import { BUNDLED_ADDONS } from "@/lib/core/reference/addons/catalogue";
import { baselineOf } from "@/lib/core/rollout/baseline";
import { RolloutLog } from "@/lib/core/rollout/log";
import { type Acceptance, type Verification, verificationOf } from "@/lib/core/rollout/verification";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import { type AssessmentOptions, assessmentOf, captureFor, criteriaOf, listed, NOW } from "./clusters";
import { type NodeOptions, rawNode } from "./objects";
import { type PodOptions, rawPod } from "./pods";

export interface ClusterWithPods extends AssessmentOptions {
  /** The pods of every namespace. */
  workloads?: RawPod[];
  budgets?: RawBudget[];
}

export interface VerifyOptions extends ClusterWithPods {
  /** A version, "current", or null for none. */
  target?: string | null;
  roll?: string[];
  before?: ClusterWithPods;
  accepted?: Acceptance[];
}

export function withWorkloads<Options extends ClusterWithPods>({ workloads = [], budgets = [], ...options }: Options) {
  return {
    ...options,
    evidence: { pods: listed(PODS, workloads), budgets: listed(BUDGETS, budgets), ...options.evidence },
  };
}

export function verificationFor({
  target = "1.34",
  roll = [],
  before,
  accepted = [],
  ...options
}: VerifyOptions = {}): Verification {
  const earlier = before && captureFor(withWorkloads(before));
  const baseline = earlier ? baselineOf("prod", clusterOf(earlier, criteriaOf()), earlier, BUNDLED_ADDONS) : null;
  return verificationOf(
    assessmentOf(withWorkloads(options)),
    {
      version: target === null || target === "current" ? target : parseTargetVersion(target),
      roll,
      baseline,
      accepted,
    },
    { catalogue: BUNDLED_ADDONS, log: new RolloutLog(), now: Date.parse(NOW) },
  );
}

/** A node of a pool that has a size of its own, unlike Karpenter's. */
export function fixedNode(name: string, pool: string, options: NodeOptions = {}): RawNode {
  return rawNode(name, { ...options, labels: { "cloud.google.com/gke-nodepool": pool, ...options.labels } });
}

/** `count` pods of one owner, of which the first `ready` are. */
export function replicas(owner: string, count: number, ready: number = count, options: PodOptions = {}): RawPod[] {
  const name = owner.split("/")[1] ?? "";
  return Array.from({ length: count }, (_, index) =>
    rawPod(`${name}-${index}`, { owner, labels: { app: name }, ready: index < ready, ...options }),
  );
}
