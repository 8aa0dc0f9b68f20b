// The playbook of k3s and RKE2. One program holds a server's control plane and its kubelet, so the two are upgraded
// together.

import type { NodeMove } from "@/lib/core/model/move";
import type { ClusterNode } from "@/lib/core/model/node";
import { isServer } from "@/lib/core/model/node-upgrade";
import type { PlanContext, Playbook, Recipe } from "@/lib/core/model/playbook";
import { controlPlaneStanding } from "@/lib/core/versions/target-version";
import { clusterApiMachines } from "../cluster-api";
import { checkNodes, genericPlaybook } from "../generic/playbook";
import { testCgroupsOverSsh } from "./cgroups";
import { roll, rollOs } from "./roll";
import { chooseVersion, isHop, patchOf, setVersion } from "./script";

interface Distribution {
  readonly program: string;
  /** What follows the Kubernetes version in a release's name. */
  readonly suffix: string;
  /** The main command that puts a node on `$version`, shown in the plan's summary. */
  readonly command: string;
  recipe(role: "server" | "agent", context: PlanContext): Recipe;
}

export function serversAndAgents({ program, suffix, command, recipe }: Distribution): Playbook {
  return {
    ...genericPlaybook,

    controlPlane(destination, context) {
      const { cluster } = context;
      const servers = cluster.realNodes.filter((node) => isServer(node, cluster));
      // Servers that run only etcd go first.
      const [first, ...rest] = servers.sort((a, b) => Number(a.isControlPlane) - Number(b.isControlPlane));
      if (!first || !isInstalledByHand(first)) return genericPlaybook.controlPlane(destination, context);
      const lines = [
        "# This also upgrades the kubelet of each server.",
        ...roll({ ...destination, action: "nodes", nodes: [first, ...rest] }, context, {
          ...recipe("server", context),
          overSsh: true,
          setUp: chooseVersion(destination, suffix),
        }),
      ];
      return { command: command.replace("$version", `v${patchOf(destination, suffix)}`), lines };
    },

    nodes(move, context) {
      if (!move.nodes.every(isInstalledByHand)) return genericPlaybook.nodes(move, context);
      const ofServers = isServer(move.nodes[0], context.cluster);
      if (ofServers && followsControlPlaneStep(move, context)) {
        return move.newImage
          ? rollOs(move, context)
          : checkNodes(move, context, "# The control-plane step has upgraded these servers.");
      }
      const lines = roll(move, context, {
        ...recipe(ofServers ? "server" : "agent", context),
        overSsh: true,
        setUp: setVersion(move, context, suffix),
      });
      return { command: command.replace("$version", `v${patchOf(move, suffix)}`), lines };
    },

    backup: () => ({
      text: `Back up the datastore and the server's token. With embedded etcd, run ${program} etcd-snapshot save on a server. The way back is to restore that snapshot under the old version. Do it again before each later control-plane step.`,
      commands: [],
    }),

    preflight: (moves, context) => testCgroupsOverSsh(moves, context, isInstalledByHand),

    notes: () => [
      {
        text: "If Rancher or the system-upgrade-controller manages this cluster, set each version there instead, and pin a version, not a channel: the controller does not stop a skipped minor.",
        commands: [],
      },
    ],
  };
}

/** The plan has a control-plane step to the same version before this move. */
function followsControlPlaneStep(move: NodeMove, context: PlanContext): boolean {
  const { release } = move;
  const apiServers = context.cluster.controlPlane?.apiServers ?? [];
  const isPatched = release && apiServers.some(({ version }) => controlPlaneStanding(version, release) !== "reached");
  return isHop(move, context) || isPatched === true;
}

/**
 * Whether the node is upgraded over SSH. Rancher's nodes, which it provisions through Cluster API, and Windows agents
 * are not.
 */
function isInstalledByHand({ manager, operatingSystem }: ClusterNode): boolean {
  return manager !== clusterApiMachines && operatingSystem !== "windows";
}
