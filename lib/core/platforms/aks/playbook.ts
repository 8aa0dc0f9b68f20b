import { shellQuote } from "@/lib/core/common/shell";
import type { NodeManager } from "@/lib/core/model/platform";
import type { Playbook } from "@/lib/core/model/playbook";
import { stopAtOtherCluster } from "../commands/guard";
import { patchOf, setVersion, showNodes } from "../commands/script";
import { aboutUnknownPools, providerPoolsOrPlaceholder } from "../commands/selection";
import { genericPlaybook } from "../generic/playbook";

// The resource group and the cluster's name are placeholders, since neither the context's name nor node labels give
// them reliably.
const GROUP = "--resource-group RESOURCE_GROUP";
const CLUSTER = `${GROUP} --name CLUSTER_NAME`;

export const aksPools: NodeManager = { title: "AKS", poolLabels: ["kubernetes.azure.com/agentpool", "agentpool"] };

export const aksPlaybook: Playbook = {
  ...genericPlaybook,

  controlPlane(destination) {
    const command = `az aks upgrade ${CLUSTER} --control-plane-only --kubernetes-version ${patchOf(destination)}`;
    return {
      command,
      lines: [
        "# Take the patch from the list. Without --control-plane-only, every pool is rolled too.",
        `az aks get-upgrades ${CLUSTER} --output table`,
        command,
      ],
    };
  },

  nodes(move, context) {
    const upgrades = providerPoolsOrPlaceholder(move).map(
      (pool) =>
        `az aks nodepool upgrade ${GROUP} --cluster-name CLUSTER_NAME --name ${shellQuote(pool)} ${move.keepsVersion ? "--node-image-only" : "--kubernetes-version"}`,
    );
    if (move.keepsVersion) return { command: upgrades[0] ?? null, lines: [...aboutUnknownPools(move), ...upgrades] };
    return {
      command: `${upgrades[0]} ${patchOf(move)}`,
      lines: [
        ...aboutUnknownPools(move),
        ...setVersion(move, context),
        ...upgrades.map((upgrade) => `${upgrade} "\${version#v}"`),
      ],
    };
  },

  tool: {
    program: "az",
    // A node's provider ID holds the subscription, and the resource group that AKS keeps for this one cluster's nodes.
    prove: (context) => [
      `subscription=$(az aks show ${CLUSTER} --query id --output tsv | cut -d/ -f3)`,
      `group=$(az aks show ${CLUSTER} --query nodeResourceGroup --output tsv)`,
      `machines=$(${showNodes(context, "kubernetes.azure.com/mode=system")} --output 'jsonpath={.items[*].spec.providerID}')`,
      `grep -qiF "/subscriptions/$subscription/resourceGroups/$group/" <<<"$machines" || ${stopAtOtherCluster("Check the subscription, the resource group and the name.")}`,
    ],
  },

  placeholders: { CLUSTER_NAME: "Cluster name", RESOURCE_GROUP: "Resource group" },

  notes: () => [
    {
      text: "On an auto-upgrade channel, AKS upgrades the control plane and every pool together, and refuses to upgrade the control plane alone. Note your channel, turn it off for this plan, and set it again afterwards. A change can take a day to apply. AKS Automatic clusters cannot turn their channel off.",
      commands: [
        `az aks show ${CLUSTER} --query autoUpgradeProfile`,
        `az aks update ${CLUSTER} --auto-upgrade-channel none`,
      ],
    },
  ],

  kubeProxyFollowsControlPlane: true,
};
