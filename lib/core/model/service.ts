import type { ClusterNode } from "./node";

/**
 * Whether a node takes pods. This is more exact than kubectl's STATUS column, which does not show a drain by Karpenter,
 * or a node that is being deleted.
 */
export const SERVICE_STATES = ["in-service", "draining", "not-ready", "virtual"] as const;
export type ServiceState = (typeof SERVICE_STATES)[number];

/** Controllers use these taints to drain a node without cordoning it. */
const DRAIN_TAINTS: ReadonlySet<string> = new Set([
  "karpenter.sh/disrupted",
  "karpenter.sh/disruption",
  "ToBeDeletedByClusterAutoscaler",
  "node.kubernetes.io/out-of-service",
]);

/** These keep pods off a new node until something has set it up, though it may be Ready already. */
const STARTUP_TAINTS: ReadonlySet<string> = new Set([
  "karpenter.sh/unregistered",
  "node.cilium.io/agent-not-ready",
  "node.cloudprovider.kubernetes.io/uninitialized",
  "node.kubernetes.io/network-unavailable",
]);

export function drainTaintOf({ taints }: ClusterNode): string | undefined {
  return taints.find(({ key }) => DRAIN_TAINTS.has(key))?.key;
}

export function startupTaintOf({ taints }: ClusterNode): string | undefined {
  return taints.find(({ key }) => STARTUP_TAINTS.has(key))?.key;
}

export function serviceStateOf(node: ClusterNode): ServiceState {
  if (node.virtual) return "virtual";
  if (node.cordoned || node.deletion || drainTaintOf(node)) return "draining";
  return node.ready && !startupTaintOf(node) ? "in-service" : "not-ready";
}
