import { IN_PLACE } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import { readNode } from "../commands/script";
import { serversAndAgents } from "../commands/servers-and-agents";
import { onNode } from "../commands/ssh";
import { generic } from "../generic";
import { etcdNeedsPatchFirst } from "./etcd";

export const k3s: Platform = {
  ...generic,
  id: "k3s",
  title: "k3s",
  versionStamp: /[+-]k3s/,
  kubeProxy: "embedded",
  controlPlane: "embedded",
  shipsRuntime: true,
  limits: [etcdNeedsPatchFirst],
  nodeUpgrade: { ...IN_PLACE, skipsMinors: "yes" },
  playbook: serversAndAgents({
    program: "k3s",
    suffix: "+k3s1",
    command: "curl -fL -o k3s.new https://github.com/k3s-io/k3s/releases/download/$version/k3s",
    // Only the binary is replaced, because the install script drops every option that is not passed to it again.
    recipe: (role, context) => ({
      prepare: [
        `arch=$(${readNode(".status.nodeInfo.architecture", context)})`,
        'case $arch in amd64) file=k3s ;; arm64) file=k3s-arm64 ;; arm) file=k3s-armhf ;; *) stop "k3s has no build for $arch." ;; esac',
        onNode("curl -fL -o k3s.new https://github.com/k3s-io/k3s/releases/download/$version/$file"),
      ],
      upgrade: [
        onNode("sudo install k3s.new /usr/local/bin/k3s && rm k3s.new"),
        onNode(`sudo systemctl restart ${role === "server" ? "k3s" : "k3s-agent"}`),
      ],
    }),
  }),
};
