import { IN_PLACE } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { serversAndAgents } from "../commands/servers-and-agents";
import { onNode } from "../commands/ssh";
import { generic } from "../generic";
import { etcdNeedsPatchFirst } from "../k3s/etcd";

export const rke2: Platform = {
  ...generic,
  id: "rke2",
  title: "RKE2",
  versionStamp: /[+-]rke2/,
  kubeProxy: "static-pod",
  ownSettings: ["CloudDualStackNodeIPs", "JobTrackingWithFinalizers"],
  controllersUseLocalServer: true,
  shipsRuntime: true,
  limits: [etcdNeedsPatchFirst],
  nodeUpgrade: { ...IN_PLACE, skipsMinors: "yes" },
  playbook: serversAndAgents({
    program: "rke2",
    suffix: "+rke2r1",
    command: "sudo env INSTALL_RKE2_VERSION=$version sh install-rke2.sh",
    recipe: (role) => ({
      prepare: [onNode("curl -fL -o install-rke2.sh https://get.rke2.io")],
      // On RPM systems the installer restarts the service itself, so it must run after the drain.
      upgrade: [
        onNode(
          `sudo env INSTALL_RKE2_VERSION=$version INSTALL_RKE2_TYPE=${role} sh install-rke2.sh && rm install-rke2.sh`,
        ),
        onNode(`sudo systemctl restart rke2-${role}`),
      ],
    }),
  }),
};
