import type { KernelVersion } from "@/lib/core/versions/kernel";
import type { KubernetesVersion } from "@/lib/core/versions/kubernetes";
import type { OsImage } from "@/lib/core/versions/os";
import type { RuntimeVersion } from "@/lib/core/versions/runtime";
import type { Labels } from "./labels";
import type { Quantities } from "./placement";
import type { NodeManager, Platform } from "./platform";

export interface Taint {
  readonly key: string;
  readonly value?: string;
  readonly effect: string;
}

/** NodeSystemInfo as reported, with any fields that later releases add. */
export interface NodeInfo extends Readonly<Record<string, unknown>> {
  readonly kubeletVersion?: string;
  readonly kubeProxyVersion?: string;
  readonly kernelVersion?: string;
  readonly osImage?: string;
  readonly containerRuntimeVersion?: string;
  readonly operatingSystem?: string;
  readonly architecture?: string;
}

/** All that is kept of a Node. Nothing here is parsed, and nothing changes with a heartbeat. */
export interface ReportedNode {
  readonly name: string;
  /** Tables, CSV and older snapshots do not have it. */
  readonly uid?: string;
  readonly createdAt: string | null;
  readonly labels: Labels;
  /** Only the annotations that some platform reads. */
  readonly annotations: Labels;
  readonly taints: readonly Taint[];
  readonly nodeInfo: NodeInfo;
  readonly condition: "Ready" | "NotReady" | "Unknown";
  readonly cordoned: boolean;
  readonly cordonedAt: string | null;
  /** The time and message of the Ready condition. Both are set only while that condition is not True. */
  readonly notReadySince?: string;
  readonly notReadyReason?: string;
  /** Set while the node has a deletionTimestamp and finalizers keep it from being removed. */
  readonly deletion?: { readonly at: string; readonly finalizers: readonly string[] };
  /** The node's status.allocatable. Absent if the input does not have it. */
  readonly allocatable?: Quantities;
  /** Set for a row of a table or a CSV, which has no annotations or taints, and often no labels. */
  readonly row?: RowCells;
}

/** What a row of a table or a CSV states in its columns, in place of the labels that a Node has. */
export interface RowCells {
  readonly roles: readonly string[];
  readonly pool?: string;
  readonly zone?: string;
  readonly instanceType?: string;
  readonly arch?: string;
  /** The rest are only in Skewboard's own CSV. */
  readonly platform?: string;
  readonly virtual?: boolean;
  readonly nodeImage?: string;
  /** The version of its kube-proxy pod, or null if it has none. */
  readonly kubeProxy?: string | null;
}

/** A reported node with its versions parsed, and its pool and platform worked out. */
export interface ClusterNode extends ReportedNode {
  /** False for most rows of tables, where a missing label proves nothing. */
  readonly hasAllLabels: boolean;
  /** As kubectl prints it: "Ready,SchedulingDisabled". */
  readonly status: string;
  readonly ready: boolean;
  /** The pool in which the node is shown. The user's own pool labels override the provider's. */
  readonly pool: string | null;
  /** The pool as its manager's label names it, which is what a provider's command takes. */
  readonly providerPool: string | null;
  readonly manager: NodeManager | null;
  /** The platform that this node's own version, labels or annotations indicate. The cluster's platform may differ. */
  readonly platformHint: Platform | null;
  readonly roles: readonly string[];
  readonly isControlPlane: boolean;
  /** A virtual-kubelet node. It reports made-up versions, so it is shown but never judged or drained. */
  readonly virtual: boolean;
  readonly zone: string | null;
  readonly instanceType: string | null;
  readonly arch: string | null;
  readonly operatingSystem: string | null;
  /** The machine image or configuration that it booted from, where its platform reports one. */
  readonly nodeImage: string | null;
  readonly kubelet: KubernetesVersion;
  readonly kernel: KernelVersion;
  readonly os: OsImage;
  readonly runtime: RuntimeVersion;
}

export const ROLE_PREFIX = "node-role.kubernetes.io/";

/** The name under which a node is shown and planned: its pool or, lacking one, its role. */
export function poolOrRole({ pool, manager, virtual, isControlPlane, roles }: ClusterNode): string {
  if (pool !== null) return pool;
  if (manager?.onePodPerNode) return `${manager.title} (no pool)`;
  if (virtual) return "virtual (no pool)";
  return `${isControlPlane ? "control-plane" : (roles[0] ?? "worker")} (no pool)`;
}

export function isWindows({ operatingSystem, os, kernel }: ClusterNode): boolean {
  return operatingSystem === "windows" || os.name === "Windows Server" || kernel.windowsBuild !== null;
}
