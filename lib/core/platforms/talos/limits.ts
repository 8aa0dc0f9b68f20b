import { groupBy } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import type { HopNeeds, PlatformLimit } from "@/lib/core/model/platform";
import { formatMinor } from "@/lib/core/versions/kubernetes";

const SUPPORT_MATRIX = "https://github.com/siderolabs/talos/tree/main/pkg/machinery/compatibility";

/** Talos 1.N runs Kubernetes up to 1.(N + 23). */
const KUBERNETES_AHEAD = 23;
const NEWEST_KNOWN_TALOS = 15;

/** talosctl upgrade-k8s takes the oldest component as its starting point, and refuses to go two minors beyond that. */
export const TALOS_HOP_NEEDS: HopNeeds = {
  tool: "talosctl upgrade-k8s",
  source: "https://github.com/siderolabs/talos/issues/12843",
  kubeProxy: (hop) => hop - 1,
};

export const talosTooOld: PlatformLimit = ({ cluster, current, target }) => {
  const moving = cluster.realNodes.filter(
    ({ os, kubelet }) => os.name === "Talos" && Math.min(current, kubelet.minor ?? 0) < target,
  );
  return [...groupBy(moving, ({ os }) => /^1\.(\d+)/.exec(os.version ?? "")?.[1])].flatMap(
    ([release, nodes]): NewFinding[] => {
      const common = { nodes, blocks: "control-plane", source: SUPPORT_MATRIX } as const;
      const talos = Number(release);
      if (talos + KUBERNETES_AHEAD >= target) return [];
      const needed = `Talos 1.${target - KUBERNETES_AHEAD}`;
      if (!(talos <= NEWEST_KNOWN_TALOS)) {
        return [
          {
            ...common,
            severity: "confirm",
            subject: "Talos release not known",
            action: `confirm that this Talos release runs ${formatMinor(target)}`,
            message: `Which Kubernetes minors this Talos release runs is not known. ${formatMinor(target)} probably needs ${needed}.`,
            fix: "Check Talos's support matrix. Then upgrade Talos, or waive this.",
          },
        ];
      }
      return [
        {
          ...common,
          severity: "blocker",
          subject: `Talos 1.${talos}`,
          title: "Talos too old",
          action: `upgrade Talos to 1.${target - KUBERNETES_AHEAD}`,
          at: talos + KUBERNETES_AHEAD + 1,
          message: `Talos 1.${talos} runs Kubernetes up to ${formatMinor(talos + KUBERNETES_AHEAD)}, and refuses a later one.`,
          fix: `Upgrade each node to ${needed} with talosctl upgrade, one Talos minor at a time. A Talos release also has an oldest Kubernetes that it runs, so over several minors, upgrade Talos and Kubernetes in turns.`,
        },
      ];
    },
  );
};
