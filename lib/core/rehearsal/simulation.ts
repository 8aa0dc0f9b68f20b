// One way in which the drains could go: each node in turn is emptied as far as budgets allow, and its pods are placed.
import { unique } from "@/lib/core/common/collections";
import { ClusterState } from "./cluster-state";
import type { Obstacle } from "./filters/filter";
import { Health } from "./health";
import type { Moment } from "./holds";
import { holdOn } from "./holds";
import { memo } from "./memo";
import type { ClusterModel, ModelPod } from "./model";
import type { Drain, ModelNode } from "./nodes";
import { obstaclesTo, whyNoneSuits } from "./obstacles";
import type { RandomChoices } from "./random-choices";
import { Scheduler } from "./scheduler";

/** What can happen to a pod that needs a node, worst first. */
export const INCIDENT_KINDS = [
  /** No node that is left after the upgrade suits it. */
  "no-node-left",
  /** While it waits, its budget refuses the next eviction. */
  "stall",
  /** It is still waiting when the upgrade ends. */
  "stranded",
  /** While it waits, no replica of its workload is ready. */
  "outage",
  /** It waits until the drained node is back. */
  "wait",
  /** An autoscaler adds a node for it. */
  "scale-up",
] as const;
export type IncidentKind = (typeof INCIDENT_KINDS)[number];

/** One kind of trouble for one workload. */
export interface Incident {
  readonly kind: IncidentKind;
  /** The first pod that met it, and why. */
  readonly pod: ModelPod;
  readonly obstacles: readonly Obstacle[];
  /** The nodes at whose drains it happened, in order. */
  readonly nodes: Set<ModelNode>;
}

export interface SimulationResult {
  readonly incidents: readonly Incident[];
  /** For each drain, the highest priority of a pod that has had cause to preempt by its end. */
  readonly preemptingPriorities: readonly number[];
  /** How many drains finished before one began while a pod was still waiting for a node. */
  readonly settledDrains: number;
}

export function simulate(
  model: ClusterModel,
  unexplained: ReadonlySet<string>,
  random: RandomChoices | null,
): SimulationResult {
  const moment = { state: new ClusterState(model), health: new Health(model), unexplained };
  return new Simulation(moment, random).run();
}

class Simulation {
  readonly #scheduler: Scheduler;
  readonly #incidents = new Map<string, Incident>();

  constructor(
    private readonly moment: Moment,
    private readonly random: RandomChoices | null,
  ) {
    this.#scheduler = new Scheduler(moment, random);
  }

  run(): SimulationResult {
    const { state, health } = this.moment;
    const { drains } = state.model;
    const preemptingPriorities: number[] = [];
    let settledDrains = drains.length;
    this.#scheduler.run();
    for (const [index, drain] of drains.entries()) {
      if (!this.#scheduler.isIdle) settledDrains = Math.min(settledDrains, index);
      this.#upgrade(drain);
      preemptingPriorities.push(this.#scheduler.preemptingPriority);
    }
    for (const [pod, lost] of this.#scheduler.waiting) {
      if (!lost) continue;
      if (pod.podClass.suitable.areAllReplaced) this.#note("no-node-left", pod, lost);
      else if (health.isShort(pod.podClass.workload)) this.#note("stranded", pod, lost);
    }
    for (const [pod, lost] of this.#scheduler.scaledUpFor) this.#note("scale-up", pod, lost);
    return { incidents: [...this.#incidents.values()], preemptingPriorities, settledDrains };
  }

  /** Each change to a node can let a waiting pod in. */
  #upgrade({ node, successor, addsFirst }: Drain): void {
    const { state } = this.moment;
    const scheduler = this.#scheduler;
    if (addsFirst) scheduler.join(successor);
    state.cordon(node);
    scheduler.run();
    this.#drain(node);
    if (successor === node) state.bringBack(node);
    else for (const pod of state.leave(node)) scheduler.replace(pod, node);
    scheduler.run();
    if (successor !== node && !addsFirst) scheduler.join(successor);
  }

  #drain(node: ModelNode): void {
    const { state, health } = this.moment;
    const movable = state.podsOn(node).filter(({ podClass }) => !podClass.isPerNode);
    const refused = this.#evictAllowed(this.random?.shuffled(movable) ?? movable, node);
    for (const budget of unique(refused.map(({ podClass }) => podClass.budget))) {
      const [awaited] = budget ? health.podsAwaitedBy(budget) : [];
      if (awaited) this.#note("stall", awaited, node);
    }

    // A drain that stalls is forced, so that the later ones are rehearsed too.
    for (const pod of refused) this.#evict(pod, node);
    if (refused.length > 0) this.#scheduler.run();
    for (const pod of movable) {
      const { workload, nodeName } = pod.podClass;
      // A pod whose template sets nodeName returns to the drained node at once, and goes down with it.
      if (nodeName !== null) this.#note("outage", pod, node);
      else if (this.#scheduler.waiting.has(pod) && health.isShort(workload)) {
        this.#note(health.hasReadyPod(workload) ? "wait" : "outage", pod, node);
      }
    }
  }

  /** Evicts the pods as their budgets come to allow it. Gives those that are refused for good. */
  #evictAllowed(pods: readonly ModelPod[], node: ModelNode): readonly ModelPod[] {
    let left = pods;
    for (let before = Number.POSITIVE_INFINITY; left.length > 0 && left.length < before; ) {
      before = left.length;
      left = left.filter((pod) => {
        if (!this.moment.health.mayEvict(pod)) return true;
        this.#evict(pod, node);
        if (this.random?.interrupts()) this.#scheduler.run();
        return false;
      });
      this.#scheduler.run();
    }
    return left;
  }

  #evict(pod: ModelPod, node: ModelNode): void {
    const { state } = this.moment;
    // A pod that tolerates the cordon may have preempted it already.
    if (!state.podsOn(node).includes(pod)) return;
    state.remove(pod, node);
    this.#scheduler.replace(pod, node);
  }

  #note(kind: IncidentKind, pod: ModelPod, node: ModelNode): void {
    const incident = memo(this.#incidents, `${kind} ${pod.podClass.workload}`, () => ({
      kind,
      pod,
      obstacles: this.#explain(kind, pod, this.#scheduler.waiting.get(pod) ?? node),
      nodes: new Set<ModelNode>(),
    }));
    incident.nodes.add(node);
  }

  #explain(kind: IncidentKind, pod: ModelPod, lost: ModelNode): Obstacle[] {
    const { state, health } = this.moment;
    if (kind === "scale-up") return [];
    if (kind === "no-node-left") return [whyNoneSuits(pod.podClass, lost, ({ isReplaced }) => !isReplaced, state)];
    // If the pod is waiting for an earlier pod of its StatefulSet, the cause is whatever keeps that pod from a node.
    const predecessor = health.unreadyPredecessorOf(pod);
    const { waiting } = this.#scheduler;
    if (predecessor && waiting.has(predecessor))
      return this.#explain(kind, predecessor, waiting.get(predecessor) ?? lost);
    const hold = holdOn(pod, this.moment);
    return hold ? [hold] : obstaclesTo(pod.podClass, lost, state);
  }
}
