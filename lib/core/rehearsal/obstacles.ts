// Why a pod found no node.
import { groupBy, unique } from "@/lib/core/common/collections";
import type { ClusterState } from "./cluster-state";
import { FILTERS, NODE_FILTERS } from "./filters";
import type { NodeFilter, Obstacle } from "./filters/filter";
import type { ModelNode } from "./nodes";
import type { PodClass } from "./pod-classes";

const NO_OTHER_NODE: Obstacle = { cause: "there is no other node", changes: [] };

/** What keeps the pod off the nodes other than `drained`, the easiest to remove first. Empty if a node takes it. */
export function obstaclesTo(podClass: PodClass, drained: ModelNode, state: ClusterState): Obstacle[] {
  const isOther = (node: ModelNode): boolean => node !== drained && state.stateOf(node) !== "absent";
  const suitable = podClass.suitable.nodes.filter(isOther);
  if (suitable.length > 0) return refusalsOf(podClass, suitable, state);
  return [whyNoneSuits(podClass, drained, isOther, state)];
}

/** Why none of the nodes that `isCandidate` accepts suits the pod, whatever runs on them. */
export function whyNoneSuits(
  podClass: PodClass,
  drained: ModelNode,
  isCandidate: (node: ModelNode) => boolean,
  state: ClusterState,
): Obstacle {
  const pin = pinOf(podClass, drained);
  if (pin) return pin.explain({ podClass, nodes: [], state, pinned: true });
  return refusalsOf(podClass, state.model.nodes.filter(isCandidate), state)[0] ?? NO_OTHER_NODE;
}

/** The filter, if any, that ties a pod to the drained node by name. */
export function pinOf(podClass: PodClass, drained: ModelNode): NodeFilter | undefined {
  return NODE_FILTERS.find((filter) => filter.pins?.(podClass, drained));
}

function refusalsOf(podClass: PodClass, nodes: readonly ModelNode[], state: ClusterState): Obstacle[] {
  const refusedBy = groupBy(nodes, (node) => FILTERS.find((filter) => !filter.passes(podClass, node, state)));
  if (refusedBy.has(undefined)) return [];
  return unique(
    FILTERS.toReversed().flatMap((filter) => {
      const refused = refusedBy.get(filter);
      return refused ? filter.explain({ podClass, nodes: refused, state, pinned: false }) : [];
    }),
  );
}
