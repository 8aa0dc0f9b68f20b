import { expect, test } from "vitest";
import { clusterFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { estimateOf } from "./estimate";
import { askedGoals, newestGoals } from "./goal";
import { MOST_CHANGES } from "./keys";
import { MOST_SAMPLES, RolloutLog } from "./log";
import { progressOf, progressOfNodes } from "./progress";
import { targetOf } from "./target";

const MINUTE = 60_000;
const OLD = { kubelet: "v1.33.5", pool: "web" };

/** Records each state a minute after the last. */
function follow(key, ...states) {
  const log = new RolloutLog();
  const clusters = states.map((nodes) => clusterFor({ nodes }));
  for (const [index, each] of clusters.entries()) log.record(each, index * MINUTE);
  const cluster = clusters.at(-1);
  const goals = key === "kubelet" ? askedGoals(targetOf(cluster, "current"), new Map()) : newestGoals(cluster, key);
  const progress = progressOf(progressOfNodes(cluster, goals), key, new Map(), log.samples, states.length * MINUTE);
  return { log, cluster, ...progress };
}

test("each node is in one phase, and is done only once back in service", () => {
  const nodes = [
    rawNode("a", { pool: "web" }),
    rawNode("b", { pool: "web", cordoned: true }),
    rawNode("c", { pool: "web", ready: false }),
    rawNode("d", OLD),
    rawNode("e", { pool: "web", kubelet: "v1.34.1" }),
    rawNode("too-new", { kubelet: "v1.35.0", pool: "web" }),
  ];
  expect(follow("kubelet", nodes).pools).toEqual([
    { pool: "web", goal: "1.34.3", total: 6, done: 1, draining: 1, notReady: 1, waiting: 2, tooNew: 1, missing: 0 },
  ]);
});

test("it follows nodes upgraded in place and nodes replaced", () => {
  const { log } = follow(
    "kubelet",
    [rawNode("a", OLD), rawNode("b", OLD)],
    [rawNode("a"), rawNode("b", OLD)],
    [rawNode("a"), rawNode("c")],
  );
  expect(log.changes.map(({ node, kind }) => `${node} ${kind}`)).toEqual(["a version", "c joined", "b left"]);
  expect(log.samples.map(({ counts }) => Object.fromEntries(counts.kubelet))).toEqual([
    { "v1.33.5": 2 },
    { "v1.33.5": 1, "v1.34.3": 1 },
    { "v1.34.3": 2 },
  ]);
});

test.each([
  ["kernel", { kernel: "6.8.0-100-generic" }, { kernel: "6.8.0-85-generic" }, 0],
  ["kernel", { kernel: "6.8.0-1055-aws" }, { kernel: "6.8.0-117-generic" }, 1],
  ["kernel", { kernel: "6.14.0-1-generic" }, { kernel: "6.8.0-85-generic" }, 1],
  ["kernel", { kernel: "5.14.0-362.24.1.el9_3.x86_64" }, { kernel: "5.14.0-284.30.1.el9_2.x86_64" }, 1],
  ["runtime", { runtime: "containerd://2.1.4" }, { runtime: "containerd://1.7.27", arch: "arm64" }, 0],
  ["kernel", { kernel: "6.12.5-1.amzn2023.x86_64" }, { kernel: "6.12.5-1.amzn2023.aarch64", arch: "arm64" }, 1],
  ["kernel", { kernel: "6.14.0-1-generic" }, { kernel: "6.12.94", os: "Bottlerocket OS 1.44.0" }, 1],
  ["runtime", { runtime: "containerd://2.1.4" }, { runtime: "containerd://1.7.27" }, 0],
  ["os", { os: "Ubuntu 24.04.3 LTS" }, { os: "Ubuntu 22.04.5 LTS" }, 0],
])("by %s, with one pool on %j, a pool on %j has %i done", (key, moved, other, done) => {
  const { pools } = follow(key, [rawNode("a", { pool: "a", ...moved }), rawNode("b", { pool: "b", ...other })]);
  expect(pools.map((pool) => pool.done)).toEqual([1, done]);
});

test("a pool with two lines of kernels heads for the later", () => {
  const nodes = ["6.8.0-117-generic", "6.14.0-1-generic"].map((kernel) => rawNode(kernel, { pool: "web", kernel }));
  expect(follow("kernel", nodes).pools).toMatchObject([{ goal: "6.14.0-1-generic", done: 1, waiting: 1 }]);
});

test("a pool that was resized weeks before an upgrade was first seen at its new size", () => {
  const log = new RolloutLog();
  const record = (minutes, ...names) =>
    log.record(clusterFor({ nodes: names.map((name) => rawNode(name, OLD)) }), minutes * MINUTE);
  record(0, "a", "b", "c", "d");
  record(5, "a", "b", "c");
  record(10, "a", "b");
  record(30_000, "a");
  expect(log.firstSeen(30_001 * MINUTE).nodes.map(({ name }) => name)).toEqual(["a", "b"]);
});

test("a change of distribution heads for the youngest node's", () => {
  const nodes = [
    rawNode("a", { pool: "web", os: "Amazon Linux 2023.1" }),
    rawNode("b", { pool: "web", os: "Bottlerocket OS 1.44.0", createdAt: "2026-06-01T00:00:00Z" }),
  ];
  expect(follow("os", nodes).pools).toMatchObject([{ goal: "Bottlerocket 1.44.0", done: 1, waiting: 1 }]);
});

test("a node is out of service since it last left it", () => {
  const cordoned = [rawNode("a", { cordoned: true })];
  const { log, cluster } = follow("kubelet", cordoned, [rawNode("a")], cordoned, [rawNode("a", { ready: false })]);
  expect(log.outOfServiceSince(cluster.realNodes[0])).toBe(2 * MINUTE);
});

test("the time left follows from the pace, whether it was watched or shows in the nodes' ages", () => {
  const after = (moved) => Array.from({ length: 10 }, (_, index) => rawNode(`n${index}`, index < moved ? {} : OLD));
  expect(follow("kubelet", after(0), after(2)).estimate).toBeNull();
  expect(follow("kubelet", after(0), after(2), after(4)).estimate).toMatchObject({
    secondsLeft: 180,
    nodesPerHour: 120,
  });

  const born = (minutes) => rawNode(`new${minutes}`, { createdAt: new Date(-minutes * MINUTE).toISOString() });
  const { estimate } = follow("kubelet", [born(25), born(15), born(5), ...after(0)]);
  expect(estimate).toMatchObject({ secondsLeft: 6000, nodesPerHour: 6 });
});

test("a rollout that has stopped has no time left", () => {
  const arrivals = [0, 5, 10].map((minutes) => ({ at: minutes * MINUTE, nodes: 1 }));
  expect(estimateOf(arrivals, 4, 39 * MINUTE).secondsLeft).toBe(1200);
  expect(estimateOf(arrivals, 4, 41 * MINUTE).secondsLeft).toBeNull();
});

test("the log is bounded, and keeps its start and the present", () => {
  const states = Array.from({ length: 1500 }, (_, index) => [rawNode("a", { kernel: `6.8.${index}` })]);
  const { log } = follow("kernel", ...states);
  const { samples } = log;
  expect(samples.length).toBeLessThanOrEqual(MOST_SAMPLES);
  expect([samples[0].at, samples.at(-1).at]).toEqual([0, 1499 * MINUTE]);
  expect(log.changes).toHaveLength(MOST_CHANGES);
  expect([...samples.at(-1).counts.kernel.keys()]).toEqual(["6.8.1499"]);
});
