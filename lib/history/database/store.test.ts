import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { DAY_MS, HOUR_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { timelineOf } from "@/lib/core/history/timeline";
import { captureFor, FORBIDDEN } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { Database } from "./database";
import { IN_MEMORY, openForWriting } from "./open";
import { MIGRATIONS } from "./schema";
import { HistoryStore } from "./store";

const root = mkdtempSync(path.join(os.tmpdir(), "skewboard-history-"));
afterAll(() => rmSync(root, { recursive: true }));
const freshFile = () => path.join(mkdtempSync(path.join(root, "case-")), "data", "history.sqlite");

const START = Date.parse("2026-06-01T00:00:00Z");
const withNodes = (...nodes) => captureFor({ nodes });
const sorted = (items) =>
  items.toSorted((a, b) => `${a.name ?? a.nodeName}${a.image}`.localeCompare(`${b.name ?? b.nodeName}${b.image}`));
const inventoryIn = ({ evidence: { server, nodes, componentPods } }) => ({
  server,
  nodes: sorted(nodes.items),
  pods: { ...componentPods, items: sorted(componentPods.items) },
});

const VALUES = ["a", "b", "", "0", "\u0000'", "2026-03-01T10:00:00Z", "2026-02-30T10:00:00Z", "2026-13-01T10:00:00Z"];
const anyNode = fc.record({
  name: fc.constantFrom("a", "b", "c", 'd"\\é'),
  kubelet: fc.constantFrom("v1.33.1", "v1.34.3", ""),
  createdAt: fc.constantFrom("2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z"),
  cordoned: fc.boolean(),
  ready: fc.boolean(),
  labels: fc.dictionary(fc.constantFrom("x", "y", "0", "constructor"), fc.constantFrom(...VALUES)),
  proxy: fc.constantFrom(null, "v1.33.1", "v1.34.3"),
});
const anyCapture = fc
  .record({
    nodes: fc.uniqueArray(anyNode, { selector: ({ name }) => name }),
    server: fc.constantFrom("v1.33.1", "v1.34.3", null),
    mayListPods: fc.boolean(),
  })
  .map(({ nodes, server, mayListPods }) =>
    captureFor({
      server,
      nodes: nodes.map(({ name, ...options }) => rawNode(name, options)),
      pods: mayListPods
        ? [
            rawComponentPod("kube-apiserver", "cp", server ?? "v1.30.0"),
            ...nodes.flatMap(({ name, proxy }) => (proxy ? rawComponentPod("kube-proxy", name, proxy) : [])),
          ]
        : FORBIDDEN,
    }),
  );

test("gives back every capture as it was, across restarts, and after older ones are removed", async () => {
  const steps = fc.array(fc.record({ capture: anyCapture, restarts: fc.boolean() }), { minLength: 1, maxLength: 8 });
  const property = fc.asyncProperty(steps, fc.nat(7), async (days, cutOff) => {
    const store = await HistoryStore.forWriting(IN_MEMORY);
    let recording = null;
    for (const [day, { capture, restarts }] of days.entries()) {
      const at = START + day * DAY_MS;
      if (recording && !restarts) recording.record(capture, at);
      else recording = store.begin("prod", capture, at);
      recording.extend(at + HOUR_MS);
    }
    const expectWhole = (first) => {
      for (const [day, { capture }] of [...days.entries()].slice(first)) {
        expect(inventoryIn(store.captureAt("prod", START + day * DAY_MS + MINUTE_MS))).toEqual(inventoryIn(capture));
        expect(store.countsAt("prod", START + day * DAY_MS + MINUTE_MS)).not.toBeNull();
      }
    };
    expectWhole(0);
    store.prune(START + (cutOff + 1) * DAY_MS + 1, 1);
    expectWhole(cutOff);
    expect(store.watchesOf("prod").filter(({ since }) => since <= START + (cutOff - 1) * DAY_MS)).toEqual([]);
  });
  await fc.assert(property, { seed: 17, numRuns: 60 });
});

async function rowsIn(file) {
  const database = await Database.open(file);
  const tables = ["clusters", "watches", "nodes", "states", "templates", "facts", "tallies"];
  return Object.fromEntries(tables.map((table) => [table, database.value(`SELECT count(*) FROM ${table}`)]));
}

test("a capture that says nothing new adds no row, even after a restart, and old rows go", async () => {
  const file = freshFile();
  const store = await HistoryStore.forWriting(file);
  const recording = store.begin("prod", captureFor(), START);
  const before = await rowsIn(file);
  recording.record(captureFor({ nodes: [rawNode("b"), rawNode("a")] }), START + HOUR_MS);
  expect(await rowsIn(file)).toEqual(before);
  store.begin("prod", captureFor(), START + DAY_MS).end(START + DAY_MS);
  expect(await rowsIn(file)).toEqual({ ...before, watches: 2, tallies: 2 });
  store.prune(START + 402 * DAY_MS, 400);
  expect(Object.values(await rowsIn(file))).toEqual([0, 0, 0, 0, 0, 0, 0]);
});

test("a name under which no node carries over is marked, and a cluster's own replacements are not", async () => {
  const store = await HistoryStore.forWriting(IN_MEMORY);
  const madeAt = (name, time) => rawNode(name, { createdAt: new Date(time).toISOString() });
  store.begin("prod", withNodes(rawNode("a"), rawNode("b")), START);
  const recording = store.begin("prod", withNodes(rawNode("b")), START + DAY_MS);
  recording.record(withNodes(madeAt("c", START + 2 * DAY_MS)), START + 2 * DAY_MS);
  recording.record(withNodes(rawNode("elsewhere")), START + 3 * DAY_MS);
  store.begin("prod", withNodes(madeAt("elsewhere", START + 4 * DAY_MS)), START + 5 * DAY_MS);
  expect(store.watchesOf("prod").map(({ since, afresh }) => [(since - START) / DAY_MS, afresh])).toEqual([
    [0, false],
    [1, false],
    [3, true],
    [5, true],
  ]);
});

test("a later writer takes over, and the earlier one writes no more", async () => {
  const file = freshFile();
  const [first, second] = [await HistoryStore.forWriting(file), await HistoryStore.forWriting(file)];
  const earlier = first.begin("prod", withNodes(rawNode("a")), START);
  second.begin("prod", withNodes(rawNode("a"), rawNode("b")), START + 1000);
  expect(earlier.record(withNodes(rawNode("a"), rawNode("b")), START + 2000)).toBe(false);
  expect(first.captureAt("prod", START + 3000).evidence.nodes.items).toHaveLength(2);
});

test("a node's timeline tells what happened in a gap as unseen", async () => {
  const store = await HistoryStore.forWriting(IN_MEMORY);
  const recording = store.begin("prod", withNodes(rawNode("a", { kubelet: "v1.33.1" }), rawNode("b")), START);
  recording.record(withNodes(rawNode("a", { kubelet: "v1.33.1", cordoned: true }), rawNode("b")), START + 10);
  store
    .begin("prod", withNodes(rawNode("a", { cordoned: true }), rawNode("b")), START + 50)
    .record(withNodes(rawNode("b")), START + 60);
  const entries = timelineOf(store.livesOf("prod", "a"), store.watchesOf("prod"));
  expect(entries.map(({ at, event, unseenSince, fields }) => [at - START, event, unseenSince, fields[0]?.to])).toEqual([
    [60, "left", null, undefined],
    [50, "changed", START + 10, "v1.34.3"],
    [10, "changed", null, "Ready,SchedulingDisabled"],
    [0, "first-seen", null, "v1.33.1"],
  ]);
});

test("the file, its logs and its folder are for the user alone", async () => {
  const file = freshFile();
  (await HistoryStore.forWriting(file)).begin("prod", captureFor(), START);
  const modes = [file, `${file}-wal`, `${file}-shm`, path.dirname(file)].map((each) => statSync(each).mode & 0o777);
  expect(modes).toEqual([0o600, 0o600, 0o600, 0o700]);
});

async function recorded(change) {
  const file = freshFile();
  const store = await HistoryStore.forWriting(file);
  store.begin("prod", captureFor(), START);
  store.close();
  // A copy, which no connection of this process has open.
  const copy = `${file}.copy`;
  copyFileSync(file, copy);
  writeFileSync(copy, change(readFileSync(copy)));
  return copy;
}
const withHeaderField = (offset, value) => (bytes) => {
  bytes.writeUInt32BE(value, offset);
  return bytes;
};

test.each([
  ["is damaged", () => Buffer.from("not a database, but long enough to have a header".repeat(9))],
  ["is damaged", (bytes) => bytes.subarray(0, 20_000)],
  ["is damaged", (bytes) => bytes.fill(0xff, 16_384, 20_480)],
  ["was written by a later Skewboard", withHeaderField(60, MIGRATIONS.length + 1)],
  ["is a database of some other program", withHeaderField(68, 7)],
])("a file that %s is refused and left as it is", async (cause, change) => {
  const file = await recorded(change);
  const before = readFileSync(file);
  await expect(HistoryStore.forWriting(file)).rejects.toThrow(`The history file ${file} ${cause}.`);
  expect(readFileSync(file).equals(before)).toBe(true);
});

test("a folder that cannot be made is named", async () => {
  const file = await recorded((bytes) => bytes);
  await expect(HistoryStore.forWriting(path.join(file, "history.sqlite"))).rejects.toThrow(/cannot be written to/);
});

test("a migration runs once, and one that fails changes nothing", async () => {
  const file = await recorded((bytes) => bytes);
  const next = [...MIGRATIONS, "ALTER TABLE clusters ADD COLUMN note TEXT"];
  await expect(openForWriting(file, [...next, "NOT SQL"])).rejects.toThrow(/cannot be used/);
  await openForWriting(file, next);
  const database = await openForWriting(file, next);
  expect(database.rows("SELECT name, note FROM clusters")).toEqual([{ name: "prod", note: null }]);
});
