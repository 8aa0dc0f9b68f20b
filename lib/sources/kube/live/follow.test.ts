import { beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { answer, listOf, startFakeApiServer } from "@/lib/testing/fake-api-server";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { backoff, probeIntervalOf, TIMING } from "./timing";

// The probe is rare, so that no test passes by its luck.
const QUICK = {
  probeEveryMs: 60_000,
  probesPerSecond: Infinity,
  shortestWatchMs: 0,
  fullWatchShare: 0,
  pollEveryMs: 20,
  staleCheckEveryMs: 10,
  firstBackoffMs: 5,
  longestBackoffMs: 20,
};

let fake: Awaited<ReturnType<typeof startFakeApiServer>>;
beforeEach(async () => {
  fake = await startFakeApiServer();
});

const eventually = (check) => vi.waitFor(check, { timeout: 20_000, interval: 5 });
const line = (type, object) => `${JSON.stringify({ type, object })}\n`;
const nodeAt = (name, resourceVersion) => ({ ...rawNode(name), metadata: { name, resourceVersion } });
const silence = (response) => response.flushHeaders();
const reset = (response) => response.write("\n", () => response.destroy());
const TOO_LARGE = { code: 504, details: { causes: [{ reason: "ResourceVersionTooLarge" }] } };

function follow(timing = {}, options = {}) {
  const following = new AbortController();
  onTestFinished(() => following.abort());
  const heard = [];
  const observe = fake.source({ ...options, timing: { ...QUICK, ...timing } }).follow(() => {
    const observation = observe();
    heard.push({ ...observation, names: observation.capture?.evidence.nodes.items.map(({ name }) => name) });
  }, following.signal);
  const until = (expected) => eventually(() => expect(heard.at(-1)).toMatchObject(expected));
  return { heard, observe, until, following, states: () => heard.map(({ state }) => state) };
}

/** Holds the route's next request, until it is given a handler. */
function hold(route, ...later) {
  const held = new Promise((resolve) => fake.next(route, resolve, ...later));
  return async (handler) => handler(await held);
}

test("is loading, with progress, until the pods have answered too", async () => {
  const answerPods = hold("list pods");
  const { until } = follow();
  await until({ state: "loading", progress: "2 of 2 nodes", capture: null });
  await answerPods(answer(listOf([])));
  await until({ state: "ready", names: ["a", "b"] });
});

test("resumes after a clean close from the last event or bookmark", async () => {
  const bookmark = line("BOOKMARK", { metadata: { resourceVersion: "15" } });
  fake.next("watch nodes", answer(line("ADDED", nodeAt("c", "11"))), answer(bookmark), silence);
  // With the short interval of the other tests, a pause of the machine would start a new list.
  const { until, states } = follow({ pollEveryMs: 60_000 });
  await eventually(() =>
    expect(fake.requests("watch nodes").map((each) => each.resourceVersion)).toEqual(["10", "11", "15"]),
  );
  await until({ state: "ready", names: ["a", "b", "c"] });
  expect(fake.requests("list nodes")).toHaveLength(1);
  expect(states()).not.toContain("stale");
});

test("joins an event that is split inside a character", async () => {
  const bytes = Buffer.from(line("ADDED", nodeAt("é", "11")));
  const cut = bytes.indexOf("é") + 1;
  fake.next("watch nodes", (response) =>
    response.write(bytes.subarray(0, cut), () => response.end(bytes.subarray(cut))),
  );
  await follow().until({ names: ["a", "b", "é"] });
});

test.each([
  ["a 410 status", answer({ kind: "Status", code: 410 }, 410)],
  ["a 410 event", answer(line("ERROR", { kind: "Status", code: 410 }))],
  ["a version from the future", answer(TOO_LARGE, 504, { "retry-after": "1" })],
])("lists again after %s, and keeps the nodes that did not change", async (_what, fault) => {
  const answerWatch = hold("watch nodes");
  const { until, observe } = follow();
  await until({ state: "ready" });
  const [a] = observe().capture.evidence.nodes.items;
  fake.nodes = ["a", "c"];
  await answerWatch(fault);
  await until({ state: "ready", names: ["a", "c"] });
  expect(observe().capture.evidence.nodes.items[0]).toBe(a);
});

test("polling that finds no change calls nothing", async () => {
  fake.always["watch nodes"] = answer("", 403);
  const { until, heard, observe } = follow();
  await until({ state: "ready" });
  const [calls, polls] = [heard.length, fake.requests("list nodes").length];
  await eventually(() => expect(fake.requests("list nodes").length).toBeGreaterThan(polls + 2));
  expect(heard).toHaveLength(calls);
  expect(observe().capture).toBe(heard.at(-1).capture);
});

test("a watch that was slow to start may still last its whole time", async () => {
  // It takes 2.8 s in all, though neither the start nor the rest takes the 2 s that are allowed.
  fake.next("watch nodes", (response) => {
    setTimeout(() => silence(response), 1400);
    setTimeout(() => response.end(), 2800);
  });
  const { states } = follow({ watchSeconds: 1, watchGraceMs: 1000 });
  await eventually(() => expect(fake.requests("watch nodes").length).toBeGreaterThan(1));
  expect(states()).not.toContain("stale");
});

test("waits out a 429 and resumes", async () => {
  fake.next("watch nodes", answer("busy", 429, { "retry-after": "0" }), answer(line("ADDED", nodeAt("c", "11"))));
  await follow().until({ state: "ready", names: ["a", "b", "c"] });
  expect(fake.requests("list nodes")).toHaveLength(1);
});

test("after a reset, is ready again only with the version read anew and the missed events", async () => {
  const answerWatch = hold("watch nodes", answer(line("ADDED", nodeAt("c", "11"))));
  const { until, heard } = follow();
  await until({ state: "ready" });
  heard.length = 0;
  fake.version = "v1.35.0";
  await answerWatch(reset);
  await until({ state: "ready" });
  expect(heard[0]).toMatchObject({ state: "stale", names: ["a", "b"] });
  expect(heard.find(({ state }) => state === "ready")).toMatchObject({
    names: ["a", "b", "c"],
    capture: { evidence: { server: { items: [{ gitVersion: expect.stringContaining("v1.35.") }] } } },
  });
  expect(fake.requests("list nodes")).toHaveLength(1);
});

test.each([
  ["dies in silence", silence, "timeout", { watchSeconds: 1, watchGraceMs: 0 }],
  ["holds a line that is no event", answer('{"type":"ADD\n'), "bad-response", {}],
  ["ends in the middle of a line", answer('{"type":"ADDED"'), "bad-response", {}],
  ["ends at once", answer(""), "bad-response", { shortestWatchMs: 10_000 }],
  ["reports a server error", answer(line("ERROR", { code: 500 })), "server-error", {}],
])("a watch that always %s shows as stale, and lists take over", async (_what, fault, code, timing) => {
  fake.always["watch nodes"] = fault;
  fake.always["watch pods"] = answer("", 403);
  const { until, heard } = follow(timing);
  await until({ names: ["a", "b"] });
  fake.nodes = ["c"];
  await until({ names: ["c"] });
  await eventually(() =>
    expect(heard.filter(({ state }) => state === "stale").map(({ error }) => error.code)).toContain(code),
  );
});

test("grows stale by time alone, when nothing fails but nothing is confirmed", async () => {
  const answerWatch = hold("watch nodes");
  const { until } = follow({ staleAfterMs: 1000, probeEveryMs: 20 });
  await until({ state: "stale", names: ["a", "b"], error: { code: "timeout" } });
  await answerWatch(answer(""));
  await until({ state: "ready" });
});

test("the probe catches an upgrade that breaks no watch", async () => {
  const { until } = follow({ probeEveryMs: 20 });
  await until({ state: "ready" });
  fake.version = "v1.35.0";
  await until({
    state: "ready",
    capture: { evidence: { server: { items: [{ gitVersion: expect.stringContaining("v1.35.") }] } } },
  });
});

test("after an outage, ends with exactly the server's nodes", async () => {
  fake.always["list pods"] = answer(listOf([rawComponentPod("kube-proxy", "a", "v1.34.1")]));
  const { until, heard } = follow({ probeEveryMs: 20 });
  await until({ state: "ready" });
  fake.always.version = answer("", 502);
  await until({
    state: "stale",
    names: ["a", "b"],
    capture: { evidence: { componentPods: { items: [{ nodeName: "a" }] } } },
  });
  heard.length = 0;
  fake.nodes = ["b", "c"];
  fake.always.version = undefined;
  await until({ state: "ready" });
  expect(heard.find(({ state }) => state === "ready").names).toEqual(["b", "c"]);
});

test("pods that fail to list are unknown until they do not", async () => {
  fake.always["list pods"] = answer("", 500);
  const { until } = follow();
  await until({ state: "ready", capture: { evidence: { componentPods: { state: "missing", cause: "failed" } } } });
  fake.always["list pods"] = undefined;
  await until({ state: "ready", capture: { evidence: { componentPods: { state: "complete" } } } });
});

test("closes its watches on abort, and says no more", async () => {
  const open = new Set();
  const track = (response) => open.add(response.on("close", () => open.delete(response)));
  fake.always = { "watch nodes": track, "watch pods": track };
  const { heard, following } = follow();
  await eventually(() => expect(open.size).toBe(2));
  const calls = heard.length;
  following.abort();
  await eventually(() => expect(open.size).toBe(0));
  expect(heard).toHaveLength(calls);
});

test("backoff doubles up to its limit, and starts afresh after a calm", () => {
  vi.useFakeTimers({ toFake: ["Date"] });
  const random = vi.spyOn(Math, "random").mockReturnValue(1);
  onTestFinished(() => {
    vi.useRealTimers();
    random.mockRestore();
  });
  const next = backoff(TIMING);
  expect(Array.from({ length: 6 }, next)).toEqual([800, 1600, 3200, 6400, 10_000, 10_000]);
  vi.advanceTimersByTime(TIMING.calmMs + 1);
  random.mockReturnValue(0);
  expect(next()).toBe(400);
});

test("probes are spaced out only in a fleet of over 70 clusters", () => {
  const intervals = [1, 70, 140, 210, 1000].map((clusters) => probeIntervalOf(TIMING, clusters));
  expect(intervals).toEqual([5000, 5000, 10_000, 15_000, 15_000]);
});

test("the real pace shows every kind of trouble within 30 s", () => {
  const { probeTimeoutMs, watchSeconds, watchGraceMs, pollEveryMs, staleAfterMs } = TIMING;
  const probeEveryMs = probeIntervalOf(TIMING, Infinity);
  expect(Math.max(probeEveryMs + probeTimeoutMs, watchSeconds * 1000 + watchGraceMs, pollEveryMs)).toBeLessThan(
    staleAfterMs,
  );
  expect(TIMING.eventVouchesMs + watchSeconds * 1000).toBeLessThan(staleAfterMs);
  expect(staleAfterMs + TIMING.staleCheckEveryMs).toBeLessThan(30_000);
});

describe.each([
  ["ends each watch early and empty", (response) => setTimeout(() => response.end(), 10)],
  ["answers only watches with 429", answer("busy", 429, { "retry-after": "60" })],
])("behind a proxy that %s", (_what, fault) => {
  const timing = { fullWatchShare: TIMING.fullWatchShare, probeEveryMs: 10 };
  beforeEach(() => {
    fake.always = { "watch nodes": fault, "watch pods": fault };
  });

  test("lists find a change, with no false alarm", async () => {
    const { until, states } = follow(timing);
    await until({ state: "ready", names: ["a", "b"] });
    fake.nodes.push("c");
    await until({ state: "ready", names: ["a", "b", "c"] });
    expect(states()).not.toContain("stale");
  });

  test("the data is as old as the last list, and goes stale, although /version answers", async () => {
    let listedAt = 0;
    fake.next("list nodes", (response) => {
      listedAt = Date.now();
      setTimeout(answer(listOf([rawNode("a")])), 30, response);
    });
    fake.always["list nodes"] = silence;
    const { until, heard, observe } = follow({ ...timing, staleAfterMs: 500 });
    await until({ state: "stale", names: ["a"] });
    expect(fake.requests("version").length).toBeGreaterThan(1);
    const times = [...heard, observe()].flatMap(({ observedAt }) => (observedAt ? Date.parse(observedAt) : []));
    expect(Math.max(...times)).toBeLessThanOrEqual(listedAt);
  });
});

describe.each([
  ["every event", ""],
  ["all but bookmarks", line("BOOKMARK", { metadata: { resourceVersion: "99" } })],
])("behind a proxy that ends watches on time, and swallows %s", (_what, passed) => {
  test("lists find the changes of nodes and pods, until events arrive again", async () => {
    const swallow = (response) => setTimeout(() => response.end(passed), 10);
    fake.always = { "watch nodes": swallow, "watch pods": swallow, "watch one node": swallow };
    const { until, states } = follow({ pollEveryMs: 60_000 });
    await until({ state: "ready", names: ["a", "b"] });
    fake.nodes.push("c");
    fake.always["list pods"] = answer(listOf([rawComponentPod("kube-proxy", "c", "v1.34.1")]));
    await until({ names: ["a", "b", "c"], capture: { evidence: { componentPods: { items: [{ nodeName: "c" }] } } } });
    expect(states()).not.toContain("stale");

    fake.always = {};
    const moreWatches = async () => {
      const count = fake.requests("watch nodes").length + 3;
      await eventually(() => expect(fake.requests("watch nodes").length).toBeGreaterThan(count));
      return fake.requests("list nodes").length;
    };
    expect(await moreWatches()).toBe(await moreWatches());
  });
});

test("a catch-up that is cut short does not count, although it brought an event", async () => {
  const answerWatch = hold("watch nodes", answer(line("ADDED", nodeAt("c", "11"))));
  fake.always["watch nodes"] = silence;
  const { until, observe } = follow({ fullWatchShare: TIMING.fullWatchShare, pollEveryMs: 60_000 });
  await until({ state: "ready" });
  await answerWatch(reset);
  await eventually(() => expect(fake.requests("watch nodes")).toHaveLength(3));
  expect(observe().state).toBe("stale");
});

test("a list that hangs is given up, and made again", async () => {
  fake.next("watch nodes", answer("", 410));
  fake.next("list nodes", answer(listOf([rawNode("old")])), (response) => response.write('{"items":['));
  const { until, heard } = follow({}, { requestTimeoutMs: 500 });
  await until({ state: "ready", names: ["a", "b"] });
  expect(heard).toContainEqual(expect.objectContaining({ state: "stale", names: ["old"] }));
});

test("a /version that takes 11 s loads with --request-timeout 2m", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  fake.next("version", (response) => {
    vi.advanceTimersByTime(11_000);
    answer({ gitVersion: fake.version })(response);
  });
  const { until, states } = follow({}, { requestTimeoutMs: 120_000 });
  await until({ state: "ready" });
  expect(states()).not.toContain("error");
});

test("an endless line in a watch is refused", async () => {
  fake.always["watch nodes"] = (response) => response.write("x".repeat(17 * 2 ** 20));
  const { heard } = follow();
  await eventually(() => expect(heard.map(({ error }) => error?.message).join()).toContain("larger than 16 MiB"));
});

test("pods that were refused are listed again on request, without the usual wait", async () => {
  const following = new AbortController();
  onTestFinished(() => following.abort());
  fake.next("list pods", (response) => response.writeHead(403).end("{}"));
  const source = fake.source({ timing: { ...QUICK, pollEveryMs: 600_000 } });
  const observe = source.follow(() => undefined, following.signal);
  const podsState = () => observe().capture?.evidence.componentPods.state;
  await eventually(() => expect(podsState()).toBe("missing"));
  await source.retryFailedLists();
  expect(podsState()).toBe("complete");
});
