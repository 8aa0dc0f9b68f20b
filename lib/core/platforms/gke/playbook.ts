import { shellQuote } from "@/lib/core/common/shell";
import { formatDestination, type NodeMove } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import type { NodeManager } from "@/lib/core/model/platform";
import type { PlanContext, Playbook } from "@/lib/core/model/playbook";
import { CGROUP_V1_IS_REFUSED, nodesThatNeedCgroupV2 } from "../commands/cgroups";
import { proveSameAuthority } from "../commands/guard";
import { isBelowControlPlane, minutesToRoll, tooEarly } from "../commands/script";
import { aboutUnknownPools, providerPoolsOrPlaceholder } from "../commands/selection";
import { checkNodes, genericPlaybook } from "../generic/playbook";

export const GKE_CONTEXT_NAME = /^gke_(?<project>[a-z][^_]*)_(?<location>[a-z][^_]*)_(?<name>[a-z][^_]*)$/;

export const gkePools: NodeManager = { title: "GKE", poolLabels: ["cloud.google.com/gke-nodepool"] };

export const gkePlaybook: Playbook = {
  ...genericPlaybook,

  controlPlane(destination, context) {
    const command = `${gcloud("upgrade", context)} --master --cluster-version ${formatDestination(destination)}`;
    return { command, lines: [runAndWait(command, minutesToRoll(2))] };
  },

  nodes(move, context) {
    if (isAutopilot(move.nodes[0])) {
      return checkNodes(move, context, "# Autopilot upgrades its nodes by itself, after the control plane.");
    }
    const upgrades = providerPoolsOrPlaceholder(move).map(
      (pool) => `${gcloud("upgrade", context)} --node-pool ${shellQuote(pool)}`,
    );
    return {
      // The version is always given. Without it the pool would go to the control plane's version, which may be another
      // minor.
      command: `${upgrades[0]} --cluster-version ${formatDestination(move)}`,
      lines: [
        ...aboutUnknownPools(move),
        ...(move.keepsVersion
          ? [
              "# A new image needs a new GKE version. If the pool matches the control plane, patch the control plane first.",
            ]
          : []),
        ...setPoolVersion(move, context),
        ...upgrades.map((upgrade) => runAndWait(`${upgrade} --cluster-version "$version"`, gkeMinutes(move))),
      ],
    };
  },

  tool: {
    program: "gcloud",
    prove: (context) =>
      proveSameAuthority(
        `${gcloud("describe", context)} --format 'value(masterAuth.clusterCaCertificate)'`,
        "Check the project, the location and the name.",
        context,
      ),
  },

  placeholders: {
    CLUSTER_NAME: "Cluster name",
    PROJECT_ID: "Google Cloud project",
    LOCATION: "Region or zone",
    END_TIME: "End of the maintenance exclusion",
  },

  preflight(moves, context) {
    if (nodesThatNeedCgroupV2(moves).every(isAutopilot)) return [];
    const commands = [
      `modes=$(${gcloud("describe", context)} --format 'value(nodePools[].config.linuxNodeConfig.cgroupMode)')`,
      "[[ $modes != *CGROUP_MODE_V1* ]] || stop 'A node pool is pinned to cgroup v1. Set its cgroupMode to CGROUP_MODE_V2 first.'",
    ];
    return [
      { text: `${CGROUP_V1_IS_REFUSED} This script asks GKE whether a node pool is pinned to cgroup v1.`, commands },
    ];
  },

  notes: (context) => [
    {
      text: "GKE upgrades the control plane, and pools with auto-upgrade, on its own schedule. On a release channel, a maintenance exclusion holds both until END_TIME (as in 2030-01-31T00:00:00Z), but not past the end of support. Upgrades that you start are not held.",
      commands: [
        `${gcloud("update", context)} --add-maintenance-exclusion-name planned-upgrade --add-maintenance-exclusion-end END_TIME --add-maintenance-exclusion-scope no_minor_or_node_upgrades`,
      ],
    },
  ],
};

function isAutopilot(node: ClusterNode): boolean {
  return node.name.startsWith("gk3-");
}

/**
 * Sets `$version` for a pool, from the control plane's build where possible. Given only a minor or a patch, GKE picks
 * its newest build, and then refuses that if it is newer than the control plane.
 */
function setPoolVersion(move: NodeMove, context: PlanContext): string[] {
  const wanted = formatDestination(move);
  if (isBelowControlPlane(move.to, context)) return [`version=${wanted}`];
  return [
    `version=$(${gcloud("describe", context)} --format 'value(currentMasterVersion)' | grep '^1\\.${move.to}\\.') || ${tooEarly(move.to)}`,
    ...(move.release ? [`[[ $version == ${wanted}-* ]] || version=${wanted}`] : []),
  ];
}

/**
 * Runs a gcloud operation and waits for its result. By default gcloud asks for confirmation, which fails without a
 * terminal, and stops waiting after an hour.
 */
function runAndWait(command: string, minutes: number): string {
  return `${command} --quiet --timeout ${minutes * 60}`;
}

/** GKE waits up to an hour for each node's PodDisruptionBudgets, and another hour for its pods' grace periods. */
function gkeMinutes({ nodes }: NodeMove): number {
  return 60 + 120 * nodes.length;
}

function gcloud(verb: string, context: PlanContext): string {
  const {
    project = "PROJECT_ID",
    location = "LOCATION",
    name = "CLUSTER_NAME",
  } = GKE_CONTEXT_NAME.exec(context.name)?.groups ?? {};
  return `gcloud container clusters ${verb} ${shellQuote(name)} --project ${shellQuote(project)} --location ${shellQuote(location)}`;
}
