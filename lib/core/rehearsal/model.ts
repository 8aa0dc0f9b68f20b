// The evidence in the form that a simulation needs. Nothing here changes while one runs.
import { groupBy, unique } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { ClusterNode } from "@/lib/core/model/node";
import type { RehearsalInput } from "./input";
import type { Drain, ModelNode } from "./nodes";
import { modelNodesOf } from "./nodes";
import type { PodClass } from "./pod-classes";
import { classifier } from "./pod-classes";
import type { Topology } from "./pod-groups";
import { PodGroups } from "./pod-groups";
import { isLive, ordinalOf } from "./pods";
import { replacementLookup } from "./replacement";
import { amountsOf, requestsOf } from "./resources";
import { type StorageLookup, storageLookup } from "./storage";

/** Stands for a pod, and for all its later replacements unless it has a `replacement`. */
export interface ModelPod {
  readonly pod: Pod;
  readonly podClass: PodClass;
  /** Where it runs today. Null if it is waiting for a node. */
  readonly nodeToday: ModelNode | null;
  /** Whether the pod becomes ready once it is placed on a node. */
  readonly getsReady: boolean;
  /** Its place in an ordered StatefulSet, and otherwise zero. */
  readonly ordinal: number;
  /** Set if its controller would make a different pod, from a changed template or without a resize. */
  readonly replacement?: ModelPod;
}

export interface ClusterModel {
  readonly nodes: readonly ModelNode[];
  readonly drains: readonly Drain[];
  readonly pods: readonly ModelPod[];
  /** For each node, the pods that a new node like it would run too, such as those of DaemonSets. */
  readonly perNodePods: ReadonlyMap<ClusterNode | undefined, readonly ModelPod[]>;
  /** How many healthy pods each budget counts when the first drain begins. */
  readonly healthyAtStart: ReadonlyMap<Budget, number>;
  /** The names of the resources that some pod requests. */
  readonly resources: readonly string[];
  /** A flat table of allocatable amounts, with a row for each node and a column for each of `resources`. */
  readonly allocatable: Float64Array;
  readonly storageOf: StorageLookup;
  readonly topologies: readonly Topology[];
  readonly lowestPriority: number;
  readonly canScaleUp: boolean;
}

export function modelOf(input: RehearsalInput): ClusterModel {
  const { nodes, drains } = modelNodesOf(input);
  const nodeNamed = new Map(nodes.map((node) => [node.name, node]));
  const live = input.pods.filter((pod) => isLive(pod) && (pod.nodeName === null || nodeNamed.has(pod.nodeName)));
  const replacements = replacementsOf(live, input);
  const placements = unique([...live, ...replacements.values()].map(({ placement }) => placement));
  const resources = unique(placements.flatMap((placement) => [...requestsOf(placement).keys()]));
  const groups = new PodGroups(nodes);
  for (const { placement } of replacements.values()) groups.relationsOf(placement);
  const classOf = classifier({ ...input, pods: live }, nodes, resources, groups);

  const recovering = recoveringBudgets(live, classOf);
  const pods = live.map((pod): ModelPod => {
    const podClass = classOf(pod);
    const nodeToday = nodeNamed.get(pod.nodeName ?? "") ?? null;
    const ordinal = podClass.isOrdered ? ordinalOf(pod) : 0;
    const today = {
      pod,
      podClass,
      nodeToday,
      ordinal,
      getsReady: pod.ready || !nodeToday || recovering.has(podClass.budget),
    };
    const next = replacements.get(pod);
    return next ? { ...today, replacement: { ...today, pod: next, podClass: classOf(next) } } : today;
  });
  const healthyAtStart = (budget: Budget): number => recovering.get(budget) ?? budget.currentHealthy;
  return {
    nodes,
    drains,
    pods,
    perNodePods: groupBy(
      pods.filter(({ podClass }) => podClass.isPerNode),
      ({ nodeToday }) => nodeToday?.original,
    ),
    healthyAtStart: new Map(input.budgets.map((budget) => [budget, healthyAtStart(budget)])),
    resources,
    allocatable: allocatableOf(nodes, resources, pods),
    storageOf: storageLookup(input, nodes),
    topologies: [...groups.topologies.values()],
    lowestPriority: placements.reduce((lowest, { priority }) => Math.min(lowest, priority), Number.POSITIVE_INFINITY),
    canScaleUp: nodes.some(({ scaleUp }) => scaleUp),
  };
}

/** The replacements that differ from their pods. Each keeps its pod's name and volumes. */
function replacementsOf(pods: readonly Pod[], input: RehearsalInput): Map<Pod, Pod> {
  const replacementOf = replacementLookup(input.pods, input.workloads);
  const replacements = new Map<Pod, Pod>();
  for (const pod of pods) {
    const next = replacementOf(pod);
    if (next !== pod) replacements.set(pod, { ...pod, labels: next.labels, placement: next.placement });
  }
  return replacements;
}

/**
 * A pod that has a node and is not ready is assumed to stay that way. But if such pods use up a budget, no drain can
 * proceed until they recover, so the rehearsal starts after that. Returns those budgets, each with its number of
 * healthy pods by then.
 */
function recoveringBudgets(pods: readonly Pod[], classOf: (pod: Pod) => PodClass): Map<Budget | null, number> {
  const recovering = new Map<Budget | null, number>();
  const unready = pods.filter(({ ready }) => !ready);
  for (const [budget, members] of groupBy(unready, (pod) => classOf(pod).budget)) {
    const pending = members.filter(({ nodeName }) => nodeName === null).length;
    if (!budget || budget.currentHealthy + pending > budget.desiredHealthy) continue;
    recovering.set(budget, Math.min(budget.expectedPods, budget.currentHealthy + members.length - pending));
  }
  return recovering;
}

/**
 * A node that does not report its allocatable resources never counts as full. A resource that pods get without their
 * node listing it, as with dynamic resource allocation, is not counted either.
 */
function allocatableOf(
  nodes: readonly ModelNode[],
  resources: readonly string[],
  pods: readonly ModelPod[],
): Float64Array {
  const listed = nodes.map(({ original }) => original.allocatable && amountsOf(original.allocatable));
  const comesFromElsewhere = (name: string): boolean =>
    listed.some((amounts) => amounts && !amounts.has(name)) &&
    pods.some(
      ({ pod, nodeToday }) =>
        nodeToday && listed[nodeToday.index]?.has(name) === false && requestsOf(pod.placement).has(name),
    );
  const unlisted = resources.map((name) => (comesFromElsewhere(name) ? Number.POSITIVE_INFINITY : 0));
  return Float64Array.from(
    listed.flatMap((amounts) =>
      resources.map((name, index) =>
        amounts ? (amounts.get(name) ?? unlisted[index] ?? 0) : Number.POSITIVE_INFINITY,
      ),
    ),
  );
}
