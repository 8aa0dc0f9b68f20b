import { expect, test } from "vitest";
import { clusterFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { MOST_CHANGES, MOST_SAMPLES, RolloutHistory } from "./history";
import { rolloutOf } from "./progress";

const MINUTE = 60_000;
const OLD = { kubelet: "v1.33.5", pool: "web" };

/** Records each state a minute after the last. */
function follow(key, ...states) {
  const history = new RolloutHistory();
  const clusters = states.map((nodes) => clusterFor({ nodes }));
  for (const [index, { realNodes }] of clusters.entries()) history.record(realNodes, "v1.34.3", index * MINUTE);
  return (now = states.length * MINUTE) => rolloutOf(clusters.at(-1), history, key, now);
}

test("each node is in one stage, and is done only once back in service", () => {
  const nodes = [
    rawNode("a", { pool: "web" }),
    rawNode("b", { pool: "web", cordoned: true }),
    rawNode("c", { pool: "web", ready: false }),
    rawNode("d", OLD),
    rawNode("e", { pool: "web", kubelet: "v1.34.1" }),
    rawNode("f", { ...OLD, pool: "batch" }),
    rawNode("too-new", { kubelet: "v1.35.0", pool: "batch" }),
  ];
  expect(follow("kubelet", nodes)().pools).toEqual([
    { pool: "batch", goal: "1.34", total: 2, done: 0, cordoned: 0, notReady: 0, waiting: 2 },
    { pool: "web", goal: "1.34.3", total: 5, done: 1, cordoned: 1, notReady: 1, waiting: 2 },
  ]);
});

test("it follows nodes upgraded in place and nodes replaced", () => {
  const rollout = follow(
    "kubelet",
    [rawNode("a", OLD), rawNode("b", OLD)],
    [rawNode("a"), rawNode("b", OLD)],
    [rawNode("a"), rawNode("c")],
  )();
  expect(rollout.changes.map(({ node, kind }) => `${node} ${kind}`)).toEqual(["b left", "c joined", "a version"]);
  expect(rollout.versions).toEqual(["v1.33.5", "v1.34.3"]);
  expect(rollout.samples.map(({ counts }) => counts)).toEqual([
    [2, 0],
    [1, 1],
    [0, 2],
  ]);
});

test("a pool that has not begun a kernel rollout is waiting, and another line of kernels is left alone", () => {
  const node = (pool, kernel) => rawNode(pool, { pool, kernel });
  const { pools } = follow("kernel", [
    node("a", "6.8.0-100-generic"),
    node("b", "6.8.0-85-generic"),
    node("c", "5.15.0-1-generic"),
  ])();
  expect(pools.map(({ goal, done }) => [goal, done])).toEqual([
    ["6.8.0-100-generic", 1],
    ["6.8.0-100-generic", 0],
    ["5.15.0-1-generic", 1],
  ]);
});

test("a change of distribution heads for the youngest node's", () => {
  const nodes = [
    rawNode("a", { pool: "web", os: "Amazon Linux 2023.1" }),
    rawNode("b", { pool: "web", os: "Bottlerocket OS 1.44.0", createdAt: "2026-06-01T00:00:00Z" }),
  ];
  expect(follow("os", nodes)().pools).toMatchObject([{ goal: "Bottlerocket 1.44.0", done: 1, waiting: 1 }]);
});

test("a node is stuck after half an hour cordoned, counted from its last cordon", () => {
  const cordoned = [rawNode("a", { cordoned: true })];
  const at = follow("kubelet", cordoned, [rawNode("a")], cordoned);
  expect(at(32 * MINUTE).stuck).toEqual([]);
  expect(at(33 * MINUTE).stuck).toMatchObject([{ name: "a", since: 2 * MINUTE }]);
});

test("history is bounded, and keeps its start and the present", () => {
  const states = Array.from({ length: 1500 }, (_, index) => [rawNode("a", { kernel: `6.8.${index}` })]);
  const { samples, changes, versions } = follow("kernel", ...states)();
  expect(samples.length).toBeLessThanOrEqual(MOST_SAMPLES);
  expect([samples[0].at, samples.at(-1).at]).toEqual([0, 1499 * MINUTE]);
  expect(changes).toHaveLength(MOST_CHANGES);
  expect(versions).toHaveLength(9);
  expect(versions).toContain("6.8.1499");
});
