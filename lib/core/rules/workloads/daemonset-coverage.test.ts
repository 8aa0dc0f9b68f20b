import { expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, situationOf, TODAY } from "@/lib/testing/clusters";
import type { NodeOptions } from "@/lib/testing/objects";
import { checkNode, digest } from "@/lib/testing/outcomes";
import { type PodOptions, rawPod } from "@/lib/testing/pods";
import { toDaemonSet, toPod } from "@/lib/testing/records";
import { outcomeOf } from "../outcome-of";
import { daemonsetCoverage } from "./daemonset-coverage";

const daemonSet = (name: string, spec = {}) =>
  toDaemonSet({ metadata: { namespace: "kube-system", name }, spec: { template: { spec } } });

function check({ name = "kube-proxy", spec = {}, node = {} as NodeOptions, pods = [] as PodOptions[] }) {
  const evidence = {
    daemonSets: complete([daemonSet(name, spec)]),
    pods: complete(
      pods.map((pod) => toPod(rawPod("p", { namespace: "kube-system", owner: `DaemonSet/${name}`, ...pod }))),
    ),
  };
  return checkNode(daemonsetCoverage, node, { evidence });
}

const requiring = (...nodeSelectorTerms: object[]) => ({
  affinity: { nodeAffinity: { requiredDuringSchedulingIgnoredDuringExecution: { nodeSelectorTerms } } },
});

test.each([
  ["kube-proxy", "warning"],
  ["aws-node", "warning"],
  ["azure-ip-masq-agent", "warning"],
  ["aws-node-termination-handler", "info"],
  ["ebs-csi-node", "info"],
])("a missing %s is a %s", (name, severity) => {
  expect(digest(check({ name }))).toEqual([`${severity} kube-system/${name} on a`]);
});

test.each([
  ["its pod is there", { pods: [{}] }, 0],
  ["its pod keeps crashing", { pods: [{ ready: false }] }, 1],
  ["its node is down", { pods: [{ ready: false }], node: { ready: false } }, 0],
  ["its pod has failed", { pods: [{ phase: "Failed" }] }, 1],
  ["the pod is a namesake's", { pods: [{ namespace: "other" }] }, 1],
  ["its selector leaves the node out", { spec: { nodeSelector: { gpu: "true" } } }, 0],
  [
    "its affinity leaves the node out",
    { spec: requiring({}, { matchExpressions: [{ key: "gpu", operator: "Exists" }] }) },
    0,
  ],
  [
    "its affinity names the node",
    { spec: requiring({ matchFields: [{ key: "metadata.name", operator: "In", values: ["a"] }] }) },
    1,
  ],
  ["the node is Fargate's", { node: { labels: { "eks.amazonaws.com/compute-type": "fargate" } } }, 0],
  ["the node is virtual", { node: { labels: { type: "virtual-kubelet" } } }, 0],
  ["the node is still joining", { node: { createdAt: `${TODAY}T11:55:00Z` } }, 0],
])("where %s", (_, options, count) => {
  expect(check(options).findings).toHaveLength(count);
});

test("it names the taints that are not tolerated, and no others", () => {
  const taints = [
    { key: "dedicated", value: "gpu", effect: "NoSchedule" },
    { key: "team", value: "shop", effect: "NoSchedule" },
    { key: "spot", effect: "NoExecute" },
    { key: "busy", effect: "PreferNoSchedule" },
    { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" },
  ];
  const tolerations = [
    { key: "dedicated", value: "db" },
    { key: "team", value: "shop" },
    { operator: "Exists", effect: "NoExecute" },
  ];
  expect(check({ node: { taints }, spec: { tolerations } }).findings[0]?.message).toMatch(
    /tolerate dedicated=gpu:NoSchedule\.$/,
  );
});

test("pods are needed only if there are DaemonSets", () => {
  const blind = (...daemonSets: ReturnType<typeof daemonSet>[]) =>
    digest(
      outcomeOf(daemonsetCoverage, situationOf({ evidence: { pods: FORBIDDEN, daemonSets: complete(daemonSets) } })),
    );
  expect(blind()).toEqual([]);
  expect(blind(daemonSet("kube-proxy"))).toEqual(["failed"]);
});
