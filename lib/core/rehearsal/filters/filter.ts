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
  /** The node that its template names. */
  readonly nodeName: string | null;
}

/** It looks only at what a node is, so its answer never changes. */
export interface NodeFilter extends CommonToFilters {
  readonly looksAt: "node";
  passes(demands: Demands, node: ModelNode): boolean;
  /** Whether it ties the pod to this very node, so that not even an equal node could take the pod. */
  pins?(demands: Demands, node: { readonly name: string }): boolean;
}

/** It looks at the room on a node, or at the pods in the node's topology domains. */
export interface StateFilter extends CommonToFilters {
  readonly looksAt: "room" | "neighbours";
  passes(podClass: PodClass, node: ModelNode, state: ClusterState): boolean;
  /**
   * For a proof: which nodes could pass, wherever the pods that `certain` lacks may be. A filter that more pods can
   * only make stricter needs none, since `passes` already gives that answer.
   */
  couldPass?(podClass: PodClass, certain: CertainState): (node: ModelNode) => boolean;
}

interface CommonToFilters {
  /** The plugin's name. */
  readonly name: string;
  explain(refusal: Refusal): Obstacle;
}

/** The nodes that a filter was the first to refuse for a pod. */
export interface Refusal {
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
  /** Changes that could remove it, the mildest first. */
  readonly changes: readonly WorkloadChange[];
  /** What to do about it in a few words, where letting the pod run on another node would not describe that. */
  readonly action?: string;
  /** Why it may pass or not be real, as a sentence. */
  readonly doubt?: string;
  /** The same, if the nodes are replaced. */
  readonly doubtOnNewNode?: string;
  /** The node that comes nearest to having room, and what it lacks. */
  readonly shortage?: { readonly node: ModelNode; readonly amounts: Amounts };
}

/** What holds at the end of a drain, whatever the scheduler has chosen. */
export interface CertainState {
  /** It has only the pods whose node is certain. */
  readonly state: ClusterState;
  readonly drained: ModelNode;
  readonly evicted: readonly ModelPod[];
  /** How many members a group has in all. */
  sizeOf(group: PodGroup): number;
}
