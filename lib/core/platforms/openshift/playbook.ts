import { formatDestination } from "@/lib/core/model/move";
import type { PlanContext, Playbook } from "@/lib/core/model/playbook";
import { isHop, kubectl, waitUntil } from "../commands/script";
import { checkNodes, genericPlaybook } from "../generic/playbook";
import { releasesOf } from "./releases";

export const openshiftPlaybook: Playbook = {
  ...genericPlaybook,

  controlPlane(destination, context) {
    // With a hosted control plane, the version is set on the management cluster.
    if (!hasControlPlaneNodes(context)) return genericPlaybook.controlPlane(destination, context);
    const oc = kubectl(context, "oc");
    const [only, other] = releasesOf(destination.to);
    const release = other ? "OPENSHIFT_RELEASE" : only;
    const version = other ? "OPENSHIFT_VERSION" : `${release}.PATCH`;
    const lines = [
      ...(other ? [`# Both ${only} and ${other} run this Kubernetes. Choose one of them.`] : []),
      "# Take the patch from the list that oc adm upgrade prints.",
      ...(destination.release
        ? [`# Choose one whose release notes name Kubernetes ${formatDestination(destination)} or later.`]
        : []),
      `version=${version}`,
      "[[ $version =~ ^[0-9.]+$ ]] || stop 'Fill in the release of OpenShift first.'",
      ...(isHop(destination, context)
        ? [
            "# If you paused pools, name your eus channel instead.",
            `release=${release}`,
            `${oc} adm upgrade channel "stable-$release"`,
          ]
        : []),
      `status_of() { ${oc} get clusterversion/version --output "jsonpath=$1"; }`,
      // After a change of channel, the list of available updates takes a while to refresh.
      ...waitUntil(
        `offered=$(status_of ' {.status.availableUpdates[*].version} {.status.desired.version} ') && [[ $offered == *" $version "* ]]`,
        "$version to be offered. These are:$offered",
        5,
      ),
      `${oc} adm upgrade --to "$version"`,
      ...waitUntil(
        `[[ $(status_of '{.status.history[0].version} {.status.history[0].state}') == "$version Completed" ]]`,
        "the update to $version",
        6 * 60,
        [
          // The API server restarts during the update, so a failed read must not stop the script.
          `accepted=$(status_of '{range .status.conditions[?(@.type=="ReleaseAccepted")]}{.status} {.message}{end}') || accepted=`,
          `if [[ $accepted == False*"$version"* ]]; then stop "OpenShift refuses the update: \${accepted#False }"; fi`,
        ],
      ),
    ];
    return { command: `${oc} adm upgrade --to ${version}`, lines };
  },

  nodes(move, context) {
    if (!hasControlPlaneNodes(context)) return genericPlaybook.nodes(move, context);
    if (move.nodes[0].isControlPlane) {
      return checkNodes(move, context, "# OpenShift upgrades these nodes with the control plane.");
    }
    if (move.nodes[0].operatingSystem === "windows") {
      return checkNodes(move, context, "# The Windows Machine Config Operator upgrades these nodes.");
    }
    if (move.newImage && !isHop(move, context)) {
      return checkNodes(move, context, "# OpenShift rolls these nodes with the release, unless their pool is paused.");
    }
    const command = pause(false, context);
    const comments = [
      "# OpenShift drains and upgrades these nodes, with the rest of their machine config pool, unless it is paused.",
      "# If you paused it, resume it now. Pause it again if the plan leaves it behind at a later control-plane step.",
    ];
    return { ...checkNodes(move, context, ...comments, command), command };
  },

  backup: (context) =>
    hasControlPlaneNodes(context)
      ? {
          text: "On one control-plane node, run /usr/local/bin/cluster-backup.sh, and copy its files away. OpenShift does not roll an upgrade back, so the way back is to restore etcd from them.",
          commands: [],
        }
      : genericPlaybook.backup(context),

  patching: "one-release",

  placeholders: {
    POOL_NAME: "Machine config pool, such as worker",
    OPENSHIFT_RELEASE: "OpenShift release, such as 5.0",
    OPENSHIFT_VERSION: "OpenShift patch release, such as 5.0.2",
  },

  notes: (context) =>
    hasControlPlaneNodes(context)
      ? [
          {
            text: "OpenShift rolls every machine config pool after each control-plane upgrade. Where this plan leaves nodes behind, pause their pools first (worker and any of your own, never master). Red Hat supports that only between Extended Update Support releases, on an eus channel.",
            commands: [`${kubectl(context, "oc")} get machineconfigpools`, pause(true, context)],
          },
        ]
      : [],
};

function hasControlPlaneNodes({ cluster }: PlanContext): boolean {
  return cluster.realNodes.some((node) => node.isControlPlane);
}

function pause(paused: boolean, context: PlanContext): string {
  return `${kubectl(context, "oc")} patch machineconfigpool/POOL_NAME --type merge --patch '{"spec":{"paused":${paused}}}'`;
}
