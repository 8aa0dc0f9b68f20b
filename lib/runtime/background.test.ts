import { afterEach, expect, test, vi } from "vitest";
import { BUDGETS } from "@/lib/core/evidence/kinds/budgets";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { fileSource } from "@/lib/sources/source";
import { withAddons } from "@/lib/testing/addons";
import { assessmentOf, criteriaOf, listed, nodesAt } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { Fleet } from "./fleet";

const readingOf = (options) => {
  const { state, capture, observedAt, error } = assessmentOf(options);
  return { state, capture, observedAt, error };
};

/** Live clusters whose reads of pods end only when `release` is called, unless they are `quick`. */
function fleetOf(count, { quick = true, clusters = [], names = [], options } = {}) {
  const held = [];
  const world = { reading: readingOf(options), changed: [] };
  const chosen = Array.from({ length: count }, (_, index) => {
    const source = fileSource(names[index] ?? `c${index}`, world.reading);
    const readKinds = vi.fn(async (...args) => {
      if (!quick) await new Promise((resolve) => held.push(resolve));
      return source.readKinds(...args);
    });
    const follow = (onChange) => {
      world.changed.push(onChange);
      return () => world.reading;
    };
    return { ...source, kind: "live", follow, readKinds };
  });
  const criteria = () => criteriaOf({ clusters });
  const fleet = new Fleet({ chosen, others: [], criteria, notices: [], signal: new AbortController().signal });
  const reads = () => chosen.reduce((sum, { readKinds }) => sum + readKinds.mock.calls.length, 0);
  const become = (options) => {
    world.reading = readingOf(options);
    for (const changed of world.changed) changed();
  };
  const release = () => {
    for (const resolve of held.splice(0)) resolve();
  };
  return { fleet, reads, become, release };
}

afterEach(() => vi.useRealTimers());

test("asking for the latest reads nothing, and a fresh verdict is shared", async () => {
  const { fleet, reads } = fleetOf(1);
  expect([fleet.listed[0].results.verdict(), reads()]).toEqual([null, 0]);
  await Promise.all([1, 2].map(() => fleet.background.judge(fleet.listed)));
  await fleet.background.judge(fleet.listed);
  expect([fleet.listed[0].results.verdict().verdict, reads()]).toEqual(["ready", 1]);
});

test.each([
  ["goes stale", { state: "stale" }, "unknown"],
  ["gains a node that is too old", { nodes: nodesAt(31, 34) }, "blocked"],
  ["loses a node, which may have been the room for a drain", { nodes: [rawNode("a")] }, "unknown"],
  ["is upgraded", { server: "v1.35.0" }, "unknown"],
])("a ready verdict is withdrawn once the cluster %s", async (_, change, verdict) => {
  const { fleet, become } = fleetOf(1);
  await fleet.background.judge(fleet.listed);
  become(change);
  await vi.waitFor(() => expect(fleet.listed[0].results.verdict().verdict).toBe(verdict), 10_000);
});

test("a few clusters are read at a time, and the rest are called off once the page stops asking", async () => {
  const { fleet, reads, release } = fleetOf(10, { quick: false });
  void fleet.background.judgeWhileOnScreen(fleet.listed);
  await vi.waitFor(() => expect(reads()).toBe(4));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11_000 });
  release();
  await vi.waitFor(() => expect(fleet.listed.filter((cluster) => cluster.results.verdict())).toHaveLength(4));
  expect(reads()).toBe(4);
});

test("a bug in one cluster's read leaves that verdict unknown, and the others are judged", async () => {
  const { fleet } = fleetOf(2);
  fleet.listed[0].source.readKinds.mockRejectedValue(new TypeError("A bug."));
  await fleet.background.judge(fleet.listed);
  expect(fleet.listed.map(({ results }) => results.verdict().verdict)).toEqual(["unknown", "ready"]);
});

