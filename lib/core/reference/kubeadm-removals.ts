// What kubeadm no longer accepts in its ClusterConfiguration, as of 2026-12-31. The gates up to 1.34 are from `kubeadm
// init --help`, and the rest from third parties. No upgrade was tested with any of them, so none is a blocker.
import type { Minor } from "@/lib/core/versions/kubernetes";

/** The component name under which kubeadm's own feature gates are recorded. */
export const KUBEADM = "kubeadm";

export const KUBEADM_API_REMOVALS: ReadonlyMap<string, Minor> = new Map([
  ["kubeadm.k8s.io/v1beta2", 27],
  ["kubeadm.k8s.io/v1beta3", 37],
]);

export const KUBEADM_GATE_REMOVALS: ReadonlyMap<string, Minor> = new Map([
  ["UpgradeAddonsBeforeControlPlane", 31],
  ["EtcdLearnerMode", 33],
  ["NodeLocalCRISocket", 37],
  ["PublicKeysECDSA", 37],
]);
