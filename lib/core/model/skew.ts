import type { Minor } from "@/lib/core/versions/kubernetes";
import type { ControlPlane } from "./control-plane";

export const SKEW_STATES = ["current", "behind", "at-limit", "too-old", "too-new", "unknown"] as const;
export type Skew = (typeof SKEW_STATES)[number];

export interface SkewPolicy {
  /** Whose policy it is, for messages. */
  readonly owner: string;
  readonly source: string;
  /** The oldest kubelet or kube-proxy that an API server of this minor supports. */
  floor(apiServer: Minor): Minor;
}

/**
 * How many minors a kubelet or kube-proxy of this minor may lag behind the API server, or differ from the other on its
 * node.
 */
export function maxSkewOf(minor: Minor): number {
  return minor < 25 ? 2 : 3;
}

export const UPSTREAM_POLICY: SkewPolicy = {
  owner: "Kubernetes",
  source: "https://kubernetes.io/releases/version-skew-policy/",
  floor: (apiServer) => apiServer - maxSkewOf(apiServer - 3),
};

/** "auto" applies the platform's own policy, which may be narrower. */
export type PolicyChoice = "auto" | "upstream";

/** The minors that nodes may run today. */
export interface SkewWindow {
  readonly floor: Minor;
  readonly ceiling: Minor;
  /** What `floor` will be once the control plane is upgraded by one minor. */
  readonly nextFloor: Minor;
}

export function windowOf({ oldest, newest, minCompatibility }: ControlPlane, policy: SkewPolicy): SkewWindow {
  const floor = Math.max(policy.floor(newest), (minCompatibility ?? 0) - 2);
  return { floor, ceiling: oldest, nextFloor: policy.floor(newest + 1) };
}

export function skewOf(minor: Minor | null, window: SkewWindow | null): Skew {
  if (minor === null || window === null) return "unknown";
  if (minor > window.ceiling) return "too-new";
  if (minor < window.floor) return "too-old";
  if (minor === window.ceiling) return "current";
  return minor < window.nextFloor ? "at-limit" : "behind";
}

/** The highest API server minor that supports a kubelet or kube-proxy of this minor. */
export function highestServerFor(minor: Minor, policy: SkewPolicy): Minor {
  let server = minor;
  while (policy.floor(server + 1) <= minor) server++;
  return server;
}
