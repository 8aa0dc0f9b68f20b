// Fixes for risks that rules find without a rehearsal: all replicas restarting at once, a lost local disk, or a new
// node in another zone. Each function takes the workloads at risk, and returns advice for those that its fix helps.
import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { ClusterNode } from "@/lib/core/model/node";
import { budgetOwnerOf } from "@/lib/core/operators/registry";
import { budgetLookup, targetOf } from "../eviction";
import { type WorkloadChange, withWorkloadChanges } from "../input";
import { isLive, isReplicated } from "../pods";
import { withCopiesOf } from "./capacity";
import type { JointTrials } from "./joint-trials";

type Advice = ReadonlyMap<string, string>;

export const SPARE_REPLICA = "at least 2 replicas and a PodDisruptionBudget with maxUnavailable: 1";

/** Finds a fix for each workload whose replicas would all stop at once. `stopped` holds one pod of each. */
export function keepOneReplicaUp(stopped: readonly Pod[], trials: JointTrials): Advice {
  const { pods, budgets } = trials.input;
  const namespaces = new Set(stopped.map(({ namespace }) => namespace));
  const replicasOf = groupBy(
    pods.filter((pod) => namespaces.has(pod.namespace) && isLive(pod)),
    workloadOf,
  );
  const budgetsOf = budgetLookup(budgets);
  const changesFor = (pod: Pod): WorkloadChange[] => {
    const replicas = replicasOf.get(workloadOf(pod)) ?? [];
    const isOwn = (budget: Budget): boolean => budget.expectedPods === replicas.length && !budgetOwnerOf(budget);
    // The model cannot tell what volume a second replica would get.
    const needsVolume = replicas.length === 1 && pod.claims.length > 0;
    if (needsVolume || !isReplicated(pod) || !replicas.every(({ ready }) => ready)) return [];
    if (!budgetsOf(pod).every(isOwn)) return [];
    const second = { ...pod, name: `${pod.controller?.name}-1`, nodeName: null, ready: false, phase: "Pending" };
    const addedPods = replicas.length === 1 ? [second] : [];
    const budget = { replaces: budgetsOf(pod), with: budgetAllowingOneDown(pod, replicas.length, addedPods.length) };
    return [{ advice: SPARE_REPLICA, addedPods, budget }];
  };
  return trials.run(new Map(stopped.map((pod) => [workloadOf(pod), changesFor(pod)])), withWorkloadChanges);
}

function budgetAllowingOneDown(pod: Pod, healthy: number, added: number): Budget {
  return {
    namespace: pod.namespace,
    name: targetOf(pod),
    selector: null,
    target: targetOf(pod),
    minAvailable: null,
    maxUnavailable: 1,
    unhealthyPodEvictionPolicy: null,
    statusOutdated: false,
    disruptionsAllowed: 1 - added,
    currentHealthy: healthy,
    desiredHealthy: healthy + added - 1,
    expectedPods: healthy + added,
    blockedSince: null,
    syncFailure: null,
  };
}

/** Tries moving each workload's local volumes to storage that other nodes can mount. */
export function moveLocalVolumes(local: ReadonlyMap<string, readonly Volume[]>, trials: JointTrials): Advice {
  const moving = (volumes: readonly Volume[]): WorkloadChange => ({
    advice: `move the data of ${listOf(volumes.map(({ claim }) => claim))} to storage that other nodes can mount`,
    volume: (volume) => (volumes.includes(volume) ? { ...volume, affinityTerms: null } : volume),
  });
  return trials.run(new Map([...local].map(([workload, own]) => [workload, [moving(own)]])), withWorkloadChanges);
}

/**
 * Tries adding a node to each zone in which a workload's node is the only one. The rehearsal assumes that the
 * replacements of those nodes land in other zones.
 */
export function addNodesInZones(lone: ReadonlyMap<string, readonly ClusterNode[]>, trials: JointTrials): Advice {
  const adding = (nodes: readonly ClusterNode[]) => {
    const places = nodes.map(({ name, zone }) => `${zone} (like ${name})`);
    const each = nodes.length > 1 ? "each of " : "";
    return { advice: `add a pool of 1 node that is confined to ${each}${listOf(places)}`, nodes };
  };
  return trials.run(new Map([...lone].map(([workload, nodes]) => [workload, [adding(nodes)]])), (input, chosen) => {
    const originals = unique([...chosen.values()].flatMap(({ nodes }) => nodes));
    const elsewhere = ({ pool, zone }: ClusterNode): ClusterNode | undefined =>
      input.cluster.realNodes.find((other) => other.pool === pool && other.zone !== zone);
    const successors = new Map(originals.map((node) => [node.name, elsewhere(node) ?? node]));
    return withCopiesOf(originals, { ...input, successors });
  });
}
