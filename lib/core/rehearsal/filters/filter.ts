import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import type { Placement } from "@/lib/core/model/placement";
import type { ClusterState } from "../cluster-state";
import type { WorkloadChange } from "../input";
import type { ModelPod } from "../model";
import type { ModelNode } from "../nodes";
import type { PodClass } from "../pod-classes";
import type { PodGroup } from "../pod-groups";
import type { Amounts } from "../resources";

/** One of the scheduler's filter plugins. */
export type Filter = NodeFilter | StateFilter;

/** What a pod asks of a node, whatever else runs there. */
export interface Demands {
  readonly placement: Placement;
  readonly volumes: readonly Volume[];
  /** The `nodeName` in the pod's template. */
  readonly nodeName: string | null;
}

/** A filter that looks only at the node itself, so that its answer never changes during a rehearsal. */
export interface NodeFilter extends CommonToFilters {
  readonly looksAt: "node";
  passes(demands: Demands, node: ModelNode): boolean;
  /** Whether the filter ties the pod to this node by name, so that not even a copy of the node could take the pod. */
  pins?(demands: Demands, node: { readonly name: string }): boolean;
}

/** A filter that looks at the room on a node, or at the pods in the node's topology domains. */
export interface StateFilter extends CommonToFilters {
  readonly looksAt: "room" | "neighbours";
  passes(podClass: PodClass, node: ModelNode, state: ClusterState): boolean;
  /**
   * Used to prove a stall: which nodes could pass this filter, wherever the pods that are not in `certain` end up. A
   * filter that more pods can only make stricter does not need it, since `passes` gives the same answer.
   */
  couldPass?(podClass: PodClass, certain: CertainState): (node: ModelNode) => boolean;
}

interface CommonToFilters {
  /** The plugin's name. */
  readonly name: string;
  explain(refused: RefusedNodes): Obstacle;
}

/** The nodes that this filter refused for a pod, after all earlier filters had passed them. */
export interface RefusedNodes {
  readonly podClass: PodClass;
  readonly nodes: readonly ModelNode[];
  readonly state: ClusterState;
  /** The filter pins the pod to the node that it is leaving. */
  readonly pinned: boolean;
}

/** What keeps a pod from running. */
export interface Obstacle {
  /** As a clause: "its host port 80 is taken on other nodes". */
  readonly cause: string;
  /** Changes that could remove the obstacle, the mildest first. */
  readonly changes: readonly WorkloadChange[];
  /** What to do, in a few words. Set it only if "let the pod run on another node" would be the wrong advice. */
  readonly action?: string;
  /** A sentence on why the obstacle may be temporary or not real. */
  readonly doubt?: string;
  /** Like `doubt`, but only for nodes that are replaced. */
  readonly doubtOnNewNode?: string;
  /** The node that comes nearest to having room, and what it lacks. */
  readonly shortage?: { readonly node: ModelNode; readonly amounts: Amounts };
}

/**
 * What is true at the end of a drain, whichever nodes the scheduler has chosen. A proof of a stall relies only on this.
 */
export interface CertainState {
  /** This state holds only the pods whose node is certain. */
  readonly state: ClusterState;
  readonly drained: ModelNode;
  readonly evicted: readonly ModelPod[];
  /** How many pods the group has, including those whose node is uncertain. */
  sizeOf(group: PodGroup): number;
}
