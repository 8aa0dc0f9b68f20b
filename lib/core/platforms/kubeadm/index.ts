import { IN_PLACE } from "@/lib/core/model/node-upgrade";
import type { KernelCheck, Platform } from "@/lib/core/model/platform";
import type { Triple } from "@/lib/core/versions/version";
import { compareTriples } from "@/lib/core/versions/version";
import { generic } from "../generic";
import { controlPlaneNodesReady, healthJobNeedsLinux, KUBEADM_HOP_NEEDS } from "./limits";
import { kubeadmPlaybook } from "./playbook";

const CRI_SOCKET = "kubeadm.alpha.kubernetes.io/cri-socket";

function atLeast(least: Triple): KernelCheck["accepts"] {
  return (kernel) => compareTriples(kernel, least) >= 0;
}

export const kubeadm: Platform = {
  ...generic,
  id: "kubeadm",
  title: "kubeadm",
  recognises: ({ annotations }) => CRI_SOCKET in annotations,
  installed: ({ annotationKeys }) => annotationKeys.some((key) => key.startsWith("kubeadm.kubernetes.io/")),
  // kubeadm cannot be ruled out if the input is a table, which has no annotations, or from 1.34 on, when kubeadm no
  // longer annotates nodes.
  mayHaveInstalled: (nodes) =>
    nodes.some((node) => node.isControlPlane && (node.row !== undefined || (node.kubelet.minor ?? 0) >= 34)),
  annotations: [CRI_SOCKET],
  criSocketOf: ({ annotations }) => annotations[CRI_SOCKET],
  limits: [controlPlaneNodesReady, healthJobNeedsLinux],
  hopNeeds: KUBEADM_HOP_NEEDS,
  cgroupV1Override: "pass --ignore-preflight-errors=SystemVerification to kubeadm",
  kernelChecks: [
    { from: 0, to: 31, wants: "3.10 or later", fatal: true, accepts: atLeast([3, 10, 0]) },
    { from: 32, to: 33, wants: "4.19 or later", fatal: true, accepts: atLeast([4, 19, 0]) },
    {
      from: 34,
      to: Number.POSITIVE_INFINITY,
      wants: "5.4, 5.10, 5.15, or 6 and later",
      fatal: false,
      accepts: ([major, minor]) => major >= 6 || (major === 5 && [4, 10, 15].includes(minor)),
    },
  ],
  controllersUseLocalServer: true,
  defaultStrategy: "lockstep",
  // Each release of kubeadm migrates the node's files from the release before it, and from no earlier one.
  nodeUpgrade: { ...IN_PLACE, skipsMinors: "no" },
  playbook: kubeadmPlaybook,
};
