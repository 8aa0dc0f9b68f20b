import type { ComponentPod } from "./component-pod";
import type { ControlPlane } from "./control-plane";
import type { Evidence } from "./evidence";
import type { KubeProxy } from "./kube-proxy";
import type { ClusterNode } from "./node";
import type { Platform } from "./platform";
import type { ReportedVersion } from "./server-version";
import type { SkewPolicy, SkewWindow } from "./skew";

/** What is worked out from a capture's nodes, version and component pods. Rules and plans work on this. */
export interface Cluster {
  /** The UID of its kube-system Namespace, if that was read. With the nodes, it is the `ClusterIdentity`. */
  readonly uid: string | null;
  /** Sorted by name, with the user's pool labels applied. */
  readonly nodes: readonly ClusterNode[];
  /** The nodes that are not virtual. Only these are judged and drained. */
  readonly realNodes: readonly ClusterNode[];
  readonly server: Evidence<ReportedVersion>;
  readonly componentPods: Evidence<ComponentPod>;
  readonly platform: Platform;
  /** A platform that an unrecognised cluster may run, though the input has too little detail to confirm it. */
  readonly suspectedPlatform: Platform | null;
  /** The control plane's own nodes or pods are visible. */
  readonly selfHosted: boolean;
  readonly policy: SkewPolicy;
  readonly controlPlane: ControlPlane | null;
  readonly window: SkewWindow | null;
  kubeProxyOf(node: ClusterNode): KubeProxy;
}
