// Which autoscalers run, and which nodes they may add.
import { groupBy, least, oncePer } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { isClusterAutoscaler, type NodeGroup } from "@/lib/core/evidence/kinds/cluster-autoscaler";
import type { NodePool } from "@/lib/core/evidence/kinds/karpenter";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { isServer, upgradeOf } from "@/lib/core/model/node-upgrade";
import { type ClusterTotals, clusterTotals } from "./cluster-totals";
import { nodeGroupsByPool } from "./node-groups";
import { isLive } from "./pods";
import { amountsOf, GIB, isInBytes } from "./resources";

export interface Autoscaler {
  readonly name: "Karpenter" | "Cluster Autoscaler";
  /**
   * The workload that runs the autoscaler. It adds nodes only while that has a ready pod. Null if the provider runs it.
   */
  readonly workload: string | null;
  readonly pools: readonly ScalablePool[];
  /** How many nodes it may add to all pools together. Absent if only each pool has a limit. */
  readonly room?: number;
  /** True if the autoscaler is known to be unable to add any node, even to a group that is empty today. */
  readonly isExhausted: boolean;
}

export interface ScalablePool {
  readonly name: string;
  /** The names of the nodes that the autoscaler can add copies of. */
  readonly templates: readonly string[];
  /** How many nodes the pool may grow by. Null if that is not known, and the rehearsal then adds none. */
  readonly room: number | null;
  /** The advice that would let the pool grow by `room` nodes. Absent if no limit is known to be in the way. */
  raising?(room: number): string;
}

/** One node is drained at a time, so an upgrade seldom needs more than one extra node of a kind. */
export const MOST_SCALE_UPS = 3;

const hasKarpenterImage = oncePer((images: readonly string[]) =>
  images.some((image) => /(^|\/)karpenter\/controller([:@]|$)/.test(image)),
);

export function scaledPoolOf(node: ClusterNode): string {
  return node.providerPool ?? poolOrRole(node);
}

/** The autoscalers that have a ready pod, or that the provider runs. */
export function runningAutoscalers(
  cluster: Cluster,
  pods: readonly Pod[],
  nodePools: readonly NodePool[],
  nodeGroups: readonly NodeGroup[],
): Autoscaler[] {
  const isRunning = (pod: Pod): boolean => pod.ready && isLive(pod);
  const workers = cluster.realNodes.filter((node) => !isServer(node, cluster) && !node.manager?.onePodPerNode);
  const autoscalers: Autoscaler[] = [];

  const karpenters = workers.filter(({ manager }) => manager?.replacesOnDrift);
  const karpenterPods = pods.filter(({ images }) => hasKarpenterImage(images));
  const karpenter = karpenterPods.find(isRunning);
  if (karpenter || (karpenters.length > 0 && karpenterPods.length === 0 && cluster.platform.hosted)) {
    const pools = karpenterPools(karpenters, nodePools);
    // Karpenter never counts as exhausted, since even near its limits it may find a smaller instance type.
    autoscalers.push({
      name: "Karpenter",
      workload: karpenter ? workloadOf(karpenter) : null,
      pools,
      isExhausted: false,
    });
  }

  const own = pods.find((pod) => isClusterAutoscaler(pod) && isRunning(pod));
  if (own) {
    // A node that nothing manages and that is upgraded in place is probably not in a group that can grow.
    const inGroups = workers.filter(
      (node) => !node.manager?.replacesOnDrift && (node.manager !== null || upgradeOf(node, cluster).replaces),
    );
    const totals = clusterTotals(own.autoscalerLimits ?? {}, cluster.realNodes, inGroups);
    autoscalers.push({
      name: "Cluster Autoscaler",
      room: totals.room,
      workload: workloadOf(own),
      pools: groupPools(inGroups, nodeGroups, totals),
      isExhausted: nodeGroups.length > 0 && nodeGroups.every(({ size, maxSize }) => size >= maxSize),
    });
  }
  return autoscalers;
}

function karpenterPools(nodes: readonly ClusterNode[], nodePools: readonly NodePool[]): ScalablePool[] {
  return [...groupBy(nodes, scaledPoolOf)].map(([name, members]) => {
    const templates = templatesAmong(members);
    const nodePool = nodePools.find((each) => each.name === name);
    if (!nodePool) return { name, templates, room: null };
    // The node that replaces a drifted one counts against the limits too.
    const limitsFor = (room: number): string[] => limitsToRaise(nodePool, members.length, room + 1);
    let room = templates.length * MOST_SCALE_UPS;
    while (room > 0 && limitsFor(room).length > 0) room--;
    const raising = (wanted: number): string =>
      `raise spec.limits of the NodePool ${name} to ${listOf(limitsFor(wanted))}`;
    return { name, templates, room, ...(limitsFor(room + 1).length > 0 && { raising }) };
  });
}

/** The NodePool limits that must be raised to fit more nodes of the pool's average size, with new values: "cpu: 16". */
export function limitsToRaise({ limits = {}, resources = {} }: NodePool, poolSize: number, more: number): string[] {
  const used = amountsOf({ nodes: poolSize, ...resources });
  return [...amountsOf(limits)].flatMap(([resource, limit]) => {
    const needed = ((used.get(resource) ?? 0) * (poolSize + more)) / poolSize;
    if (needed <= limit) return [];
    if (resource === "cpu") return `cpu: ${Math.ceil(needed / 1000)}`;
    return `${resource}: ${isInBytes(resource) ? `${Math.ceil(needed / GIB)}Gi` : Math.ceil(needed)}`;
  });
}

function groupPools(
  nodes: readonly ClusterNode[],
  nodeGroups: readonly NodeGroup[],
  totals: ClusterTotals,
): ScalablePool[] {
  const pools = [...groupBy(nodes, scaledPoolOf)];
  const names = new Map(pools.map(([pool, members]) => [pool, members.map(({ name }) => name)]));
  const groupsOf = nodeGroupsByPool(nodeGroups, names);
  return pools.map(([name, members]) => {
    const templates = templatesAmong(members);
    const groups = groupsOf.get(name)?.filter(({ size }) => size > 0);
    if (!groups || groups.some(({ isFailing }) => isFailing)) return { name, templates, room: null };
    // A pod may need one particular group of the pool, such as the group in its zone. So the fullest group sets the
    // limit.
    const room = Math.max(0, Math.min(totals.room, ...groups.map(({ size, maxSize }) => maxSize - size)));
    const raising = (wanted: number): string => {
      const full = groups.filter(({ size, maxSize }) => maxSize < size + wanted);
      const sizes = full.map((group) => `${group.name} to ${group.size + wanted}`);
      const ofGroups = sizes.length > 0 ? [`the maximum size of the node group ${listOf(sizes, sizes.length)}`] : [];
      const limits = [...ofGroups, ...totals.limitsToRaise(wanted)];
      return `raise ${listOf(limits, limits.length)}`;
    };
    return { name, templates, room, raising };
  });
}

/** The largest node of each zone and architecture. */
function templatesAmong(nodes: readonly ClusterNode[]): string[] {
  const cpuOf = ({ allocatable = {} }: ClusterNode): number => amountsOf(allocatable).get("cpu") ?? 0;
  const alike = groupBy(nodes, ({ zone, arch }) => `${zone} ${arch}`);
  return [...alike.values()].flatMap((group) => least(group, (a, b) => cpuOf(b) - cpuOf(a))?.name ?? []);
}
