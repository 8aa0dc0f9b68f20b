import { expect, test } from "vitest";
import { missing } from "@/lib/core/model/evidence";
import { HEALTH_KINDS } from "@/lib/core/rollout/checks";
import { parseTargetVersion } from "@/lib/core/versions/target-version";
import { fileSource } from "@/lib/sources/source";
import { assessmentOf, criteriaOf, FORBIDDEN } from "@/lib/testing/clusters";
import { fixedNode, replicas, withWorkloads } from "@/lib/testing/rollouts";
import { Fleet } from "../fleet";

const OLD = { server: "v1.33.5", nodes: [fixedNode("a", "web", { kubelet: "v1.33.5" })] };
const NEW = { nodes: [fixedNode("a", "web")] };
const shop = (count, ready = count) => ({ workloads: replicas("StatefulSet/shop", count, ready) });

/** A followed cluster that a test can change. */
async function follow(start) {
  const sourceOf = (options) => fileSource("prod", assessmentOf(withWorkloads(options)));
  const world = { reading: assessmentOf(withWorkloads(start)), source: sourceOf(start), changed: null };
  const source = {
    ...world.source,
    kind: "live",
    follow(changed) {
      world.changed = changed;
      return () => world.reading;
    },
    readKinds: (...args) => world.source.readKinds(...args),
  };
  const { signal } = new AbortController();
  const fleet = new Fleet({ chosen: [source], others: [], criteria: criteriaOf, notices: [], signal });
  const store = fleet.selectOne("prod");
  const rollout = fleet.rolloutOf(store);
  const published = () => new Promise((resolve) => fleet.subscribe(resolve));
  await published();
  const judge = async () => {
    await store.assessmentWith(HEALTH_KINDS, { again: true });
    return rollout.judge("kubelet");
  };
  return {
    rollout,
    judge,
    summary: async () => (await judge()).verification.summary,
    set: (target, { roll = [], retake = false } = {}) =>
      rollout.setTarget(target && parseTargetVersion(target), roll, retake),
    async become(options) {
      Object.assign(world, { reading: assessmentOf(withWorkloads(options)), source: sourceOf(options) });
      world.changed();
      await published();
    },
  };
}

const LOST = /^Not finished.*a workload has lost ready replicas/;

test.concurrent("before any upgrade, nothing is called finished, with a target or without", async () => {
  const { summary, set } = await follow({ ...NEW, ...shop(3) });
  expect(await summary()).toBe("No upgrade has been seen: the cluster is at 1.34.3 and healthy.");
  await set("1.34");
  expect(await summary()).toMatch(/^No upgrade has been seen/);
});

test.concurrent("a mistyped target keeps the baseline, and one that was cleared or replaced can be restored", async () => {
  const { rollout, judge, summary, set, become } = await follow({ ...OLD, ...shop(3) });
  await set("1.34");
  await become(NEW);
  await set("1.43");
  await set("1.34");
  expect(await summary()).toMatch(LOST);

  const drops = [() => rollout.clear(), () => rollout.takeBaseline(), () => set("1.35", { retake: true })];
  for (const drop of drops) {
    await drop();
    expect(await summary()).not.toMatch(LOST);
    rollout.restore((await judge()).saved.earlier[0].id);
    expect((await judge()).verification).toMatchObject({ target: "1.34", summary: expect.stringMatching(LOST) });
  }
  expect((await judge()).saved.earlier).toHaveLength(2);
});

test.concurrent("a read of pods that fails takes no baseline, and one that is forbidden is noted in it", async () => {
  const { rollout, judge, set, become } = await follow({ ...OLD, ...shop(3) });
  await set("1.34");
  const { saved } = await judge();
  await become({ ...OLD, evidence: { pods: missing("failed", "The API server answered 500.") } });
  await expect(rollout.takeBaseline()).rejects.toThrow("No baseline can be taken. The API server answered 500.");
  await expect(set("1.35", { retake: true })).rejects.toThrow("No baseline can be taken.");
  expect((await judge()).saved).toEqual(saved);

  await become({ ...OLD, evidence: { pods: FORBIDDEN } });
  await rollout.takeBaseline();
  expect((await judge()).saved.baseline.workloads.lack).toBe(FORBIDDEN.reason);
});

test.concurrent("a target that is set after nodes have moved does not take today's pods for those from before", async () => {
  const { judge, summary, set, become } = await follow({ ...OLD, ...shop(3) });
  await become({ ...NEW, ...shop(2) });
  await set("1.34");
  expect((await judge()).verification.comparison.map(({ before }) => before)).toEqual([
    "v1.33.5",
    "1 node on v1.33.5",
    "not known from before",
  ]);
  await become({ ...NEW, ...shop(2, 1) });
  expect(await summary()).toMatch(LOST);
});

test.concurrent("only what was accepted is excused", async () => {
  const { rollout, judge, summary, set, become } = await follow({ ...OLD, ...shop(3) });
  await set("1.34");
  await become({ ...NEW, ...shop(2) });
  const [{ subject, remaining }] = (await judge()).verification.checks.flatMap(({ issues }) => issues);
  rollout.setAccepted(subject, remaining);
  expect(await summary()).toMatch(/^Finished.*1 issue accepted/);
  await become({ ...NEW, ...shop(2, 0) });
  expect(await summary()).toMatch(LOST);
});

test.concurrent("a roll counts from its baseline, and a misspelt pool is refused", async () => {
  const { summary, set, become } = await follow(NEW);
  await expect(set(null, { roll: ["wbe"] })).rejects.toThrow('There is no pool called "wbe".');
  await set(null, { roll: ["web"] });
  expect(await summary()).toBe("Not finished: 0 of 1 node is rolled and in service.");
  await become({ nodes: [fixedNode("a", "web", { kernel: "6.8.0-117-generic" })] });
  expect(await summary()).toMatch(/^Finished: web is rolled/);
});
