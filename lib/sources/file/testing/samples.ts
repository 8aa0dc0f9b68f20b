// The same three nodes in every format.
import { dump } from "js-yaml";

export const ROWS = [
  ["cp-1", "v1.33.5", "Ubuntu 24.04.3 LTS", "6.8.0-85-generic", "containerd://1.7.28"],
  ["web-1", "v1.31.12", "Debian GNU/Linux 12 (bookworm)", "6.1.0-40-amd64", "cri-o://1.31.13"],
  ["win-1", "v1.32.10", "Windows Server 2022 Datacenter", "10.0.20348.4171", "containerd://1.7.20"],
] as const;

export const NODES = ROWS.map(([name, kubeletVersion, osImage, kernelVersion, containerRuntimeVersion]) => ({
  apiVersion: "v1",
  kind: "Node",
  metadata: { creationTimestamp: "2026-01-05T08:00:00Z", labels: { "kubernetes.io/hostname": name }, name },
  status: {
    conditions: [{ status: "True", type: "Ready" }],
    nodeInfo: { containerRuntimeVersion, kernelVersion, kubeletVersion, osImage },
  },
}));

export function list(...items: object[]): object {
  return { apiVersion: "v1", items, kind: "List", metadata: { resourceVersion: "" } };
}

export function json(value: unknown): string {
  return `${JSON.stringify(value, null, 4)}\n`;
}

export function yaml(value: unknown): string {
  return dump(value, { noArrayIndent: true, noRefs: true, skipInvalid: true, sortKeys: true });
}

/** Aligns cells as kubectl does. */
export function table(...rows: (readonly string[])[]): string {
  const widthOf = (column: number): number => Math.max(...rows.map((row) => row[column]?.length ?? 0)) + 3;
  const lines = rows.map((row) => row.map((cell, column) => cell.padEnd(widthOf(column))).join(""));
  return lines.map((line) => `${line.trimEnd()}\n`).join("");
}

export const WIDE_CELLS = [
  "NAME STATUS ROLES AGE VERSION INTERNAL-IP EXTERNAL-IP OS-IMAGE KERNEL-VERSION CONTAINER-RUNTIME".split(" "),
  ...ROWS.map(([name, kubelet, ...rest]) => [name, "Ready", "<none>", "41d", kubelet, "10.0.0.7", "<none>", ...rest]),
];
export const WIDE = table(...WIDE_CELLS);

export const DESCRIPTION = ROWS.map(
  ([name, kubelet, os, kernel, runtime]) => `Name:               ${name}
Roles:              <none>
Labels:             karpenter.sh/nodepool=web
                    topology.kubernetes.io/zone=fra-1
Annotations:        example.com/note:
                      Name: not a node
                    karpenter.sh/do-not-disrupt: true
CreationTimestamp:  Mon, 05 Jan 2026 09:00:00 +0100
Taints:             dedicated=web:NoSchedule
                    node.kubernetes.io/unschedulable:NoSchedule
Unschedulable:      true
Conditions:
  Type             Status  LastHeartbeatTime                 Reason
  ----             ------  -----------------                 ------
  MemoryPressure   False   Fri, 25 Dec 2026 11:58:00 +0000   KubeletHasSufficientMemory
  Ready            True    Fri, 25 Dec 2026 11:58:00 +0000   KubeletReady
System Info:
  Kernel Version:             ${kernel}
  OS Image:                   ${os}
  Architecture:               amd64
  Container Runtime Version:  ${runtime}
  Kubelet Version:            ${kubelet}
  Kube-Proxy Version:         
Non-terminated Pods:          (1 in total)
  Namespace    Name        CPU Requests  Age
  ---------    ----        ------------  ---
  kube-system  kube-proxy  0 (0%)        41d
Events:
  Type    Reason     Age   From     Message
  ----    ------     ----  ----     -------
  Normal  NodeReady  5m    kubelet  Node ${name} status is now: NodeReady
`,
).join("\n\n");

export const CSV = [
  "name,kubelet_version,os_image,kernel_version,container_runtime_version,virtual",
  ...ROWS.map((row) => `${row.join(",")},false`),
  "",
].join("\n");

export const FORMATS = {
  JSON: json(list(...NODES)),
  YAML: yaml(list(...NODES)),
  "YAML documents": NODES.map(yaml).join("---\n"),
  table: WIDE,
  description: DESCRIPTION,
  CSV,
};
