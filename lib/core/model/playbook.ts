import type { Cluster } from "./cluster";
import type { Destination, NodeMove } from "./move";

export interface PlanContext {
  readonly cluster: Cluster;
  /** The context's name. An EKS ARN or `gke_project_location_name` tells the cluster's name and region. */
  readonly name: string;
  /** `name` is a real kubeconfig context, so kubectl commands name it in place of a placeholder. */
  readonly live: boolean;
  /**
   * The kubeconfig files that define the context. Absent if others may read the plan, since the paths are local to this
   * user.
   */
  readonly kubeconfig?: readonly string[];
  /** Texts that mark the denial of an eviction as temporary, so that a drain retries. They come from the findings. */
  readonly temporaryDenials?: readonly string[];
}

export interface PlanNote {
  readonly text: string;
  readonly commands: string[];
}

/** What a step runs. */
export interface Script {
  /** The step's main command, shown in the plan's summary. Null if the work is done in another tool. */
  readonly command: string | null;
  /** Lines for Bash. What cannot be known is a placeholder in capitals. */
  readonly lines: string[];
}

/** The shell lines that upgrade one node, `$node`, in a step that goes through its nodes one at a time. */
export interface Recipe {
  /** Runs once, before the first node. */
  readonly setUp?: readonly string[];
  /**
   * Runs before the node is drained, so that a wrong version or a failed login stops the step before it disrupts
   * anything.
   */
  readonly prepare?: readonly string[];
  readonly upgrade: readonly string[];
  /** The commands reach the node through the shell function `on_node`. */
  readonly overSsh?: boolean;
  /** Nodes may be replaced, so their current names may no longer exist when the step runs. */
  readonly replaces?: boolean;
}

/** A provider's command-line tool. It has its own login, which may point to another cluster than kubectl does. */
export interface PlatformTool {
  readonly program: string;
  /** Lines that stop the script unless the tool and kubectl point to the same cluster. */
  prove(context: PlanContext): string[];
}

/**
 * How one platform is upgraded. Each script must upgrade only its own component: the control plane's must leave the
 * nodes alone.
 */
export interface Playbook {
  controlPlane(destination: Destination, context: PlanContext): Script;
  nodes(move: NodeMove, context: PlanContext): Script;
  kubeProxy(destination: Destination, context: PlanContext): Script;
  /** Updates a node's OS in place, on a platform that does not use a package manager for that. */
  updateOs?(context: PlanContext): Recipe & Pick<Script, "command">;
  /** Read-only checks to run before the first step, for what the Kubernetes API does not show. */
  preflight?(moves: readonly NodeMove[], context: PlanContext): PlanNote[];
  notes(context: PlanContext): PlanNote[];
  /** What to save before the control plane moves, and how to roll back with it. */
  backup(context: PlanContext): PlanNote;
  /** What changes for the workloads of nodes that leave a retired image, by the `os` of that image. */
  readonly successorNotes?: Readonly<Record<string, readonly string[]>>;
  readonly tool?: PlatformTool;
  /**
   * Who picks the patch release. By default the user does, for each component. With "provider", the provider patches
   * the control plane by itself. With "one-release", the control plane, the kubelets and the OS come as one release, so
   * none can be patched alone.
   */
  readonly patching?: "provider" | "one-release";
  /** What each of its own placeholders stands for. */
  readonly placeholders: Readonly<Record<string, string>>;
  /** kube-proxy is a DaemonSet that is upgraded as part of the control plane's upgrade. */
  readonly kubeProxyFollowsControlPlane: boolean;
}
