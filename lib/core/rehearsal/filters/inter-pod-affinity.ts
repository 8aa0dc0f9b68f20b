import type { ClusterState } from "../cluster-state";
import { countAt } from "../cluster-state";
import { placementChange } from "../input";
import type { ModelNode } from "../nodes";
import type { PodClass } from "../pod-classes";
import { byTopologyKeys } from "../pod-groups";
import type { StateFilter } from "./filter";

export const interPodAffinity: StateFilter = {
  name: "InterPodAffinity",
  looksAt: "neighbours",
  passes: (podClass, node, state) => !breaksAntiAffinity(podClass, node, state) && meetsAffinity(podClass, node, state),
  // A pod whose node is uncertain could satisfy an affinity on any node.
  couldPass:
    (podClass, { state }) =>
    (node) =>
      !breaksAntiAffinity(podClass, node, state),
  explain({ podClass, nodes, state }) {
    const { podAffinity, podAntiAffinity } = podClass.placement;
    if (nodes.some((node) => !meetsAffinity(podClass, node, state))) {
      return {
        cause: `other nodes lack the pods that its required affinity${byTopologyKeys(podAffinity)} asks for`,
        changes: [placementChange("make its pod affinity preferred", () => ({ podAffinity: [] }))],
      };
    }
    return {
      cause: `a required anti-affinity${byTopologyKeys(podAntiAffinity)} keeps it from the pods on other nodes`,
      changes:
        podAntiAffinity.length > 0
          ? [placementChange("make its anti-affinity preferred", () => ({ podAntiAffinity: [] }))]
          : [],
    };
  },
};

/** The anti-affinity may be the pod's own, or that of a pod which is already there. */
function breaksAntiAffinity({ avoids, memberOf }: PodClass, node: ModelNode, state: ClusterState): boolean {
  return (
    avoids.some((group) => countAt(state.membersOf(group), group, node) > 0) ||
    memberOf.some((group) => countAt(state.avoidersOf(group), group, node) > 0)
  );
}

function meetsAffinity({ seeks, memberOf }: PodClass, node: ModelNode, state: ClusterState): boolean {
  if (seeks.every((group) => countAt(state.membersOf(group), group, node) > 0)) return true;
  // As in the scheduler, the first pod of a group whose affinity selects the group itself may go to any domain.
  return seeks.every(
    (group) =>
      group.topology.domainOf(node) !== undefined && memberOf.includes(group) && state.membersOf(group).size === 0,
  );
}
