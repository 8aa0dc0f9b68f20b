import type { PlatformLimit, RetiredImage } from "@/lib/core/model/platform";
import { kubernetesSupport, stateOfSupport } from "@/lib/core/model/support";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { formatMinor } from "@/lib/core/versions/kubernetes";

const WINDOWS_UPGRADES = "https://learn.microsoft.com/azure/aks/upgrade-windows-os";
export const OS_UPGRADES = "https://learn.microsoft.com/azure/aks/upgrade-os-version";

/**
 * A pool with a versioned OS SKU stays on that OS version. A pool with plain Ubuntu or AzureLinux gets a newer OS
 * version automatically.
 */
function pinnedSku(sku: string, unpinned: string, goneAt: Minor): RetiredImage {
  return {
    os: sku,
    isOn: ({ labels }) => labels["kubernetes.azure.com/os-sku-requested"] === sku,
    windows: false,
    goneAt,
    successor: unpinned,
    changeSetting: `Set each pool's OS SKU to ${unpinned}, with az aks nodepool update --os-sku ${unpinned}.`,
    source: OS_UPGRADES,
  };
}

export const AKS_RETIRED_IMAGES: readonly RetiredImage[] = [
  {
    os: "Windows Server 2019",
    windows: true,
    goneAt: 33,
    successor: "a later Windows Server",
    source: WINDOWS_UPGRADES,
  },
  {
    os: "Windows Server 2022",
    windows: true,
    goneAt: 37,
    successor: "Windows Server 2025",
    successorSince: 32,
    source: WINDOWS_UPGRADES,
  },
  pinnedSku("Ubuntu2204", "Ubuntu", 37),
  pinnedSku("AzureLinux3", "AzureLinux", 37),
  pinnedSku("Ubuntu2404", "Ubuntu", 39),
  // Its images were due to be withdrawn on 2026-09-08, for every minor.
  {
    os: "Flatcar",
    isOn: ({ os }) => os.name === "Flatcar",
    windows: false,
    goneAt: 0,
    announced: true,
    successor: "Azure Linux or Ubuntu",
    source: OS_UPGRADES,
  },
];

/**
 * Flags an upgrade from a minor whose community support has ended. AKS allows the plan under long-term support, which
 * only the settings can declare.
 */
export const pastCommunitySupport: PlatformLimit = ({
  cluster,
  current,
  target,
  lifecycle,
  extendedSupport,
  today,
}) => {
  const support = kubernetesSupport(lifecycle, cluster.platform, current);
  if (target <= current || stateOfSupport({ ...support, extended: extendedSupport }, today) !== "ended") return [];
  return [
    {
      severity: "confirm",
      subject: `${support.title} out of support`,
      title: "Upgrade from an unsupported release",
      action: `confirm that AKS will upgrade the control plane alone from ${formatMinor(current)}`,
      nodes: [],
      blocks: "control-plane",
      at: current + 1,
      message: `Community support for ${support.title} has ended. Without long-term support, AKS allows such a cluster only a full upgrade, control plane and pools together, to the oldest minor that it supports.`,
      fix: "See what az aks get-upgrades offers. On long-term support, set extendedSupport for the cluster in the settings. Otherwise upgrade without --control-plane-only to the oldest supported minor, and plan again from there.",
      source: "https://learn.microsoft.com/azure/aks/supported-kubernetes-versions",
    },
  ];
};
