import { expect, onTestFinished, test, vi } from "vitest";
import { answer, listOf, startFakeApiServer } from "@/lib/testing/fake-api-server";

const kubeSystem = (uid: string) => answer(listOf([{ metadata: { name: "kube-system", uid } }]));

test.each([
  ["is read", kubeSystem("u1"), "u1"],
  ["is forbidden", answer({ kind: "Status", code: 403 }, 403), undefined],
  ["is no JSON", answer("<html>"), undefined],
  ["never comes", () => undefined, undefined],
])("the inventory is read if the cluster's UID %s", async (_case, handler, uid) => {
  const fake = await startFakeApiServer();
  fake.always["list namespaces"] = handler;
  const { state, capture } = await fake.source().read(() => undefined);
  expect([state, capture?.clusterUid, capture?.notices]).toEqual(["ready", uid, []]);
});

test("a followed cluster's UID is read again with its nodes, and is never watched", async () => {
  const fake = await startFakeApiServer();
  fake.next("list namespaces", kubeSystem("u1"));
  fake.always["list namespaces"] = kubeSystem("u2");
  fake.next("watch nodes", answer({ kind: "Status", code: 410, reason: "Expired" }, 410));
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const seen = new Set<string | undefined>();
  const observe = fake.source({ timing: { firstBackoffMs: 50 } }).follow(() => {
    const { capture } = observe();
    if (capture) seen.add(capture.clusterUid);
  }, stop.signal);
  await vi.waitFor(() => expect([...seen].at(-1)).toBe("u2"), 10_000);
  expect(seen).not.toContain(undefined);
  expect(fake.requests("watch namespaces")).toEqual([]);
});
