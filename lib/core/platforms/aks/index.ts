import { SURGE } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { sameAsMinor } from "@/lib/core/reference/calendars";
import { hosted } from "../generic";
import { AKS_IMAGE_RELEASES, AKS_RELEASES } from "./dates";
import { AKS_RETIRED_IMAGES, OS_UPGRADES, pastCommunitySupport } from "./limits";
import { aksPlaybook, aksPools } from "./playbook";

export const aks: Platform = {
  ...hosted,
  id: "aks",
  title: "AKS",
  // Anyone may name a label "agentpool", so that label gives a pool's name but does not prove that the node is on AKS.
  recognises: ({ name, labels }) =>
    "kubernetes.azure.com/cluster" in labels ||
    "kubernetes.azure.com/agentpool" in labels ||
    /^aks-\w+-\d+-vmss\w+$/.test(name),
  managers: [aksPools],
  imageOf: ({ labels }) => labels["kubernetes.azure.com/node-image-version"],
  calendar: { product: "azure-kubernetes-service", title: "AKS", releases: AKS_RELEASES, cyclesOf: sameAsMinor },
  imageCalendar: {
    product: "aks-node-images",
    source: OS_UPGRADES,
    releases: AKS_IMAGE_RELEASES,
  },
  // Long-term support needs the Premium tier. This is its price above the Standard tier.
  extendedSupportPerHour: 0.5,
  retiredImages: AKS_RETIRED_IMAGES,
  limits: [pastCommunitySupport],
  // https://github.com/Azure/AKS/issues/4860
  budgetCheckError: "UnsatisfiablePDB",
  nodeUpgrade: { ...SURGE, skipsMinors: "unsettled" },
  playbook: aksPlaybook,
};
