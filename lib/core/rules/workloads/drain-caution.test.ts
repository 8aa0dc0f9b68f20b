import { expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, NOW } from "@/lib/testing/clusters";
import type { NodeOptions } from "@/lib/testing/objects";
import { checkNode, digest } from "@/lib/testing/outcomes";
import { type PodOptions, rawPod } from "@/lib/testing/pods";
import { toPod } from "@/lib/testing/records";
import { drainCaution } from "./drain-caution";

const KARPENTER = { pool: "general" };
const pin = (value: string) => ({ annotations: { "karpenter.sh/do-not-disrupt": value } });
const anHourAgo = new Date(Date.parse(NOW) - 3_600_000).toISOString();

function check(node: NodeOptions, options: PodOptions = {}, metadata: object = {}) {
  const pod = rawPod("web-1", { startedAt: anHourAgo, ...options });
  const pods = complete([toPod({ ...pod, metadata: { ...pod.metadata, ...metadata } })]);
  return digest(checkNode(drainCaution, node, { target: 35, evidence: { pods } }));
}

test.each<[NodeOptions, PodOptions, string[]]>([
  [KARPENTER, {}, []],
  [{ ...KARPENTER, ...pin("true") }, {}, ["confirm karpenter.sh/do-not-disrupt on a"]],
  [KARPENTER, pin("true"), ["confirm shop/web on a"]],
  [
    KARPENTER,
    { ...pin("true"), owner: "ReplicaSet/cart-5d9", labels: { "pod-template-hash": "5d9" } },
    ["confirm shop/cart on a"],
  ],
  [pin("true"), pin("true"), []],
  [{}, { spec: { tolerations: [{ operator: "Exists", effect: "NoSchedule" }] } }, ["warning shop/web on a"]],
  [{}, { spec: { tolerations: [{ operator: "Exists", effect: "NoExecute" }] } }, []],
  [{}, { spec: { tolerations: [{ operator: "Exists" }] }, owner: "DaemonSet/agent" }, []],
  [{}, { owner: null }, ["blocker shop on a"]],
  [KARPENTER, { owner: null }, ["confirm shop on a"]],
  [{}, { owner: null, phase: "Failed" }, []],
  [{}, { owner: null, node: "elsewhere" }, []],
  [{ os: "Red Hat Enterprise Linux CoreOS 9.6" }, { owner: null, namespace: "openshift-etcd" }, []],
  [{}, { emptyDir: true }, ["info emptyDir on a"]],
  [{}, { emptyDir: true, owner: "DaemonSet/agent" }, []],
])("node %j, pod %j: %j", (node, pod, expected) => {
  expect(check(node, pod)).toEqual(expected);
});

test.each([
  ["1h30m", 1],
  ["1.5h", 1],
  ["59m", 0],
  ["7200ms", 0],
  ["2d", 0],
  ["2h or so", 0],
  ["false", 0],
  ["", 0],
])("do-not-disrupt %j on a pod an hour old gives %i findings", (value, count) => {
  expect(check(KARPENTER, pin(value))).toHaveLength(count);
});

test("a grace period on the node's own claim overrides do-not-disrupt on a pod", () => {
  const pods = complete([toPod(rawPod("web-1", pin("true")))]);
  const withClaim = (nodeName: string) => {
    const nodeClaims = complete([{ nodeName, terminationGracePeriod: "48h" }]);
    return digest(checkNode(drainCaution, KARPENTER, { target: 35, evidence: { pods, nodeClaims } }));
  };
  expect([withClaim("a"), withClaim("b")]).toEqual([["warning shop/web on a"], ["confirm shop/web on a"]]);
});

test("without pods, it still judges the nodes, and says what it lacks", () => {
  const node = { ...KARPENTER, ...pin("true") };
  const blind = (target: number) => digest(checkNode(drainCaution, node, { target, evidence: { pods: FORBIDDEN } }));
  expect(blind(35)).toEqual(["confirm karpenter.sh/do-not-disrupt on a", "failed"]);
  expect(blind(34)).toEqual(["not-applicable"]);
});

test.each<[number, string[], NodeOptions, PodOptions, string[]]>([
  [60, ["example.com/gone"], {}, {}, ["blocker shop/web on a"]],
  [60, ["example.com/gone"], {}, { phase: "Succeeded" }, ["blocker shop/web on a"]],
  [60, [], {}, {}, ["blocker shop/web on a"]],
  [1, ["example.com/gone"], {}, {}, ["confirm shop/web on a"]],
  [1, ["batch.kubernetes.io/job-tracking"], {}, {}, []],
  [1, [], {}, {}, []],
  [-1, ["example.com/gone"], {}, {}, []],
  [60, ["example.com/gone"], KARPENTER, {}, []],
  [60, ["example.com/gone"], {}, { owner: "DaemonSet/agent" }, []],
])(
  "a pod %i minutes past its grace period, with finalizers %j (%j, %j)",
  (minutes, finalizers, node, pod, expected) => {
    const deletionTimestamp = new Date(Date.parse(NOW) - minutes * 60_000).toISOString();
    expect(check(node, pod, { deletionTimestamp, finalizers })).toEqual(expected);
  },
);
