import type { ProblemDetail } from "@/lib/core/common/problem";
import type { Capture } from "./capture";

export const CLUSTER_STATES = ["idle", "loading", "ready", "stale", "error"] as const;
export type ClusterState = (typeof CLUSTER_STATES)[number];

/** A source's latest capture, and how far it can be trusted now. */
export interface Reading {
  readonly state: ClusterState;
  /** Null unless the state is ready or stale. */
  readonly capture: Capture | null;
  /** When the capture was last known to be current. */
  readonly observedAt: string | null;
  /** The capture comes from files with no timestamp, so `observedAt` is only when they were read. */
  readonly undated?: boolean;
  readonly error: ProblemDetail | null;
  /** Nodes read so far, while loading. */
  readonly progress?: string;
}

export const SOURCE_KINDS = ["live", "file", "sample"] as const;

/** The cluster that a reading comes from. */
export interface NamedSource {
  readonly name: string;
  readonly kind: (typeof SOURCE_KINDS)[number];
}
