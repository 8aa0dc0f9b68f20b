import { shellQuote } from "@/lib/core/common/shell";
import { COMPONENTS } from "@/lib/core/model/component-pod";
import { verifiedMinor } from "@/lib/core/model/kube-proxy";
import type { PlanContext, Playbook } from "@/lib/core/model/playbook";
import { stopAtOtherCluster } from "../commands/guard";
import { roll } from "../commands/roll";
import {
  BOOT_ID_FILE,
  isBelowControlPlane,
  patchOf,
  readBootId,
  readNode,
  setVersion,
  showNodes,
} from "../commands/script";
import { genericPlaybook } from "../generic/playbook";

const ON_CONTROL_PLANE = "talosctl --nodes CONTROL_PLANE_IP";
const ON_NODE = 'talosctl --nodes "$address"';
const PATCH = `${ON_NODE} patch machineconfig --mode no-reboot --patch "$patch"`;
const DEFAULT_REGISTRIES = /^(registry\.k8s\.io|k8s\.gcr\.io)\//;

export const talosPlaybook: Playbook = {
  controlPlane(destination, context) {
    const command = `${upgradeK8s(context)} --to ${patchOf(destination)}`;
    const lines = [
      "# Without --upgrade-kubelet=false, every kubelet is upgraded too, and no node is drained.",
      `${command} --dry-run`,
      command,
    ];
    return { command, lines };
  },

  nodes(move, context) {
    const lines = roll(move, context, {
      setUp: setVersion(move, context),
      prepare: [
        ...setAddress(context),
        // Only the version changes, so a mirror's registry and a -fat or -slim suffix are kept.
        `image=$(${ON_NODE} get kubeletspec kubelet --output 'jsonpath={.spec.image}' | sed -E "s/@.*//; s/:v[0-9]+[.][0-9]+[.][0-9]+/:$version/" | grep -F ":$version")`,
        // Newer machine configurations keep the kubelet in a document of its own.
        `config=$(${ON_NODE} get machineconfig --output yaml)`,
        "if grep -qw 'kind: KubeletConfig' <<<\"$config\"",
        "then patch=\"{apiVersion: v1alpha1, kind: KubeletConfig, image: '$image'}\"",
        "else patch=\"{machine: {kubelet: {image: '$image'}}}\"",
        "fi",
        `${PATCH} --dry-run`,
      ],
      upgrade: [PATCH],
    });
    return {
      command:
        'talosctl --nodes NODE patch machineconfig --mode no-reboot --patch "{machine: {kubelet: {image: IMAGE}}}"',
      lines,
    };
  },

  kubeProxy(destination, context) {
    const { to } = destination;
    const { realNodes, kubeProxyOf } = context.cluster;
    const farBehind = realNodes.some((node) => (verifiedMinor(kubeProxyOf(node)) ?? to) < to - 1);
    // upgrade-k8s refuses a kube-proxy that is two minors behind, and for an earlier minor it would downgrade the
    // control plane too.
    if (farBehind || isBelowControlPlane(to, context)) return genericPlaybook.kubeProxy(destination, context);
    const lines = [
      "# Repeating the upgrade at the current version brings kube-proxy to that version.",
      ...setVersion({ to }, context),
      `${upgradeK8s(context)} --to "\${version#v}"`,
    ];
    return { command: `${upgradeK8s(context)} --to ${patchOf(destination)}`, lines };
  },

  // Without --image, talosctl would install the bare-metal image, at talosctl's own version and with no extensions.
  updateOs: (context) => ({
    command: "talosctl --nodes NODE upgrade --image INSTALLER_IMAGE",
    setUp: ["installer=INSTALLER_IMAGE", "[[ $installer == */* ]] || stop 'Fill in the installer image first.'"],
    prepare: setAddress(context),
    upgrade: [`${ON_NODE} upgrade --image "$installer"`],
  }),

  notes: () => [{ text: "Under Omni or Cluster API, set the versions there instead.", commands: [] }],

  tool: {
    program: ON_CONTROL_PLANE,
    prove: (context) => [
      `boot=$(${ON_CONTROL_PLANE} read ${BOOT_ID_FILE})`,
      `boots=$(${showNodes(context, "node-role.kubernetes.io/control-plane")} --output 'jsonpath={.items[*].status.nodeInfo.bootID}')`,
      `[[ -n $boot && $boots == *"$boot"* ]] || ${stopAtOtherCluster("Check the address and the context of talosctl.")}`,
    ],
  },

  backup: () => ({
    text: "Take a snapshot of etcd, and keep the machine configurations. The way back is to recover the cluster from them.",
    commands: [`${ON_CONTROL_PLANE} etcd snapshot before-upgrade.snapshot`],
  }),

  placeholders: {
    CONTROL_PLANE_IP: "Address of a control-plane node",
    INSTALLER_IMAGE: "Talos installer image, with its tag",
  },

  kubeProxyFollowsControlPlane: true,
};

/** upgrade-k8s puts every image back on the public registry, unless it is told each repository. */
function upgradeK8s({ cluster }: PlanContext): string {
  const repositories = COMPONENTS.flatMap((component) => {
    const image = cluster.componentPods.items.find((pod) => pod.component === component)?.image;
    if (!image || DEFAULT_REGISTRIES.test(image)) return [];
    return `--${component.replace("kube-", "")}-image ${shellQuote(image.replace(/(:[^:/@]+)?(@.*)?$/, ""))}`;
  });
  return [`${ON_CONTROL_PLANE} upgrade-k8s --upgrade-kubelet=false`, ...repositories].join(" ");
}

/**
 * Sets `$address` to the node's IP and checks the boot ID of the machine there, since another cluster may use the same
 * private address.
 */
function setAddress(context: PlanContext): string[] {
  return [
    `address=$(${readNode('.status.addresses[?(@.type=="InternalIP")].address', context)} | grep -o '^[^ ][^ ]*')`,
    `boot=$(${ON_NODE} read ${BOOT_ID_FILE})`,
    `[[ -n $boot && $boot == "$(${readBootId(context)})" ]] || stop "talosctl reached another machine than this cluster's $node."`,
  ];
}
