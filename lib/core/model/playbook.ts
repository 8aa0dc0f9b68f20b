import type { Cluster } from "./cluster";
import type { Destination, NodeMove } from "./move";

export interface PlanContext {
  readonly cluster: Cluster;
  /** The context's name. An EKS ARN or `gke_project_location_name` tells the cluster's name and region. */
  readonly name: string;
  /** `name` is a real kubeconfig context, so kubectl commands name it in place of a placeholder. */
  readonly live: boolean;
  /** The files in which that context was found. Absent where the plan's reader may not know them, or have them. */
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
  /** The one command that matters, for reading at a glance. Null where the work is done in another tool. */
  readonly command: string | null;
  /** Lines for Bash. What cannot be known is a placeholder in capitals. */
  readonly lines: string[];
}

/** What is done to each `$node` of a step that takes its nodes out of service one at a time. */
export interface Recipe {
  /** Runs once. */
  readonly setUp?: readonly string[];
  /**
   * Runs before the node is drained, so that a wrong version or a failed login stops the step before it disrupts
   * anything.
   */
  readonly prepare?: readonly string[];
  readonly upgrade: readonly string[];
  /** The commands reach the node through the shell function `on_node`. */
  readonly overSsh?: boolean;
  /** Nodes may give way to new ones, so today's names may be gone when the step is run. */
  readonly replaces?: boolean;
}

/** A provider's command-line tool. It has its own login, which may point to another cluster than kubectl does. */
export interface PlatformTool {
  readonly program: string;
  /** Lines that stop the script unless the tool and kubectl point to the same cluster. */
  prove(context: PlanContext): string[];
}

/** How one platform is upgraded. Each part moves only what it is asked to move. */
export interface Playbook {
  controlPlane(destination: Destination, context: PlanContext): Script;
  nodes(move: NodeMove, context: PlanContext): Script;
  kubeProxy(destination: Destination, context: PlanContext): Script;
  /** Updates a node's OS in place, where a package manager does not. */
  updateOs?(context: PlanContext): Recipe & Pick<Script, "command">;
  /** Read-only checks to run before the first step, for what the Kubernetes API does not show. */
  preflight?(moves: readonly NodeMove[], context: PlanContext): PlanNote[];
  notes(context: PlanContext): PlanNote[];
  /** What to save before the control plane moves, and how far back that can take the cluster. */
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
