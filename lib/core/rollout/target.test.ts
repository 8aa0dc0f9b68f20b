import { expect, test } from "vitest";
import { parseKubernetesVersion } from "@/lib/core/versions/kubernetes";
import { formatTargetVersion, parseTargetVersion, standingOf } from "@/lib/core/versions/target-version";
import { clusterFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { targetOf } from "./target";

test.each([
  ["v1.34.0", "1.34", "reached"],
  ["v1.33.9", "v1.34", "behind"],
  ["v1.35.0", "1.34", "ahead"],
  ["v1.34.1", "1.34.3", "behind"],
  ["v1.34.10", "1.34.3", "reached"],
  ["v1.34.3-eks-ecaa3a6", "1.34.3", "reached"],
  ["v1.34.3-gke.900", "1.34.3-gke.1200", "behind"],
  ["v1.34.3-gke.1200000", "1.34.3-gke.900000", "reached"],
  ["v1.34.3", "1.34.3-gke.1200", "behind"],
  ["v1.34.3+k3s1", "1.34.3+k3s2", "behind"],
  ["v1.34.3+rke2r3", "1.34.3+rke2r2", "reached"],
  ["v1.34.3-eks-abc1299", "1.34.3-eks-abc1234", "behind"],
  ["v1.34.3-eks-abc1234", "v1.34.3-eks-abc1234", "reached"],
  ["1.34", "1.34.3", "unknown"],
  ["", "1.34", "unknown"],
  ["v0.0.0-master", "1.34", "unknown"],
])("%s against the target %s is %s", (version, target, standing) => {
  expect(standingOf(parseKubernetesVersion(version), parseTargetVersion(target))).toBe(standing);
});

test.each(["", "next", "34", "2.0", "1.34.x", "1.34-gke.1", "1.34.3 ; ls", "1.34.3-"])(
  "%j is refused as a target",
  (text) => {
    expect(() => parseTargetVersion(text)).toThrow("is not a Kubernetes version");
  },
);

test.each([
  ["v1.34.3", ["v1.33.5"], "1.34.3"],
  ["v1.34.3", ["v1.34.1"], "1.34.3"],
  ["v1.34.1", ["v1.34.3", "v1.35.0"], "1.34.3"],
  ["v1.34.3-gke.1200", ["v1.34.3-gke.900"], "1.34.3-gke.1200"],
  ["v1.34.3-gke.900", ["v1.34.3-gke.900", "v1.34.3-gke.1200"], "1.34.3-gke.1200"],
  ["v1.34.3-eks-b707fbb", ["v1.34.2-eks-ecaa3a6", "v1.34.1-eks-113cf36"], "1.34.2"],
  ["v1.34.3-eks-b707fbb", ["v1.33.5-eks-ecaa3a6"], "1.34"],
  [null, ["v1.33.5", "v1.34.1"], "1.34.1"],
])("with no target set, a control plane of %s and kubelets of %j head for %s", (server, kubelets, target) => {
  const nodes = kubelets.map((kubelet, index) => rawNode(`n${index}`, { kubelet }));
  expect(formatTargetVersion(targetOf(clusterFor({ server, nodes }), "current").nodes)).toBe(target);
});
