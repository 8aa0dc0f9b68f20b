// One way in which the drains could go: each node in turn is emptied as far as budgets allow, and its pods are placed.
import { append, countBy, unique } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import { Board } from "./board";
import { evictionRefusal } from "./eviction";
import type { Drain, Host } from "./hosts";
import { adjust, memo } from "./memo";
import type { Obstacle } from "./obstacles";
import { obstaclesTo } from "./obstacles";
import type { Replica, Shape, Stage } from "./stage";

/**
 * Worst first. `stall`: its budget refuses the next eviction. `stuck`: it is still waiting when the upgrade ends.
 * `outage`: no replica of its workload runs meanwhile. `wait`: it waits until a node is back.
 */
export const TROUBLES = ["stall", "stuck", "outage", "wait"] as const;

/** A workload's pod that found no node. */
export interface Trouble {
  readonly kind: (typeof TROUBLES)[number];
  /** The first pod that met it, and why. */
  readonly replica: Replica;
  readonly obstacles: readonly Obstacle[];
  /** Where it happened, as indexes of `Stage.drains`. */
  readonly drains: number[];
}

export interface Outcome {
  readonly troubles: readonly Trouble[];
  /** For each drain, the highest priority of a pod that has had cause to preempt by its end. */
  readonly preempting: readonly number[];
  /** How many drains went by before one began with a pod still waiting. */
  readonly settledDrains: number;
}

/** A number from 0 up to 1. */
export type Random = () => number;

/** Pods are evicted and placed in any order. Each goes to any node that takes it, or to one of the emptiest. */
export interface Chance {
  readonly random: Random;
  readonly among: "any" | "emptiest";
  /** Whether a pod that has no node today becomes ready once it gets one. */
  readonly pendingGetReady: boolean;
}

/** Without `chance`, a pod goes to the newest node that takes it. */
export function walk(stage: Stage, chance?: Chance): Outcome {
  return new Walk(stage, chance).run();
}

class Walk {
  readonly #board: Board;
  readonly #waiting = new Map<Shape, Replica[]>();
  /** For each pod that lost its node and has no other yet, the drain at which that happened. */
  readonly #displaced = new Map<Replica, number>();
  readonly #displacedUnder = new Map<Budget, Set<Replica>>();
  readonly #healthy = new Map<Budget, number>();
  readonly #running: Map<string, number>;
  readonly #troubles = new Map<string, Trouble>();
  #preempting = Number.NEGATIVE_INFINITY;
  #step = 0;

  constructor(
    private readonly stage: Stage,
    private readonly chance?: Chance,
  ) {
    this.#board = new Board(stage);
    this.#running = countBy(
      stage.replicas.filter(({ home }) => home),
      ({ shape }) => shape.workload,
    );
    for (const replica of stage.replicas) {
      if (!replica.home && !replica.shape.stays) append(this.#waiting, replica.shape, replica);
    }
  }

