import { append } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { isDigest } from "@/lib/core/versions/kubernetes";
import type { Version } from "@/lib/core/versions/version";
import type { Rule } from "../rule";

export const versionUnreadable: Rule<never> = {
  id: "version-unreadable",
  title: "Version unreadable",
  summary: "A node reports a version string that cannot be parsed.",
  source: "https://kubernetes.io/docs/reference/node/node-status/#info",
  needs: [],
  severities: ["warning"],
  flagsNodes: true,

  check({ cluster }) {
    const bySubject = new Map<string, ClusterNode[]>();
    for (const node of cluster.realNodes) {
      const { kubelet, kernel, runtime } = node;
      const proxy = cluster.kubeProxyOf(node);
      if (kubelet.minor === null) append(bySubject, `kubelet "${kubelet.raw}"`, node);
      if (proxy.source === "pod" && proxy.version.minor === null && !isDigest(proxy.version)) {
        append(bySubject, `kube-proxy "${proxy.version.raw}"`, node);
      }
      if (isGarbled(kernel) && kernel.windowsBuild === null) append(bySubject, `kernel "${kernel.raw}"`, node);
      if (isGarbled(runtime)) append(bySubject, `runtime "${runtime.raw}"`, node);
    }
    const findings = [...bySubject].map(
      ([subject, nodes]): NewFinding => ({
        severity: "warning",
        subject,
        nodes,
        message: `No version can be read from ${subject}, so it is not judged.`,
        fix: "Check on the node what it runs. A custom build needs a version stamp.",
      }),
    );
    return { findings };
  },
};

/** An empty string is not garbled: the value was not reported at all, as in a table without that column. */
function isGarbled({ raw, version }: Version): boolean {
  return raw !== "" && version === null;
}
