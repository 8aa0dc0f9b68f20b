import { SURGE } from "@/lib/core/model/node-upgrade";
import type { NodeManager, Platform } from "@/lib/core/model/platform";
import { generic } from "../generic";
import { genericPlaybook, leaveToManager, providersKubeProxy } from "../generic/playbook";

const OWNER = "cluster.x-k8s.io/owner-name";

/** Cluster API also creates machines for other distributions, such as RKE2, and rolls them the same way on each. */
export const clusterApiMachines: NodeManager = {
  title: "Cluster API",
  poolLabels: [],
  poolFromAnnotations: ({ annotations }) => annotations[OWNER],
  nodeUpgrade: SURGE,
  playbook: { nodes: leaveToManager, notes: () => [] },
};

export const clusterApi: Platform = {
  ...generic,
  id: "cluster-api",
  title: "Cluster API",
  annotations: [OWNER],
  managers: [clusterApiMachines],
  nodeUpgrade: SURGE,
  // Its control-plane provider sets kube-proxy's image.
  playbook: { ...genericPlaybook, kubeProxy: providersKubeProxy, kubeProxyFollowsControlPlane: true },
};
