import type { Platform, RetiredImage } from "@/lib/core/model/platform";
import { generic, REPLACED_POOL } from "../generic";
import { genericPlaybook } from "../generic/playbook";

const RELEASE_NOTES = "https://github.com/kubernetes/kops/tree/master/docs/releases";

/** Kubernetes 1.36 needs kOps 1.36, which no longer supports this OS. */
function droppedIn136(os: string): RetiredImage {
  return {
    os,
    windows: false,
    goneAt: 36,
    successor: "a newer release",
    changeSetting: "Set a newer image in each instance group, with kops edit instancegroup, and roll it.",
    source: RELEASE_NOTES,
  };
}

export const kops: Platform = {
  ...generic,
  id: "kops",
  title: "kOps",
  managers: [{ title: "kOps", poolLabels: ["kops.k8s.io/instancegroup"] }],
  // kOps adds a new node before draining an old one only on some clouds, so that is not assumed.
  nodeUpgrade: REPLACED_POOL,
  kubeProxy: "static-pod",
  ownSettings: [
    "--cloud-config",
    "--cloud-provider",
    "CSIMigrationAWS",
    "CSIMigrationGCE",
    "InTreePluginAWSUnregister",
    "InTreePluginGCEUnregister",
  ],
  retiredImages: ["Amazon Linux 2", "Ubuntu 20.04", "Debian 10"].map(droppedIn136),
  playbook: {
    ...genericPlaybook,
    notes: () => [
      {
        text: "Each Kubernetes minor needs kOps at that minor or later. From 1.31, apply it with kops reconcile cluster: after kops update cluster, new nodes can start with a kubelet that is newer than the API server.",
        commands: [],
      },
    ],
  },
};