test("a blocker among the pods stands when the nodes change, but does not come back after an outage", async () => {
  const budget = rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] });
  const evidence = { pods: listed(PODS, [rawPod("web-1")]), budgets: listed(BUDGETS, [budget]) };
  const { fleet, become } = fleetOf(1, { options: { evidence } });
  const verdictOnce = async (change, hasShown) => {
    become(change);
    await vi.waitFor(() => expect(hasShown(fleet.listed[0].assessment())).toBe(true), 10_000);
    return fleet.listed[0].results.verdict();
  };
  await fleet.background.judge(fleet.listed);
  const nodes = ["a", "b", "c"].map((name) => rawNode(name));
  expect(await verdictOnce({ nodes }, ({ rows }) => rows.length === 3)).toMatchObject({
    verdict: "blocked",
    summary: expect.stringContaining("before the nodes last changed"),
  });
  for (const state of ["stale", "ready"]) {
    const verdict = await verdictOnce({ nodes, state }, (assessment) => assessment.state === state);
    expect(verdict).toMatchObject({ verdict: "unknown", judgedAt: null });
  }
});

test("a pass over the fleet keeps no pods, except those that a viewer had read", async () => {
  const { fleet } = fleetOf(2);
  const { verdictKinds } = fleet.listed[0].results;
  await fleet.listed[0].assessmentWith(verdictKinds, { again: false });
  await fleet.background.judge(fleet.listed);
  expect(fleet.listed.map((cluster) => cluster.holds(verdictKinds))).toEqual([true, false]);
});

test("changed nodes have the pods read again at once for the API, and after a rest for the screen", async () => {
  const { fleet, reads, become } = fleetOf(1);
  const change = (...names) => {
    become({ nodes: names.map((name) => rawNode(name)) });
    return new Promise((resolve) =>
      fleet.subscribe((cluster) => cluster.assessment().rows.length === names.length && resolve(cluster)),
    );
  };
  const readsAfter = (work) => fleet.background[work](fleet.listed).then(reads);
  vi.useFakeTimers({ toFake: ["Date"] });
  expect(await readsAfter("judge")).toBe(1);
  await change("a", "b", "c");
  expect([await readsAfter("judgeWhileOnScreen"), await readsAfter("judge")]).toEqual([1, 2]);
  await change("a");
  vi.setSystemTime(Date.now() + 8000);
  expect(await readsAfter("judgeWhileOnScreen")).toBe(3);
});

test("add-ons are read four clusters at a time, and one that is still connecting holds no turn", async () => {
  const connecting = fleetOf(4);
  connecting.become({ state: "loading" });
  void connecting.fleet.background.findAddons(connecting.fleet.listed);
  const { fleet, reads, release } = fleetOf(8, { quick: false, options: withAddons(34, "cilium/cilium:v1.19.2") });
  const found = fleet.background.findAddons(fleet.listed);
  for (const count of [4, 8]) {
    await vi.waitFor(() => expect(reads()).toBe(count));
    release();
  }
  await found;
  expect(fleet.listed.map(({ results }) => results.addons.items.length)).toEqual(Array(8).fill(1));
  expect(connecting.reads()).toBe(0);
});

test("add-ons come from any fresh read of the pods, and are read again on request", async () => {
  const { fleet, reads } = fleetOf(2);
  await fleet.background.judge(fleet.listed.slice(1));
  await Promise.all([1, 2].map(() => fleet.background.findAddons(fleet.listed)));
  await fleet.background.findAddons(fleet.listed);
  expect(reads()).toBe(2);
  await fleet.background.findAddons(fleet.listed, { again: true });
  expect(reads()).toBe(4);
});

test("a cluster is found by its alias or by a short name that is its alone", () => {
  const arn = (region, name) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;
  const names = [arn("eu-west-1", "shop"), arn("eu-west-1", "data"), arn("us-east-1", "data")];
  const { fleet } = fleetOf(3, { names, clusters: [{ context: names[2], alias: "data-us", tags: {} }] });
  expect(["shop", "data-us"].map((given) => fleet.selectOne(given).source.name)).toEqual([names[0], names[2]]);
  expect(() => fleet.selectOne("data")).toThrow(/"data" could be/);
});
