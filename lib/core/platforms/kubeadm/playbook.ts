import { type Destination, formatDestination } from "@/lib/core/model/move";
import { isWindows } from "@/lib/core/model/node";
import type { Playbook } from "@/lib/core/model/playbook";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { testCgroupsOverSsh } from "../commands/cgroups";
import { type PackageManager, packageManagerOf } from "../commands/packages";
import { forEachNode, nameNodes, roll, rollByHand } from "../commands/roll";
import { chooseVersion, kubectl, patchOf, setVersion } from "../commands/script";
import { DEFINE_ON_NODE, onNode, proveMachine } from "../commands/ssh";
import { genericPlaybook } from "../generic/playbook";

export const kubeadmPlaybook: Playbook = {
  ...genericPlaybook,

  controlPlane(destination, context) {
    const nodes = context.cluster.realNodes.filter((node) => node.isControlPlane);
    const packages = packageManagerOf(nodes);
    const command = `sudo kubeadm upgrade apply v${patchOf(destination)}`;
    if (!packages) {
      const lines = [
        `# Install kubeadm ${formatDestination(destination)} on each control-plane node.`,
        `# On the first, run: ${command}`,
        "# On the others, one at a time, run: sudo kubeadm upgrade node",
        `${kubectl(context)} version`,
      ];
      return { command, lines };
    }
    const lines = [
      ...DEFINE_ON_NODE,
      ...chooseVersion(destination),
      'upgrade="apply $version"',
      ...nameNodes(nodes),
      ...forEachNode([
        ...proveMachine(context),
        ...switchRepository(packages, destination),
        onNode(packages.install("kubeadm")),
        onNode("sudo kubeadm upgrade $upgrade"),
        "upgrade=node",
      ]),
    ];
    return { command, lines };
  },

  nodes(move, context) {
    const version = formatDestination(move);
    if (isWindows(move.nodes[0])) {
      const comments = [
        `# On each drained node, as an administrator, replace kubeadm.exe with that of ${version} and run: kubeadm upgrade node`,
        `# Then stop the kubelet service, replace kubelet.exe with that of ${version}, and start it again.`,
        "# Upgrade its kube-proxy too, which kubeadm leaves alone on Windows.",
      ];
      return { ...rollByHand(move, context, ...comments), command: "kubeadm upgrade node" };
    }
    const packages = packageManagerOf(move.nodes);
    // The control-plane step has already run kubeadm on its nodes.
    const needsKubeadm = move.nodes.some((node) => !node.isControlPlane);
    const command = needsKubeadm ? "sudo kubeadm upgrade node" : "sudo systemctl restart kubelet";
    if (!packages) {
      const comments = [
        ...(needsKubeadm ? [`# On each drained node, install kubeadm ${version} and run kubeadm upgrade node.`] : []),
        `# Install kubelet ${version} on each drained node, and restart it.`,
      ];
      return { ...rollByHand(move, context, ...comments), command };
    }
    const lines = roll(move, context, {
      overSsh: true,
      setUp: setVersion(move, context),
      prepare: [...switchRepository(packages, move), ...(needsKubeadm ? [onNode(packages.install("kubeadm"))] : [])],
      upgrade: [
        ...(needsKubeadm ? [onNode("sudo kubeadm upgrade node")] : []),
        onNode(packages.install("kubelet")),
        onNode("sudo systemctl daemon-reload && sudo systemctl restart kubelet"),
      ],
    });
    return { command, lines };
  },

  preflight: (moves, context) => testCgroupsOverSsh(moves, context, (node) => packageManagerOf([node]) !== undefined),

  notes: () => [
    {
      text: "kubeadm must run once for each minor on every node, so no node skips one. It moves kube-proxy with the control plane. If Kubespray or another tool runs kubeadm for you, take the same steps with that tool.",
      commands: [],
    },
  ],

  backup: () => ({
    text: "On a control-plane node, take a snapshot with etcdctl snapshot save, and copy /etc/kubernetes. kubeadm does not downgrade, so the way back is to restore both. Do it again before each later control-plane step.",
    commands: [],
  }),

  kubeProxyFollowsControlPlane: true,
};

function switchRepository({ repositoryFile, renewKey }: PackageManager, { to }: Destination): string[] {
  return [
    onNode(`sudo sed -i 's|/v1[.][0-9]*/|/v${formatMinor(to)}/|' ${repositoryFile}`),
    // A failure here is not fatal, since a mirror may keep its key elsewhere. If the old key has expired, the install
    // that follows fails.
    `${onNode(renewKey)} || echo "The repository's key could not be fetched again, so $node keeps the one it has." >&2`,
  ];
}
