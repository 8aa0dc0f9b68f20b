import { readFileSync } from "node:fs";
import { dump } from "js-yaml";
import { expect, test } from "vitest";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
import { snapshotLines } from "@/lib/core/evidence/snapshot";
import { sampleFleet } from "@/lib/sources/sample";
import { judge } from "../testing/judge";
import { readAll, refusalOf } from "../testing/read";

const samples = await Promise.all(
  sampleFleet(37, { play: false }).map(async (source) => ({
    name: source.name,
    ...(await source.read(() => null)),
    capture: await source.readKinds(KIND_NAMES, () => null),
  })),
);
const fileOf = (clusters) => [...snapshotLines(clusters)].join("\n");
const file = fileOf(samples.slice(2));
const edited = (edit) => {
  const document = JSON.parse(file);
  edit(document);
  return JSON.stringify(document);
};
const TABLE = "NAME STATUS ROLES AGE VERSION\na Ready <none> 1d v1.33.1\nb Ready <none> 1d v1.33.1\n";
const withoutServers = (clusters) => clusters.map(({ servers, ...rest }) => rest);

test("gives back each cluster exactly as it was captured", async () => {
  expect(withoutServers(await readAll(fileOf(samples)))).toEqual(samples);
});

test.each([
  ["on one line", JSON.stringify(JSON.parse(file))],
  ["with its records before its header", JSON.stringify({ items: null, ...JSON.parse(file) }, null, 2)],
  ["as PowerShell saves it", Buffer.from(`\ufeff${file.replaceAll("\n", "\r\n")}`, "utf16le")],
  ["after a note that went to standard error", `note: a: The pods cannot be listed.\n${file}`],
])("reads the same %s", async (_how, content) => {
  expect(withoutServers(await readAll(content))).toEqual(samples.slice(2));
});

test("keeps what a file's evidence lacked, and its doubts", async () => {
  const [cluster] = await readAll(`${TABLE}Error from server: timeout\n`);
  const [again] = await readAll(fileOf([{ ...cluster, name: "pasted" }]));
  expect(again.capture).toEqual(cluster.capture);
  expect(again.capture.evidence).toMatchObject({ pods: { state: "missing" }, nodes: { doubts: [{}] } });
});

test("a given control plane outranks the snapshot's, with a notice", async () => {
  const [{ capture }] = await readAll(file, { controlPlane: "1.30" });
  expect(capture.evidence.server.items).toEqual([{ gitVersion: "v1.30" }]);
  expect(capture.notices[0]).toContain("taken to be v1.30");
});

test.each([
  ["a lost record", edited(({ items }) => items.splice(1, 1)), /holds \d+ of its \d+ records of the nodes/],
  ["a record of no cluster", edited(({ items }) => items.push({ ...items[0], cluster: 9 })), /its header lacks/],
  ["a mistyped field", edited(({ items }) => Object.assign(items[1].record, { taints: 1 })), /taints is missing or/],
  ["no header", JSON.stringify(JSON.parse(file).items), /records without its header/],
  ["a cut", file.slice(0, file.lastIndexOf("\n", 9000)), /cut off/],
  ["a later format", edited((all) => Object.assign(all, { version: 2, clusters: {} })), /from a later Skewboard/],
  ["other files beside it", [file, TABLE], /cannot be mixed/],
  ["a second snapshot of its cluster", [file, file], /second snapshot of sample-kubeadm-fra/],
  ["YAML in place of JSON", dump(JSON.parse(file), { noRefs: true }), /snapshot.*as JSON/],
])("refuses a snapshot with %s", async (_flaw, content, message) => {
  expect((await refusalOf(content)).message).toMatch(message);
});

test("a stored snapshot of version 1 opens whole, and keeps its findings", async () => {
  const stored = readFileSync(new URL("fixtures/snapshot-1.json", import.meta.url), "utf8");
  const { clusters, items } = JSON.parse(stored);
  const [{ capture }] = await readAll(stored);
  for (const kind of Object.keys(clusters[0].evidence)) {
    const records = items.filter(({ evidence }) => evidence === kind).map(({ record }) => record);
    expect(capture.evidence[kind], kind).toMatchObject({ state: "complete", items: records });
  }
  const { verdict, findings, notChecked } = await judge(stored);
  // Nothing in it blocks, but it lacks evidence that later releases read, such as discovery.
  expect(verdict).toBe("unknown");
  expect(findings.filter(({ severity }) => severity === "blocker" || severity === "confirm")).toEqual([]);
  expect(notChecked.find(({ rule }) => rule === "removed-api").reason).toContain("APIs that are served");
  expect(findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(["kubelet-skew", "webhook-unavailable"]));
});
