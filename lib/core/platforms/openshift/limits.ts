import type { NewFinding } from "@/lib/core/model/finding";
import type { PlatformLimit } from "@/lib/core/model/platform";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { releasesOf } from "./releases";

/** The key that must be set in the admin-acks ConfigMap before the hop to each Kubernetes minor. */
const GATES: ReadonlyMap<Minor, string> = new Map([
  [22, "ack-4.8-kube-1.22-api-removals-in-4.9"],
  [25, "ack-4.11-kube-1.25-api-removals-in-4.12"],
  [26, "ack-4.12-kube-1.26-api-removals-in-4.13"],
  [27, "ack-4.13-kube-1.27-api-removals-in-4.14"],
  [29, "ack-4.15-kube-1.29-api-removals-in-4.16"],
  [32, "ack-4.18-kube-1.32-api-removals-in-4.19"],
  [33, "ack-4.19-admissionregistration-v1beta1-api-removals-in-4.20"],
]);

/**
 * Reports the admin acknowledgements that the hops after the next one need. A missing acknowledgement for the next hop
 * shows in the ClusterVersion, so the rule `platform-health` reports that one.
 */
export const adminAcks: PlatformLimit = ({ current, target }) =>
  [...GATES]
    .filter(([hop]) => current + 1 < hop && hop <= target)
    .map(([hop, key]): NewFinding => {
      const [release] = releasesOf(hop);
      return {
        severity: "confirm",
        subject: `admin-acks for ${release}`,
        title: "Acknowledgement needed",
        action: `acknowledge the API removals of OpenShift ${release}`,
        nodes: [],
        blocks: "control-plane",
        at: hop,
        message: `OpenShift does not go to ${release} until an administrator has set ${key} in the admin-acks ConfigMap.`,
        fix: "Make sure that nothing uses the removed APIs, by the APIRequestCounts. Then set the key to true in openshift-config/admin-acks, with any others that admin-gates lists, and waive this.",
        commands: [
          "kubectl get apirequestcounts",
          "kubectl --namespace openshift-config-managed get configmap admin-gates --output yaml",
        ],
        source: "https://github.com/openshift/cluster-version-operator",
      };
    });

/** OpenShift 4.19, which runs Kubernetes 1.32, drops workers that were installed on RHEL from packages. */
export const packagedRhelWorkers: PlatformLimit = ({ cluster, current, target }) => {
  const nodes = cluster.realNodes.filter(({ os }) => os.name === "RHEL");
  if (current >= 32 || target < 32 || nodes.length === 0) return [];
  return [
    {
      severity: "blocker",
      subject: "RHEL workers",
      title: "RHEL workers not supported",
      action: "replace the RHEL workers",
      nodes,
      blocks: "control-plane",
      at: 32,
      message:
        "OpenShift refuses to go to 4.19 while the cluster has workers that were installed on RHEL from packages.",
      fix: "Add workers on RHEL CoreOS, move the workloads to them, and remove the RHEL ones.",
      source: "https://github.com/openshift/origin/pull/30048",
    },
  ];
};

export const MACHINE_CONFIG_STATE = "machineconfiguration.openshift.io/state";

export const degradedNodes: PlatformLimit = ({ cluster }) => {
  const nodes = cluster.realNodes.filter(({ annotations }) =>
    /^(Degraded|Unreconcilable)$/.test(annotations[MACHINE_CONFIG_STATE] ?? ""),
  );
  if (nodes.length === 0) return [];
  return [
    {
      severity: "blocker",
      subject: "degraded nodes",
      title: "Machine config degraded",
      action: "repair the nodes whose machine config is degraded",
      nodes,
      blocks: "control-plane",
      message:
        "The machine config daemon cannot apply its configuration, so the MachineConfigPool is degraded and does not finish an update.",
      fix: "Read the node's annotation machineconfiguration.openshift.io/reason, and repair or replace the node.",
      commands: ["kubectl get machineconfigpools"],
      source: "https://github.com/openshift/machine-config-operator",
    },
  ];
};
