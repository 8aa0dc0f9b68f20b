import { readFileSync } from "node:fs";
import { expect, test } from "@playwright/test";
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { parseServerVersion } from "@/lib/core/model/server-version";
import { findConfig } from "@/lib/sources/kube/config/find";
import { Login } from "@/lib/sources/kube/config/login";
import { collectionOf } from "@/lib/sources/kube/evidence";
import { Client } from "@/lib/sources/kube/http/client";
import { watch } from "@/lib/sources/kube/http/watch";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { TestCluster } from "../support/cluster";
import { clusterTools, needs } from "../support/needs";
import { startSwallowingProxy } from "../support/proxies";
import { namesOf, sourceOf } from "../support/sources";

needs(...clusterTools(33, 34));

const QUICK = { probeEveryMs: 300, probeTimeoutMs: 4000, watchSeconds: 2, pollEveryMs: 500, longestBackoffMs: 800 };
const may = (verbs, ...resources) => [{ verbs, resources }];

let cluster: TestCluster;
let following: AbortController;

test.beforeAll(async () => {
  cluster = await TestCluster.start({ minor: 33 });
});
test.afterAll(() => cluster?.stop());
test.beforeEach(async () => {
  following = new AbortController();
  await cluster.reset();
  await cluster.create(rawNode("a"), rawNode("b"), rawComponentPod("kube-proxy", "a", "v1.33.1"));
});
test.afterEach(() => following.abort());

/** `heard` holds what the listener saw at each call, and `until` looks only there. */
function follow(user = "admin", timing = QUICK, entry = {}) {
  const heard = [];
  const source = sourceOf(cluster.kubeconfigFor({ user, cluster: entry }), { timing });
  const observe = source.follow(() => heard.push(observe()), following.signal);
  const latest = () => ({ ...heard.at(-1), names: namesOf(heard.at(-1) ?? {}) });
  const until = async (expected) => {
    await expect.poll(latest, { timeout: 60_000 }).toMatchObject(expected);
    return heard.at(-1);
  };
  return { observe, heard, until };
}

test("follows nodes and kube-proxy as they come, change and go", async () => {
  const { observe, until } = follow();
  expect(observe()).toMatchObject({ state: "loading", capture: null });
  await until({
    state: "ready",
    names: ["a", "b"],
    capture: { evidence: { componentPods: { items: [{ nodeName: "a" }] } } },
  });

  await cluster.create(rawNode("c"), rawComponentPod("kube-proxy", "c", "v1.33.4"));
  await cluster.deleteNode("b");
  await cluster.patchNode("a", { status: { nodeInfo: { kubeletVersion: "v1.33.9" } } });
  await cluster.must("DELETE", "/api/v1/namespaces/kube-system/pods/kube-proxy-a?gracePeriodSeconds=0");
  await until({
    state: "ready",
    names: ["a", "c"],
    capture: {
      evidence: {
        nodes: { items: [{ nodeInfo: { kubeletVersion: "v1.33.9" } }, {}] },
        componentPods: { items: [{ nodeName: "c" }] },
      },
    },
  });
});

test("a quiet cluster is not listed again, but one behind a proxy that swallows events is", async () => {
  const { token } = JSON.parse(readFileSync(cluster.kubeconfig, "utf8")).users[0].user;
  const proxy = await startSwallowingProxy(Number(new URL(cluster.url).port), readFileSync(cluster.caFile), token);
  try {
    const server = `http://${proxy.host}`;
    const { until } = follow("admin", { ...QUICK, pollEveryMs: 60_000, eventVouchesMs: 0 }, { server });
    const ofNodes = (text) => proxy.asked.filter((path) => path.startsWith("/api/v1/nodes?") && path.includes(text));
    await expect.poll(() => ofNodes("fieldSelector").length, { timeout: 60_000 }).toBeGreaterThan(2);
    expect(ofNodes("limit=")).toHaveLength(1);

    proxy.swallows = true;
    await cluster.create(rawNode("c"));
    await until({ state: "ready", names: ["a", "b", "c"] });
  } finally {
    proxy.stop();
  }
});

