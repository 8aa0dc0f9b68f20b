// What the rules about pods have in common.
import { unique } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { ClusterNode } from "@/lib/core/model/node";
import { isLive, staysOnNode } from "@/lib/core/rehearsal/pods";
import { notApplicable, type Outcome, type RuleContext } from "../rule";

type Drained = RuleContext["drained"];

const JOINING_MS = 10 * 60_000;

export const NO_DRAINS: Outcome = notApplicable("The plan drains no node.");

export function isEvictedByDrain(pod: Pod, drained: Drained): boolean {
  return pod.nodeName !== null && drained.has(pod.nodeName) && !staysOnNode(pod) && isLive(pod);
}

/** The drained nodes, in the order of their first drain in the plan. */
export function drainOrder({ moves, drained }: Pick<RuleContext, "moves" | "drained">): ClusterNode[] {
  const planned = moves.flatMap((move) => (move.action === "nodes" ? move.nodes.map(({ name }) => name) : []));
  return unique([...planned, ...drained.keys()]).flatMap((name) => drained.get(name) ?? []);
}

export function nodesOf(pods: readonly Pod[], drained: Drained): ClusterNode[] {
  return unique(pods.map((pod) => pod.nodeName ?? "")).flatMap((name) => drained.get(name) ?? []);
}

export function qualifiedName({ namespace, name }: { namespace: string; name: string }): string {
  return `${namespace}/${name}`;
}

/** Karpenter, or something built on it, replaces the node. */
export function isKarpenterNode(node: ClusterNode | undefined): boolean {
  return node?.manager?.replacesOnDrift === true;
}

/** The node is so new that it may not be ready yet, or lack its DaemonSets' pods. */
export function isJoining({ createdAt }: ClusterNode, now: string): boolean {
  return createdAt !== null && Date.parse(now) - Date.parse(createdAt) < JOINING_MS;
}
