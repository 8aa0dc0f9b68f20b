import { type KubernetesVersion, type Minor, parseImageVersion } from "@/lib/core/versions/kubernetes";
import type { ComponentSettings } from "./component-settings";

export const COMPONENTS = ["kube-proxy", "kube-apiserver", "kube-controller-manager", "kube-scheduler"] as const;
export type Component = (typeof COMPONENTS)[number];

/** A kube-proxy or control-plane pod in kube-system. */
export interface ComponentPod {
  readonly component: Component;
  readonly nodeName: string;
  readonly image: string;
  /** The minor in its `--emulated-version` flag. */
  readonly emulates: Minor | null;
  /** Absent from the snapshots of release 0.2.0, and from a collected file if a shell starts the component. */
  readonly settings?: ComponentSettings;
  /** A static pod is upgraded with its node. A DaemonSet's pod is upgraded separately. */
  readonly isStatic: boolean;
  /** An API server's annotations show which tool installed it. Empty for the other components. */
  readonly annotationKeys: readonly string[];
  readonly terminating: boolean;
}

export function versionOfPod({ image }: ComponentPod): KubernetesVersion {
  return parseImageVersion(image);
}

export function isControlPlanePod({ component }: ComponentPod): boolean {
  return component !== "kube-proxy";
}