test("does nothing for a heartbeat", async () => {
  const { heard, until } = follow();
  const before = await until({ state: "ready" });
  const calls = heard.length;
  const conditions = [{ type: "Ready", status: "True", lastHeartbeatTime: "2026-12-25T12:00:00Z" }];
  await cluster.patchNode("a", { status: { conditions } });
  await cluster.deleteNode("b");
  const after = await until({ names: ["a"] });
  expect(heard).toHaveLength(calls + 1);
  expect(after.capture.evidence.nodes.items[0]).toBe(before.capture.evidence.nodes.items[0]);
});

test("polls where it may list but not watch", async () => {
  await cluster.grant("alice", may(["list"], "nodes"));
  const { heard, until } = follow("alice");
  await until({
    state: "ready",
    capture: { evidence: { componentPods: { reason: expect.stringContaining("list pods") } } },
  });
  await cluster.deleteNode("b");
  await until({ state: "ready", names: ["a"] });
  expect(heard.map(({ state }) => state)).not.toContain("stale");
});

test("follows permissions as they are given, withdrawn and given back", async () => {
  const { until } = follow("bob");
  await until({ state: "error", capture: null, error: { code: "forbidden" } });
  await cluster.grant("bob", may(["list", "watch"], "nodes", "pods"));
  await until({ state: "ready", capture: { evidence: { componentPods: { state: "complete" } } } });
  await cluster.grant("bob", may(["list", "watch"], "nodes"));
  await until({ state: "ready", capture: { evidence: { componentPods: { state: "missing" } } } });
  await cluster.revoke("bob");
  await until({ state: "stale", names: ["a", "b"], error: { code: "forbidden" } });
  await cluster.deleteNode("a");
  await cluster.grant("bob", may(["list", "watch"], "nodes", "pods"));
  await until({
    state: "ready",
    names: ["b"],
    error: null,
    capture: { evidence: { componentPods: { state: "complete" } } },
  });
});

test("keeps its data while the server is frozen, and recovers", async () => {
  const { until } = follow();
  const { capture } = await until({ state: "ready" });
  cluster.freeze();
  const frozenAt = Date.now();
  const stale = await until({ state: "stale", error: { code: "timeout" } }).finally(() => cluster.thaw());
  expect(stale.capture).toBe(capture);
  expect(Date.parse(stale.observedAt)).toBeLessThanOrEqual(frozenAt);
  expect((await until({ state: "ready" })).capture).toBe(capture);
});

test("knows the real server's answer to a watch from too far back", async () => {
  const { metadata } = await cluster.must("GET", "/api/v1/nodes");
  const config = findConfig({ path: cluster.kubeconfig, env: {} });
  const client = new Client(new Login(() => config.resolve("test"), { env: {}, timeoutMs: 30_000 }), 30_000);
  await cluster.deleteNode("b");
  // A restarted server's watch cache begins at the present.
  await cluster.restart();
  const options = { ...metadata, seconds: 5, graceMs: 30_000, signal: following.signal, onEvent: () => undefined };
  await expect(watch(client, collectionOf(NODES), options)).rejects.toMatchObject({ code: "history-expired" });
});

test("is never ready with the old version once the server is back as a newer minor", async () => {
  const { heard, until } = follow();
  await until({
    state: "ready",
    capture: { evidence: { server: { items: [{ gitVersion: expect.stringContaining("v1.33.") }] } } },
  });
  await cluster.kill();
  await until({ state: "stale", names: ["a", "b"], capture: { evidence: { componentPods: { state: "complete" } } } });
  heard.splice(0, heard.length - 1);

  await cluster.restart({ minor: 34 });
  await cluster.deleteNode("a");
  await cluster.create(rawNode("c"));
  await until({ state: "ready", names: ["b", "c"], error: null });
  const minors = heard
    .filter(({ state }) => state === "ready")
    .map(({ capture }) => parseServerVersion(capture.evidence.server.items[0]).binary.minor);
  expect(new Set(minors)).toEqual(new Set([34]));
});
