import { afterEach, expect, test, vi } from "vitest";
import { fileSource } from "@/lib/sources/source";
import { assessmentOf, criteriaOf, nodesAt } from "@/lib/testing/clusters";
import { Fleet } from "./fleet";

const readingOf = (options) => {
  const { state, capture, observedAt, error } = assessmentOf(options);
  return { state, capture, observedAt, error };
};

/** Live clusters whose reads of pods end only when `release` is called, unless they are `quick`. */
function fleetOf(count, { quick = true, clusters = [], names = [] } = {}) {
  const held = [];
  const world = { reading: readingOf(), changed: [] };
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
  expect([fleet.verdicts.latest(fleet.listed[0]), reads()]).toEqual([null, 0]);
  await Promise.all([1, 2].map(() => fleet.verdicts.refresh(fleet.listed, 60_000)));
  await fleet.verdicts.refresh(fleet.listed, 60_000);
  expect([fleet.verdicts.latest(fleet.listed[0]).verdict, reads()]).toEqual(["ready", 1]);
});

test.each([
  ["goes stale", { state: "stale" }],
  ["gains a node that is too old", { nodes: nodesAt(31, 34) }],
  ["is upgraded", { server: "v1.35.0" }],
])("a ready verdict is withdrawn once the cluster %s", async (_, change) => {
  const { fleet, become } = fleetOf(1);
  await fleet.verdicts.refresh(fleet.listed, 60_000);
  become(change);
  await vi.waitFor(() => expect(fleet.verdicts.latest(fleet.listed[0])).toBeNull());
});

test("a few clusters are read at a time, and the rest are called off once the page stops asking", async () => {
  const { fleet, reads, release } = fleetOf(10, { quick: false });
  fleet.verdicts.fillIn(fleet.listed);
  await vi.waitFor(() => expect(reads()).toBe(4));
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 11_000 });
  release();
  await vi.waitFor(() => expect(fleet.listed.filter((cluster) => fleet.verdicts.latest(cluster))).toHaveLength(4));
  expect(reads()).toBe(4);
});

test("a cluster is found by its alias or by a short name that is its alone", () => {
  const arn = (region, name) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;
  const names = [arn("eu-west-1", "shop"), arn("eu-west-1", "data"), arn("us-east-1", "data")];
  const { fleet } = fleetOf(3, { names, clusters: [{ context: names[2], alias: "data-us", tags: {} }] });
  expect(["shop", "data-us"].map((given) => fleet.selectOne(given).source.name)).toEqual([names[0], names[2]]);
  expect(() => fleet.selectOne("data")).toThrow(/"data" could be/);
});
