import type { SkewPolicy } from "@/lib/core/model/skew";
import type { Minor } from "@/lib/core/versions/kubernetes";

/** OpenShift 4.y is Kubernetes 1.(y+13), and 5.y is 1.(y+36). The two lines overlap at 1.36. */
export function releasesOf(minor: Minor): string[] {
  return [...(minor <= 36 ? [`4.${minor - 13}`] : []), ...(minor >= 36 ? [`5.${minor - 36}`] : [])];
}

/** Nodes may lag back to the last Extended Update Support release: every second one of 4.y, and every third of 5.y. */
export const OPENSHIFT_POLICY: SkewPolicy = {
  owner: "OpenShift",
  source:
    "https://github.com/openshift/cluster-kube-apiserver-operator/tree/main/pkg/operator/kubeletversionskewcontroller",
  floor(apiServer) {
    if (apiServer >= 36) return apiServer - 1 - ((apiServer - 36) % 3);
    return apiServer - ((apiServer - 13) % 2 === 0 ? 2 : 1);
  },
};