  run(): Outcome {
    const { drains } = this.stage;
    const preempting: number[] = [];
    let settledDrains = drains.length;
    for (const [step, drain] of drains.entries()) {
      this.#step = step;
      this.#schedule();
      if (this.#waiting.size > 0) settledDrains = Math.min(settledDrains, step);
      this.#drain(drain);
      preempting.push(this.#preempting);
    }
    this.#schedule();
    for (const [replica, step] of this.#displaced) this.#note("stuck", replica, step);
    return { troubles: [...this.#troubles.values()], preempting, settledDrains };
  }

  #drain(drain: Drain): void {
    const { host } = drain;
    this.#board.beginDrain(drain);
    const leaving = this.#shuffled(this.#board.residentsOf(host).filter(({ shape }) => !shape.stays));
    let held = leaving;
    for (let before = Number.POSITIVE_INFINITY; held.length > 0 && held.length < before; ) {
      before = held.length;
      held = held.filter((replica) => !this.#tryToEvict(replica, host));
      this.#schedule();
    }
    for (const budget of unique(held.map(({ shape }) => shape.budget))) {
      const [cause] = (budget && hasSlack(budget) && this.#displacedUnder.get(budget)) || [];
      if (cause) this.#note("stall", cause, this.#step);
    }

    // The operator forces a drain that stalls, so that the later ones are rehearsed too.
    for (const replica of held) this.#evict(replica, host);
    if (held.length > 0) this.#schedule();
    for (const replica of leaving.filter((each) => this.#displaced.has(each))) {
      this.#note(this.#running.has(replica.shape.workload) ? "wait" : "outage", replica, this.#step);
    }
    for (const replica of this.#board.endDrain(drain)) this.#displace(replica);
  }

  #tryToEvict(replica: Replica, host: Host): boolean {
    const { budget } = replica.shape;
    if (budget) {
      const currentHealthy = this.#healthy.get(budget) ?? budget.currentHealthy;
      const disruptionsAllowed = currentHealthy - budget.desiredHealthy;
      const isPlainlyAllowed = disruptionsAllowed > 0;
      if (!isPlainlyAllowed && evictionRefusal(replica.pod, [{ ...budget, currentHealthy, disruptionsAllowed }])) {
        return false;
      }
    }
    this.#evict(replica, host);
    return true;
  }

  #evict(replica: Replica, host: Host): void {
    // A pod that tolerates the cordon may have preempted it already.
    if (!this.#board.residentsOf(host).includes(replica)) return;
    this.#board.remove(replica, host);
    this.#displace(replica);
  }

  #displace(replica: Replica): void {
    const { pod, shape } = replica;
    this.#countAsRunning(replica, -1);
    if (pod.controller === null || shape.stays) return;
    append(this.#waiting, shape, replica);
    if (!replica.home) return;
    this.#displaced.set(replica, this.#step);
    if (shape.budget) memo(this.#displacedUnder, shape.budget, () => new Set<Replica>()).add(replica);
  }

  /** A pod that has a node today and is not ready is taken to stay so. */
  #countAsRunning({ pod, home, shape: { workload, budget } }: Replica, by: number): void {
    adjust(this.#running, workload, by);
    const isReady = pod.ready || (!home && this.chance?.pendingGetReady);
    if (budget && isReady) this.#healthy.set(budget, (this.#healthy.get(budget) ?? budget.currentHealthy) + by);
  }

  /** Places waiting pods until none can be. One pod's arrival can let in another, by an affinity or a spread. */
  #schedule(): void {
    for (let progress = true; progress && this.#waiting.size > 0; ) {
      progress = false;
      const queue = this.#shuffled([...this.#waiting.keys()]).sort((a, b) => priorityOf(b) - priorityOf(a));
      for (const shape of queue) progress = this.#placeAll(shape) || progress;
    }
    // With thousands of local volumes left behind, trying their pods again at every drain would be too slow.
    for (const shape of this.#waiting.keys()) {
      if (shape.homeless && shape.suitable.hosts.every((host) => this.#board.stateOf(host) === "absent")) {
        this.#waiting.delete(shape);
      }
    }
  }

  #placeAll(shape: Shape): boolean {
    const replicas = this.#waiting.get(shape) ?? [];
    let placed = false;
    for (let replica = replicas.at(-1); replica; replica = replicas.at(-1)) {
      const host = this.#choose(shape) ?? this.#preemptFor(shape);
      if (!host) return placed;
      replicas.pop();
      this.#board.add(replica, host);
      this.#countAsRunning(replica, 1);
      this.#displaced.delete(replica);
      if (shape.budget) this.#displacedUnder.get(shape.budget)?.delete(replica);
      placed = true;
    }
    this.#waiting.delete(shape);
    return placed;
  }

  #choose(shape: Shape): Host | null {
    const board = this.#board;
    if (!this.chance) return board.find(shape, (host) => board.suitsNeighbours(shape, host));
    const fitting = shape.suitable.hosts.filter(
      (host) => board.hasRoom(shape, host) && board.suitsNeighbours(shape, host),
    );
    const hosts = this.chance.among === "emptiest" ? board.emptiestFor(shape, fitting) : fitting;
    return hosts[Math.floor(this.chance.random() * hosts.length)] ?? null;
  }

  /** Makes room on a host by evicting pods of a lower priority, lowest first. The scheduler may break budgets for it. */
  #preemptFor(shape: Shape): Host | null {
    const board = this.#board;
    const { priority, preempts } = shape.pod.placement;
    if (!preempts || priority <= this.stage.lowestPriority) return null;
    for (const host of this.#shuffled(shape.suitable.hosts.filter((each) => board.isOpenTo(shape, each)))) {
      this.#preempting = Math.max(this.#preempting, priority);
      const lower = board.residentsOf(host).filter((other) => priorityOf(other.shape) < priority);
      const fits = (): boolean => board.hasRoom(shape, host) && board.suitsNeighbours(shape, host);
      const victims: Replica[] = [];
      for (const victim of lower.sort((a, b) => priorityOf(a.shape) - priorityOf(b.shape))) {
        board.remove(victim, host);
        victims.push(victim);
        if (!fits()) continue;
        for (const each of victims) this.#displace(each);
        return host;
      }
      for (const spared of victims) board.add(spared, host);
    }
    return null;
  }

  #note(kind: Trouble["kind"], replica: Replica, step: number): void {
    const { shape } = replica;
    const from = this.stage.drains[this.#displaced.get(replica) ?? step];
    if (!from) return;
    const { drains } = memo(this.#troubles, `${kind} ${shape.workload}`, () => ({
      kind,
      replica,
      obstacles: obstaclesTo(shape, from.host, this.#board, this.stage),
      drains: [],
    }));
    if (drains.at(-1) !== step) drains.push(step);
  }

  #shuffled<Item>(items: Item[]): Item[] {
    const { chance } = this;
    if (!chance) return items;
    const drawn = items.map((item) => ({ item, lot: chance.random() }));
    return drawn.sort((a, b) => a.lot - b.lot).map(({ item }) => item);
  }
}

/** A budget that would refuse even with every replica running holds the drain by itself, wherever pods can go. */
function hasSlack({ statusOutdated, syncFailure, expectedPods, desiredHealthy }: Budget): boolean {
  return !statusOutdated && syncFailure === null && expectedPods > desiredHealthy;
}

function priorityOf({ pod }: Shape): number {
  return pod.placement.priority;
}
