import { SURGE } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { sameAsMinor } from "@/lib/core/reference/calendars";
import { hosted } from "../generic";
import { GKE_RELEASES } from "./dates";
import { GKE_CONTEXT_NAME, gkePlaybook, gkePools } from "./playbook";

export const gke: Platform = {
  ...hosted,
  id: "gke",
  title: "GKE",
  versionStamp: /-gke\./,
  contextNames: [GKE_CONTEXT_NAME],
  managers: [gkePools],
  skewPolicy: {
    owner: "GKE",
    source: "https://cloud.google.com/kubernetes-engine/versioning",
    floor: (apiServer) => apiServer - 2,
  },
  calendar: { product: "google-kubernetes-engine", title: "GKE", releases: GKE_RELEASES, cyclesOf: sameAsMinor },
  extendedSupportPerHour: 0.5,
  retiredImages: [
    {
      os: "Docker",
      isOn: ({ runtime }) => runtime.name === "docker",
      windows: false,
      goneAt: 24,
      successor: "containerd",
      changeSetting: "Change each pool to a containerd image, with gcloud container clusters upgrade --image-type.",
      source: "https://cloud.google.com/kubernetes-engine/docs/deprecations/docker-containerd",
    },
  ],
  // GKE's own namespaces already have such a quota.
  needsQuotaForCriticalPodsIn: (namespace) => !/^(kube-system$|gke-|gmp-system$)/.test(namespace),
  nodeUpgrade: { ...SURGE, keepsZone: true },
  kubeProxy: "static-pod",
  playbook: gkePlaybook,
};
