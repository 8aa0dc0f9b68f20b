// Karpenter adds a node before it drains one, which a NodePool at its limits cannot do.
import { groupBy } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { ClusterNode } from "@/lib/core/model/node";
import { selectsNode } from "@/lib/core/model/placement";
import { isLive, staysOnNode } from "@/lib/core/rehearsal/pods";
import { amountsOf, requestsOf } from "@/lib/core/rehearsal/resources";

/**
 * Whether the pods of the emptiest node fit on the others. Karpenter then removes it without a replacement, which
 * leaves room within the limits to roll the rest.
 */
export function hasSpareNode(pool: readonly ClusterNode[], pods: readonly Pod[]): boolean {
  const podsOn = groupBy(pods.filter(isLive), ({ nodeName }) => nodeName);
  const movedFrom = ({ name }: ClusterNode): Pod[] => (podsOn.get(name) ?? []).filter((pod) => !staysOnNode(pod));
  const [emptiest, ...others] = pool
    .map((node) => ({ node, moved: movedFrom(node) }))
    .sort((a, b) => a.moved.length - b.moved.length);
  const rooms = others.flatMap(({ node }) => {
    if (!node.ready || node.cordoned) return [];
    const room = amountsOf(node.allocatable ?? {});
    for (const pod of podsOn.get(node.name) ?? []) take(room, pod);
    return { node, room };
  });
  return (emptiest?.moved ?? []).every((pod) => {
    const found =
      movesFreely(pod) && rooms.find(({ node, room }) => selectsNode(pod.placement, node) && fits(room, pod));
    if (found) take(found.room, pod);
    return Boolean(found);
  });
}

/** True if no volume, port or other pod has a say in where the pod can run. */
function movesFreely({ claims, placement: { podAffinity, podAntiAffinity, spread, hostPorts } }: Pod): boolean {
  return [claims, podAffinity, podAntiAffinity, spread, hostPorts].every(({ length }) => length === 0);
}

function fits(room: ReadonlyMap<string, number>, { placement }: Pod): boolean {
  return [...requestsOf(placement)].every(([resource, amount]) => amount <= (room.get(resource) ?? 0));
}

function take(room: Map<string, number>, { placement }: Pod): void {
  for (const [resource, amount] of requestsOf(placement)) room.set(resource, (room.get(resource) ?? 0) - amount);
}
