// No field of a Node gives its cgroup version, so the plan asks the node or the provider before its first step.
import type { NodeMove } from "@/lib/core/model/move";
import { type ClusterNode, isWindows } from "@/lib/core/model/node";
import type { PlanContext, PlanNote } from "@/lib/core/model/playbook";
import { CGROUP_PROBE, CGROUP_V1_REFUSED_AT } from "@/lib/core/reference/release-notes";
import { forEachNode, lookUpNodes, rowIsBelow } from "./roll";
import { DEFINE_ON_NODE, onNode, proveMachine } from "./ssh";

export const CGROUP_V1_IS_REFUSED = "From 1.35 the kubelet refuses to start on cgroup v1, which no Node object shows.";

export function nodesThatNeedCgroupV2(moves: readonly NodeMove[]): ClusterNode[] {
  return moves
    .flatMap(({ to, nodes }) => (to >= CGROUP_V1_REFUSED_AT ? nodes : []))
    .filter((node) => !isWindows(node) && (node.kubelet.minor ?? 0) < CGROUP_V1_REFUSED_AT);
}

/** `usesSsh` is true for the nodes that the plan's own steps reach over SSH. */
export function testCgroupsOverSsh(
  moves: readonly NodeMove[],
  context: PlanContext,
  usesSsh: (node: ClusterNode) => boolean,
): PlanNote[] {
  const nodes = nodesThatNeedCgroupV2(moves);
  if (nodes.length === 0 || !nodes.every(usesSsh)) return [];
  const commands = [
    ...DEFINE_ON_NODE,
    ...lookUpNodes(
      "kubernetes.io/os!=windows,type!=virtual-kubelet",
      context,
      rowIsBelow({ to: CGROUP_V1_REFUSED_AT }),
    ),
    ...forEachNode([
      ...proveMachine(context),
      `${onNode(`${CGROUP_PROBE} | grep -qx cgroup2fs`)} || stop "$node is on cgroup v1. Move it to cgroup v2 first."`,
    ]),
  ];
  return [
    {
      text: `${CGROUP_V1_IS_REFUSED} This script checks each node. Skip it if you have set failCgroupV1: false.`,
      commands,
    },
  ];
}
