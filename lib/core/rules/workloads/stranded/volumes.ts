// Volumes that cannot follow their pods onto the nodes that replace today's.
import { groupBy, unique } from "@/lib/core/common/collections";
import { capitalised, listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import { workloadObjectOf, workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import { isLocal } from "@/lib/core/rehearsal/filters/volume-binding";
import type { JointTrials } from "@/lib/core/rehearsal/fixes/joint-trials";
import { addNodesInZones, moveLocalVolumes } from "@/lib/core/rehearsal/fixes/precautions";
import type { RehearsalInput } from "@/lib/core/rehearsal/input";
import { volumeLookup } from "@/lib/core/rehearsal/pod-classes";
import type { RuleContext } from "../../rule";
import { isEvictedByDrain, isKarpenterNode, nodesOf } from "../drains";

/** Findings for local volumes on nodes that the plan replaces. */
export function dataLosses(trials: JointTrials, context: RuleContext): NewFinding[] {
  const isLost = (volume: Volume, node: ClusterNode): boolean => volume.type === "hostPath" || isLocal(volume, node);
  const atRisk = onReplacedNodes(trials.input, context, isLost);
  const advice = moveLocalVolumes(new Map(atRisk.map(({ workload, volumes }) => [workload, volumes])), trials);
  return atRisk.map(({ workload, pod, nodes }) => {
    const move = advice.get(workload);
    return {
      severity: "confirm",
      subject: workload,
      objects: [workloadObjectOf(pod)],
      variant: "local-data",
      title: "Data on a replaced node",
      action: `move the data of ${workload} off its nodes`,
      nodes,
      blocks: "nodes",
      message: `${workload} keeps a volume on its node's own disk, and the upgrade replaces the node. The data is lost, and a pod whose volume is pinned there stays Pending until its claim is deleted.`,
      fix: move
        ? `${capitalised(move)}. If the application rebuilds a replica from the others, you can instead delete each claim after its drain, and waive this.`
        : "Copy the data off these nodes, and check again. In the rehearsal, something besides the volume also kept a pod from running elsewhere.",
    };
  });
}

/**
 * Findings for zonal volumes whose zone has one node. A pool that spans zones may put its replacement in another zone.
 */
export function volumesInLoneZones(trials: JointTrials, context: RuleContext): NewFinding[] {
  const { cluster } = context;
  const byZone = groupBy(cluster.realNodes, ({ zone }) => zone);
  const zoneCounts = new Map(
    [...groupBy(cluster.realNodes, ({ pool }) => pool)].map(([pool, nodes]) => [
      pool,
      unique(nodes.map(({ zone }) => zone)).length,
    ]),
  );
  const mayLoseZone = (node: ClusterNode): boolean =>
    node.zone !== null &&
    node.pool !== null &&
    !isKarpenterNode(node) &&
    !upgradeOf(node, cluster).keepsZone &&
    (zoneCounts.get(node.pool) ?? 0) > 1 &&
    (byZone.get(node.zone)?.length ?? 0) === 1;
  const isAtRisk = (volume: Volume, node: ClusterNode): boolean => mayLoseZone(node) && isHeldToZone(volume, node);
  const atRisk = onReplacedNodes(trials.input, context, isAtRisk);
  const advice = addNodesInZones(new Map(atRisk.map(({ workload, nodes }) => [workload, nodes])), trials);
  return atRisk.map(({ workload, pod, nodes }) => {
    const add = advice.get(workload);
    const zones = listOf(unique(nodes.flatMap(({ zone }) => zone ?? [])).sort());
    return {
      severity: "warning",
      subject: workload,
      objects: [workloadObjectOf(pod)],
      variant: "lone-zone",
      title: "Volume's zone may lose its only node",
      nodes,
      blocks: "nodes",
      message: `${workload} has a volume that only the one node in its zone can mount (${zones}). The pool spans zones, so the new node may come up in another, and the pod is then Pending until that zone has a node again.`,
      fix: `Watch that each new node is in the zone of the old one.${add ? ` Or ${add}.` : ""}`,
    };
  });
}

function isHeldToZone({ zones, affinityTerms }: Volume, { zone }: ClusterNode): boolean {
  const isOnlyOwn = (values: readonly string[]): boolean => values.length === 1 && values[0] === zone;
  const inEachTerm = affinityTerms?.every(({ labels }) => labels.some(({ values }) => isOnlyOwn(values)));
  return isOnlyOwn(zones) || inEachTerm === true;
}

interface WorkloadAtRisk {
  readonly workload: string;
  readonly pod: Pod;
  readonly nodes: readonly ClusterNode[];
  readonly volumes: readonly Volume[];
}

/** The workloads that mount a volume which `isAtRisk` accepts, on a node that the plan replaces. */
function onReplacedNodes(
  { pods, volumes }: RehearsalInput,
  { cluster, drained }: RuleContext,
  isAtRisk: (volume: Volume, node: ClusterNode) => boolean,
): WorkloadAtRisk[] {
  const volumesOf = volumeLookup(volumes);
  const atRiskOf = (pod: Pod): Volume[] => {
    const node = pod.claims.length > 0 ? drained.get(pod.nodeName ?? "") : undefined;
    if (!node || !isEvictedByDrain(pod, drained) || !upgradeOf(node, cluster).replaces) return [];
    return volumesOf(pod).filter((volume) => isAtRisk(volume, node));
  };
  const mounting = pods.filter((pod) => atRiskOf(pod).length > 0);
  return [...groupBy(mounting, workloadOf)].flatMap(([workload, members]) => {
    const [pod] = members;
    return pod ? { workload, pod, nodes: nodesOf(members, drained), volumes: unique(members.flatMap(atRiskOf)) } : [];
  });
}
