// The rehearsal: what happens to each workload when the plan's nodes are drained one after the other.
import { groupBy, least, unique } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { ClusterNode } from "@/lib/core/model/node";
import type { Host } from "./hosts";
import { memo } from "./memo";
import type { Obstacle } from "./obstacles";
import { pinOf, whyUnsuitable } from "./obstacles";
import { proveStalls } from "./proof";
import type { Replica, Script, Stage } from "./stage";
import { stageOf } from "./stage";
import type { Chance, Outcome, Random, Trouble } from "./walk";
import { TROUBLES, walk } from "./walk";

/** What befalls one workload. `homeless`: no node that is left after the upgrade suits it. */
export interface Mishap {
  readonly kind: Trouble["kind"] | "homeless";
  readonly workload: string;
  /** One of the pods that it befalls. */
  readonly pod: Pod;
  readonly budget: Budget | null;
  /** The nodes at whose drain it happens. The first is the one that a proof is about. */
  readonly nodes: readonly ClusterNode[];
  /** The easiest to remove comes first. */
  readonly obstacles: readonly Obstacle[];
  /** Not even an equal node could take the pod. */
  readonly pinned: boolean;
  /** It happens whatever the scheduler chooses, as long as nothing adds a node. */
  readonly proved: boolean;
}

const MOST_RANDOM_WALKS = 200;
/** The random walks of one rehearsal try at most about this many pairs of a pod and a host. */
const RANDOM_EFFORT = 400_000;

/** The worst that befalls each workload. A workload whose pods all find a node is left out. */
export function rehearse(script: Script): Mishap[] {
  const stage = stageOf(script);
  const first = walk(stage);
  // The smaller a cluster, the more the scheduler's choices matter, and the more of them can be tried.
  const count = Math.min(MOST_RANDOM_WALKS, Math.floor(RANDOM_EFFORT / (stage.replicas.length * stage.hosts.length)));
  const others = Array.from({ length: count }, (_, seed) => walk(stage, chanceOf(seed)));
  const mishaps = [...homeless(stage), ...troubled(stage, first, others)];
  return [...groupBy(mishaps, ({ workload }) => workload).values()].flatMap(
    (ofWorkload) => least(ofWorkload, (a, b) => rankOf(a) - rankOf(b)) ?? [],
  );
}

function rankOf({ kind, proved }: Mishap): number {
  if (kind === "homeless") return -1;
  return proved ? -2 : TROUBLES.indexOf(kind);
}

function homeless({ replicas, drains, hosts }: Stage): Mishap[] {
  const drained = new Set(drains.map(({ host }) => host));
  const evicted = replicas.filter(
    (replica): replica is Replica & { home: Host } =>
      replica.shape.homeless &&
      !replica.shape.stays &&
      replica.pod.controller !== null &&
      replica.home !== null &&
      drained.has(replica.home),
  );
  return [...groupBy(evicted, ({ shape }) => shape.workload).values()].flatMap(([first, ...rest]) => {
    if (!first) return [];
    const nodes = unique([first, ...rest].map(({ home }) => home.node));
    const obstacle = whyUnsuitable(first.shape, first.home, () => hosts.filter(({ isReplaced }) => !isReplaced));
    return mishapOf("homeless", first, nodes, [obstacle], true);
  });
}

function troubled(stage: Stage, first: Outcome, others: readonly Outcome[]): Mishap[] {
  const proofs = proveStalls(stage, [first, ...others]);
  // A pod that only waits after an unlucky choice is not worth a word. A drain that then stalls is.
  const unlucky = others.flatMap(({ troubles }) => troubles.filter(({ kind }) => kind === "stall" || kind === "stuck"));
  return [...first.troubles, ...unlucky].map((trouble) => {
    const { kind, replica, obstacles, drains } = trouble;
    const { budget } = replica.shape;
    const proof = kind === "stall" && budget ? proofs.get(budget) : undefined;
    const proved = proof !== undefined && drains.includes(proof);
    const nodes = unique(proved ? [proof, ...drains] : drains).flatMap((step) => stage.drains[step]?.host.node ?? []);
    return mishapOf(kind, replica, nodes, obstacles, proved);
  });
}

function mishapOf(
  kind: Mishap["kind"],
  { pod, shape, home }: Replica,
  nodes: readonly ClusterNode[],
  obstacles: readonly Obstacle[],
  proved: boolean,
): Mishap {
  const pinned = home !== null && pinOf(shape, home) !== null;
  return { kind, workload: shape.workload, pod, budget: shape.budget, nodes, obstacles, pinned, proved };
}

/** The scheduler favours the emptiest node, but its other preferences can send a pod to any. Walks take turns. */
function chanceOf(seed: number): Chance {
  return { random: seeded(seed), among: seed % 2 === 0 ? "emptiest" : "any", pendingGetReady: seed % 4 >= 2 };
}

/** The same evidence must always give the same answer, so the choices come from a linear congruential generator. */
function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1);
  return () => {
    state = (Math.imul(state, 1_664_525) + 1_013_904_223) >>> 0;
    return state / 2 ** 32;
  };
}

interface Rehearsals {
  readonly script: Script;
  readonly byOrder: Map<string, Mishap[]>;
}

/** By the list of pods, which is the first of a cluster's evidence to be let go. */
const rehearsals = new WeakMap<Script["pods"], Rehearsals>();

/** Most targets drain the same nodes in the same order, so they share one rehearsal while the evidence lasts. */
export function rehearseOnce(script: Script): Mishap[] {
  const earlier = rehearsals.get(script.pods);
  const current = earlier && hasSameEvidence(earlier.script, script) ? earlier : { script, byOrder: new Map() };
  rehearsals.set(script.pods, current);
  return memo(current.byOrder, script.order.map(({ name }) => name).join(" "), () => rehearse(script));
}

function hasSameEvidence(a: Script, b: Script): boolean {
  const lists = ["budgets", "volumes", "namespaces"] as const;
  return a.cluster === b.cluster && lists.every((list) => a[list] === b[list] || a[list].length + b[list].length === 0);
}
