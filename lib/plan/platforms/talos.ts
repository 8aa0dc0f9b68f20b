import { formatMinor, type Minor } from "@/lib/versions/kubernetes";
import { generic } from "./generic";
import type { Playbook } from "./playbook";
import { roll } from "./roll";
import { kubectl, readServerVersion, stopOnFailure } from "./script";

const UPGRADE = "talosctl --nodes CONTROL_PLANE_IP upgrade-k8s --upgrade-kubelet=false";

export const talos: Playbook = {
  controlPlane: (to) => [
    "# Without --upgrade-kubelet=false, every kubelet is upgraded too, and no node is drained.",
    ...rehearsed(to),
  ],

  nodes(move, context) {
    if (move.nodes[0].manager === "cluster-api") return generic.nodes(move, context);
    return roll(move, context, {
      // The version is read, not left as a placeholder: Talos accepts an image that does not exist.
      setUp: [
        readServerVersion(move.to, context),
        `patch='{"machine":{"kubelet":{"image":"ghcr.io/siderolabs/kubelet:'$version'"}}}'`,
      ],
      prepare: [
        `address=$(${kubectl(context)} get "node/$node" --output 'jsonpath={.status.addresses[?(@.type=="InternalIP")].address}' | cut -d ' ' -f 1)`,
        `talosctl --nodes "\${address:?}" patch machineconfig --mode no-reboot --patch "$patch" --dry-run`,
      ],
      upgrade: ['talosctl --nodes "$address" patch machineconfig --mode no-reboot --patch "$patch"'],
    });
  },

  kubeProxy: (to, context) => [
    "# Repeating the upgrade at the present version brings kube-proxy level.",
    ...stopOnFailure([readServerVersion(to, context), `${UPGRADE} --to "\${version#v}"`]),
  ],

  notes: () => [
    {
      text: "Each Talos release supports only some Kubernetes minors: check its support matrix, and upgrade Talos first if need be. talosctl has contexts of its own, so check that it points at this cluster. Under Omni or Cluster API, set the versions there instead.",
      commands: ["talosctl config info"],
    },
  ],

  kubeProxyFollowsControlPlane: true,
};

function rehearsed(to: Minor): string[] {
  const upgrade = `${UPGRADE} --to ${formatMinor(to)}.PATCH`;
  return stopOnFailure([`${upgrade} --dry-run`, upgrade]);
}
