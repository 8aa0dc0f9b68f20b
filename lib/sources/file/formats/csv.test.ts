import { parse } from "csv-parse/sync";
import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { assess } from "@/lib/core/assess/assessment";
import { toCsv } from "@/lib/core/report/csv";
import { captureFor, criteriaOf, FORBIDDEN } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { NOW, read, readAll, refusalOf } from "../testing/read";
import { CSV, WIDE } from "../testing/samples";

function exported(clusters) {
  const views = clusters.map((reading) => assess({ name: reading.name, kind: "live" }, reading, criteriaOf()));
  return toCsv(views, { search: "", selector: [], filters: new Map(), sort: null });
}

function cluster(name, options, state = "ready") {
  const observedAt = "2026-12-20T08:00:00.000Z";
  return { name, state, capture: captureFor(options), observedAt, error: null };
}

const aksPool = { "kubernetes.azure.com/agentpool": "web", "topology.kubernetes.io/zone": "westeurope-1" };
const FLEET = exported([
  cluster('=aks, "prod"', {
    server: "v1.33.5",
    nodes: [
      rawNode("a", { kubelet: "v1.30.4", labels: aksPool, cordoned: true }),
      rawNode("b", { kubelet: "v1.33.5", labels: aksPool, ready: false, os: "Two\nlines" }),
      rawNode("burst", { kubelet: "v1.19.10", labels: { type: "virtual-kubelet" } }),
    ],
    pods: [rawComponentPod("kube-proxy", "a", "v1.29.1"), rawComponentPod("kube-proxy", "b", "sha256:abc")],
  }),
  cluster(
    "edge",
    { nodes: [rawNode("a", { kubelet: "v1.34.3+k3s1", role: "etcd", labels: { "kubernetes.io/role": "master" } })] },
    "stale",
  ),
  cluster("locked", {
    server: null,
    pods: FORBIDDEN,
    nodes: [rawNode("a", { kubeProxyField: "v1.34.3" }), rawNode("b")],
  }),
]);

const resaved = (change, options) => stringify(change(parse(FLEET)), options);

describe("an export", () => {
  test.each([
    ["as it is", FLEET],
    ["with semicolons", `sep=;\n${resaved((rows) => rows, { delimiter: ";" })}`],
    ["with tabs", resaved((rows) => rows, { delimiter: "\t" })],
    ["with every cell quoted", resaved((rows) => rows, { quoted: true, quoted_empty: true })],
    ["with its columns reversed", resaved((rows) => rows.map((row) => row.toReversed()))],
    [
      "with a title and empty rows",
      resaved((rows) => [["Our fleet", ""], [], ...rows.flatMap((row) => [row, ["", ""]])]),
    ],
    ["with more columns", resaved((rows) => rows.map((row, index) => ["", ...row, index ? "fine" : "My notes", ""]))],
    ["with a spreadsheet's TRUE", FLEET.replace(/true|false/g, (word) => word.toUpperCase())],
    ["twice over", FLEET + FLEET],
  ])("%s exports the same again", async (_, text) => {
    const clusters = await readAll(text);
    expect(exported(clusters)).toBe(FLEET);
    expect(clusters.flatMap(({ capture }) => capture.notices)).toEqual([]);
  });

  test("proves kube-proxy only where its pods were read, and no workloads", async () => {
    const clusters = await readAll(FLEET);
    const judged = clusters.map((reading) => assess({ name: "csv", kind: "file" }, reading, criteriaOf()).rows);
    expect(
      judged.map((rows) => rows.some(({ kubeProxy }) => ["unknown", "node-info"].includes(kubeProxy.source))),
    ).toEqual([false, false, true]);
    expect(clusters.map(({ capture }) => capture.evidence.pods.state === "complete")).toEqual([false, false, false]);
  });

  test("stays stale", async () => {
    expect((await readAll(FLEET))[1]).toMatchObject({ state: "stale", error: { code: "stale" } });
  });

  test("stands beside the nodes of other files", async () => {
    expect((await readAll([FLEET, WIDE])).map(({ name }) => name)).toEqual(['=aks, "prod"', "edge", "locked", null]);
  });

  test("takes kubectl version only when it holds one cluster", async () => {
    const version = "Server Version: v1.33.5\n";
    expect((await read(["cluster,name,kubelet_version\nprod,a,v1.33.5\n", version])).server.state === "complete").toBe(
      true,
    );
    expect((await refusalOf([FLEET, version])).code).toBe("ambiguous-cluster");
  });
});

test.each([
  ["", NOW.toISOString(), 0],
  ["2026-12-20 08:00:00", "2026-12-20T08:00:00.000Z", 0],
  ["01/02/2026 08:00", null, 1],
])("an observed_at of %j is %s", async (cell, expected, notices) => {
  const [observation] = await readAll(`name,kubelet_version,observed_at\na,v1.33.5,${cell}\n`);
  expect([observation.observedAt, observation.capture.notices.length]).toEqual([expected, notices]);
});

test.each([
  [`${CSV}web-2,v1.33.5`, "line 5: this row has 2 of the header's 6 cells"],
  [CSV.replace("12 (bookworm)", "12, bookworm"), "line 3: this row has 7 cells"],
  [CSV.replace("Debian", '"Debian'), "line 3: a quote opens in this row, and never closes"],
  [CSV.replace("web-1", ""), "line 3: the cell in the column name is empty"],
  [CSV.replace("v1.31.12", "1.3"), "line 3: the cell in the column kubelet_version is a number"],
  [CSV.replace("false", "maybe"), "line 2: the cell in the column virtual is not one of true, false"],
  ["name,kubelet_version\n", "line 1: no rows follow this header"],
  [CSV.replace("os_image", "name"), "line 1: two columns have the same name"],
])("refuses a damaged CSV, case %#", async (text, message) => {
  expect((await refusalOf(text)).message).toContain(message);
});

test.each([
  ["cluster,pool,kubelet_version\nprod,web,v1.35.2\n", "name"],
  ["Name;Kubelet;OS image\na;v1.35.2;Linux\n", "kubelet_version"],
])("names the required column that %j lacks", async (text, column) => {
  expect((await refusalOf(text)).message).toBe(`a.txt, line 1: the CSV has no column called ${column}.`);
});

test("the clusters of a CSV share their record of what is missing, so that thousands fit in memory", async () => {
  const [a, b] = await readAll("cluster,name,kubelet_version\na,n,v1.33.5\nb,n,v1.33.5\n");
  expect(a.capture.evidence.pods).toMatchObject({ state: "missing", remedy: "collect" });
  expect(a.capture.evidence.pods).toBe(b.capture.evidence.pods);
});
