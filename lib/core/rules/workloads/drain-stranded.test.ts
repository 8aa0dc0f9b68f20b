// What the rule makes of a rehearsal. e2e/cluster/rehearsal.spec.ts holds the rehearsal to the real scheduler.
import { expect, test } from "vitest";
import { BUDGETS } from "@/lib/core/evidence/kinds/budgets";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { VOLUMES } from "@/lib/core/evidence/kinds/volumes";
import { partial } from "@/lib/core/model/evidence";
import { FORBIDDEN, listed, readinessFor, situationOf } from "@/lib/testing/clusters";
import { type NodeOptions, rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { type PodOptions, rawBudget, rawPod } from "@/lib/testing/pods";
import { outcomeOf } from "../outcome-of";
import { drainStranded } from "./drain-stranded";

const HOSTNAME = "kubernetes.io/hostname";
const SURGING = { labels: { "eks.amazonaws.com/nodegroup": "main" } };
const REPLACED = { kubelet: "v1.34.3-eks-113cf36" };

const nodesOf = (names: string, options: NodeOptions = {}) =>
  [...names].map((name) =>
    rawNode(name, {
      allocatable: { cpu: "2", pods: "110" },
      ...options,
      labels: { [HOSTNAME]: name, ...options.labels },
    }),
  );
/** A replica on each of the nodes, which are named by one letter each. */
const replicas = (on: string, options: PodOptions | ((node: string) => PodOptions) = {}) =>
  [...on].map((node, index) =>
    rawPod(`web-${index}`, { node, ...(typeof options === "function" ? options(node) : options) }),
  );
const allButOne = (count: number) => [rawBudget("web", { counts: [count, count - 1, count] })];

function check({ nodes = nodesOf("ab"), pods = [], budgets = [], volumes = [], evidence = {}, target = 35 }) {
  const all = { pods: listed(PODS, pods), budgets: listed(BUDGETS, budgets), volumes: listed(VOLUMES, volumes) };
  const server = nodes[0].status.nodeInfo.kubeletVersion;
  return outcomeOf(drainStranded, situationOf({ server, target, nodes, evidence: { ...all, ...evidence } }));
}

const FULL = { pods: replicas("aabb", { cpu: "1" }), budgets: allButOne(4) };

test("full nodes under a budget stall, and the finding gives the constraint and the smallest fix", () => {
  const outcome = check(FULL);
  expect(digest(outcome)).toEqual(["blocker shop/web on a,b"]);
  expect(outcome.findings[0]).toMatchObject({
    action: "make room for shop/web",
    message: expect.stringMatching(/short of CPU.*the budget shop\/web refuses/),
    fix: expect.stringMatching(/^Add one more node like the drained one, or free 1\.0 CPU/),
  });
});

test.each([
  ["a spare node", { nodes: nodesOf("abc") }, []],
  ["a node that is added first", { nodes: nodesOf("ab", SURGING) }, []],
  ["nodes that do not say what they have", { nodes: nodesOf("ab", { allocatable: undefined }) }, []],
  ["no budget", { budgets: [] }, ["info shop/web on a,b"]],
  [
    "a budget that is drain-blocked's",
    { budgets: [rawBudget("web", { counts: [4, 4, 4] })] },
    ["info shop/web on a,b"],
  ],
  [
    "a spare node that is cordoned",
    { nodes: [...nodesOf("ab"), ...nodesOf("c", { cordoned: true })] },
    ["blocker shop/web on a,b"],
  ],
  [
    "another scheduler",
    { pods: replicas("aabb", { cpu: "1", spec: { schedulerName: "volcano" } }) },
    ["warning shop/web on a,b"],
  ],
  ["an operator's pods", { pods: replicas("aabb", { cpu: "1", owner: "Cluster/web" }) }, ["warning shop/web on a,b"]],
  [
    "only some of the pods",
    { evidence: { pods: partial(listed(PODS, FULL.pods).items, "Some pods.") } },
    ["warning shop/web on a,b", "no-input"],
  ],
])("the same with %s", (_, change, expected) => {
  expect(digest(check({ ...FULL, ...change }))).toEqual(expected);
});

test("an autoscaler makes it say less", () => {
  const containers = [{ name: "main", image: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.1" }];
  const pods = [...FULL.pods, rawPod("autoscaler", { labels: {}, owner: "ReplicaSet/ca", spec: { containers } })];
  const replaced = nodesOf("ab", REPLACED);
  expect(digest(check({ ...FULL, nodes: replaced }))).toEqual(["blocker shop/web on a,b"]);
  expect(digest(check({ ...FULL, nodes: replaced, pods }))).toEqual(["info shop/web on a,b"]);
  expect(digest(check({ ...FULL, pods }))).toEqual(["warning shop/web on a,b"]);
});

test("pods of a lower priority are no obstacle", () => {
  const filler = rawPod("filler", { node: "c", cpu: "2", labels: {}, owner: "ReplicaSet/filler" });
  const severityAt = (priority: number) =>
    check({
      ...FULL,
      nodes: nodesOf("abc"),
      pods: [...replicas("aabb", { cpu: "1", spec: { priority } }), filler],
    }).findings.find(({ subject }) => subject === "shop/web")?.severity;
  expect([severityAt(0), severityAt(10)]).toEqual(["blocker", undefined]);
});

test.each([0, 1, 2, 3, 4, 5])("a stall that needs a small pod to be placed first at three drains, order %i", (turn) => {
  const small = [..."ab"].map((node) =>
    rawPod(`api-${node}`, { node, cpu: "500m", labels: { app: "api" }, owner: "ReplicaSet/api" }),
  );
  const pods = [...replicas("abcc", { cpu: "1" }), ...small];
  const outcome = check({
    nodes: [...nodesOf("ab"), ...nodesOf("c", { allocatable: { cpu: "3", pods: "110" } })],
    pods: [...pods.slice(turn), ...pods.slice(0, turn)],
    budgets: allButOne(4),
  });
  expect(digest(outcome)).toContain("warning shop/web on c");
});

test("a pod that is Pending today may start on a new node, and so free its peers to take another's room", () => {
  const large = { cpu: "1500m", labels: { app: "api" }, owner: "ReplicaSet/api" };
  const sized = (name: string, cpu: string) => nodesOf(name, { ...SURGING, allocatable: { cpu, pods: "110" } });
  const outcome = check({
    nodes: [...sized("a", "2750m"), ...sized("b", "3750m")],
    pods: [
      ...replicas("abb", { cpu: "750m" }),
      ...[..."ab"].map((node) => rawPod(`api-${node}`, { ...large, node })),
      rawPod("api-waiting", { ...large, phase: "Pending", ready: false, spec: { nodeName: undefined } }),
    ],
    budgets: [
      ...allButOne(3),
      rawBudget("api", { counts: [2, 2, 3], spec: { maxUnavailable: 1, selector: { matchLabels: large.labels } } }),
    ],
  });
  expect(digest(outcome)).toContain("warning shop/web on b");
});

test("a workload that only one node suits is down until that is back, or for good if it is replaced", () => {
  const pods = replicas("a", { spec: { nodeSelector: { [HOSTNAME]: "a" } } });
  expect(digest(check({ pods }))).toEqual(["warning shop/web on a"]);
  expect(digest(check({ pods, nodes: nodesOf("ab", { pool: "general" }) }))).toEqual(["blocker shop/web on a"]);
});

const mounting = (node: string) => ({ spec: { volumes: [{ name: "v", persistentVolumeClaim: { claimName: node } }] } });
const volume = (claim: string, spec: object, phase = "Bound") => ({
  metadata: { name: claim },
  spec: { claimRef: { namespace: "shop", name: claim }, ...spec },
  status: { phase },
});
const local = (node: string, phase?: string) => {
  const matchExpressions = [{ key: HOSTNAME, operator: "In", values: [node] }];
  return volume(node, { local: {}, nodeAffinity: { required: { nodeSelectorTerms: [{ matchExpressions }] } } }, phase);
};
const DATABASE = {
  nodes: nodesOf("abc", SURGING),
  pods: replicas("abc", mounting),
  volumes: [..."abc"].map((node) => local(node)),
};

test.each([
  ["that are replaced need confirming", {}, ["confirm shop/web on a,b,c"]],
  ["that are replaced stall the second drain under a budget", { budgets: allButOne(3) }, ["blocker shop/web on b,c"]],
  ["that come back only wait", { nodes: nodesOf("abc"), budgets: allButOne(3) }, ["info shop/web on a,b,c"]],
  ["are not pinned by released volumes", { volumes: [..."abc"].map((node) => local(node, "Released")) }, []],
])("local volumes on nodes %s", (_, change, expected) => {
  expect(digest(check({ ...DATABASE, ...change }))).toEqual(expected);
});

test("without the volumes it still finds a stall, and is otherwise unknown", () => {
  const evidence = { volumes: FORBIDDEN };
  expect(digest(check({ ...FULL, evidence }))).toEqual(["blocker shop/web on a,b"]);
  const pods = listed(PODS, replicas("ab", mounting));
  expect(readinessFor({ evidence: { ...evidence, pods } }).verdict).toBe("unknown");
});

test.each([
  ["gitRepo", 32, 33, ["blocker shop/web at 33 on a"]],
  ["gitRepo", 33, 35, []],
  ["gitRepo", 34, 36, ["blocker shop/web at 36 on a"]],
  ["cephfs", 29, 30, []],
  ["cephfs", 29, 32, ["blocker shop/web at 31 on a"]],
  ["nfs", 29, 36, []],
])("a volume of the type %s, from 1.%i to 1.%i", (type, from, target, expected) => {
  const nodes = nodesOf("ab", { kubelet: `v1.${from}.3` });
  const inline = replicas("a", { spec: { volumes: [{ name: "v", [type]: {} }] } });
  expect(digest(check({ nodes, target, pods: inline }))).toEqual(expected);
  const volumes = [volume("a", { capacity: { storage: "1Gi" }, accessModes: ["ReadWriteOnce"], [type]: {} })];
  expect(digest(check({ nodes, target, pods: replicas("a", mounting), volumes }))).toEqual(expected);
});
