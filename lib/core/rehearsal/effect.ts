// What a node step of the plan does to the pods on its nodes, as they run today.
import * as z from "zod";
import { countBy, groupBy, least, oncePer } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Capture } from "@/lib/core/evidence/capture";
import { evidenceOf } from "@/lib/core/evidence/capture";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import type { NodeMove } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { poolOrRole } from "@/lib/core/model/node";
import { isDrained, upgradeOf } from "@/lib/core/model/node-upgrade";
import { budgetLookup } from "./eviction";
import { isCordoned } from "./nodes";
import { belongsToNode, isKeptUpByOperator, isLive, staysOnNode } from "./pods";
import { amountsOf, requestsOf } from "./resources";

const RESOURCES = ["cpu", "memory"] as const;

const headroomSchema = z.object({
  resource: z.enum(RESOURCES).describe("CPU is in thousandths of a core, memory in bytes"),
  requested: z.number().describe("The sum of the requests of the pool's pods that a drain evicts"),
  available: z.number().describe("What the pool's schedulable nodes have, less their DaemonSet and static pods"),
  availableDuringDrain: z
    .number()
    .describe("What is available while the largest node is drained. It is not reduced where a new node is added first"),
});

export const drainEffectSchema = z.object({
  podsMoved: z.number().describe("The pods on the step's nodes that a drain evicts"),
  losesEveryReplica: z.array(z.string()).describe("Workloads whose replicas all stop at once, as namespace/name"),
  addsNodeFirst: z.boolean(),
  headroom: z.array(headroomSchema).describe("Empty if the nodes do not say what they have"),
});

export type DrainEffect = z.infer<typeof drainEffectSchema>;
export type Headroom = z.infer<typeof headroomSchema>;

interface Load {
  readonly moved: number;
  readonly requested: Record<Headroom["resource"], number>;
  /** The resources requested by the pods that a drain leaves on their nodes. */
  readonly reserved: Record<Headroom["resource"], number>;
  /** The replicas of each workload that runs only on this node. */
  readonly onlyHere: Pod[][];
}

/** Null if the step drains nothing, or not all pods and budgets were read. */
export function drainEffectOf({ nodes }: NodeMove, cluster: Cluster, capture: Capture): DrainEffect | null {
  const pods = evidenceOf(capture, "pods");
  const budgets = evidenceOf(capture, "budgets");
  if (pods.state !== "complete" || budgets.state !== "complete" || !isDrained(nodes[0], cluster)) return null;
  const loads = loadsOf(pods.items);
  const drained = nodes.flatMap(({ name }) => loads.get(name) ?? []);
  const { addsFirst } = upgradeOf(nodes[0], cluster);
  return {
    podsMoved: drained.reduce((sum, { moved }) => sum + moved, 0),
    losesEveryReplica: workloadsStoppedBy(nodes, pods.items, budgets.items).map(workloadOf).sort(compareText),
    addsNodeFirst: addsFirst,
    headroom: headroomOf(poolsOf(cluster).get(poolOrRole(nodes[0])) ?? [], loads, addsFirst),
  };
}

/** A pod of each workload whose replicas are all on one of these nodes, with no budget to keep one of them running. */
export function workloadsStoppedBy(
  nodes: readonly ClusterNode[],
  pods: readonly Pod[],
  budgets: readonly Budget[],
): Pod[] {
  const loads = loadsOf(pods);
  const budgetsOf = lookupOf(budgets);
  const hasBudget = (pod: Pod): boolean => budgetsOf(pod).some(({ desiredHealthy }) => desiredHealthy > 0);
  return nodes
    .flatMap(({ name }) => loads.get(name)?.onlyHere ?? [])
    .flatMap((replicas) => (replicas.length > 1 && replicas.every(hasBudget) ? [] : replicas.slice(0, 1)));
}

function headroomOf(pool: readonly ClusterNode[], loads: ReadonlyMap<string, Load>, addsFirst: boolean): Headroom[] {
  if (!pool.every(({ allocatable }) => allocatable)) return [];
  const open = pool.filter((node) => node.ready && !isCordoned(node));
  const total = (amounts: readonly number[]): number => amounts.reduce((sum, amount) => sum + amount, 0);
  return RESOURCES.map((resource) => {
    const sizes = open.map((node) =>
      Math.max(0, (allocatableOf(node).get(resource) ?? 0) - (loads.get(node.name)?.reserved[resource] ?? 0)),
    );
    return {
      resource,
      requested: total(pool.map(({ name }) => loads.get(name)?.requested[resource] ?? 0)),
      available: total(sizes),
      availableDuringDrain: total(sizes) - (addsFirst ? 0 : (least(sizes, (a, b) => b - a) ?? 0)),
    };
  });
}

const lookupOf = oncePer((budgets: readonly Budget[]) => budgetLookup(budgets));
const poolsOf = oncePer(({ realNodes }: Cluster) => groupBy(realNodes, poolOrRole));
const allocatableOf = oncePer(({ allocatable = {} }: ClusterNode) => amountsOf(allocatable));

/** The load on each node, by the node's name. */
const loadsOf = oncePer((all: readonly Pod[]): Map<string, Load> => {
  const pods = all.filter((pod) => pod.nodeName !== null && isLive(pod));
  const serves = (pod: Pod): boolean =>
    !belongsToNode(pod) && pod.controller?.kind !== "Job" && !isKeptUpByOperator(pod);
  const replicasOf = countBy(pods.filter(serves), workloadOf);
  const byNode = [...groupBy(pods, ({ nodeName }) => nodeName ?? "")];
  return new Map(
    byNode.map(([name, residents]) => {
      const onlyHere = [...groupBy(residents.filter(serves), workloadOf)]
        .filter(([workload, replicas]) => replicas.length === replicasOf.get(workload))
        .map(([, replicas]) => replicas);
      const moved = residents.filter((pod) => !staysOnNode(pod));
      const reserved = requestedBy(residents.filter(staysOnNode));
      return [name, { moved: moved.length, requested: requestedBy(moved), reserved, onlyHere }];
    }),
  );
});

function requestedBy(pods: readonly Pod[]): Load["requested"] {
  const total = (resource: string): number =>
    pods.reduce((sum, { placement }) => sum + (requestsOf(placement).get(resource) ?? 0), 0);
  return { cpu: total("cpu"), memory: total("memory") };
}
