import { describe, expect, test } from "vitest";
import { nodesParameters, readQuery } from "@/lib/server/routes/parameters";
import { assessmentOf, FORBIDDEN, nodesAt } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { headlineOf } from "./headline";
import { inventoryOf } from "./inventory";
import { sortRows } from "./query";
import { inventorySchema } from "./schema";

const VIEWS = [
  assessmentOf({
    name: "west",
    nodes: [rawNode("d", { kubelet: "v1.9.0", role: "edge", labels: { "node-role.kubernetes.io/gpu": "" } })],
  }),
  assessmentOf({
    name: "east",
    nodes: [
      rawNode("c", { kubelet: "v1.34.10", pool: "web", labels: { team: "shop" } }),
      rawNode("a", { kubelet: "v1.34.9", pool: "web", kernel: "6.6.113+" }),
      rawNode("b", { kubelet: "v1.33.0", pool: "db", role: "gpu" }),
    ],
  }),
];

function ask(search) {
  const { query, ...page } = readQuery(nodesParameters, new URLSearchParams(search));
  return inventorySchema.parse(inventoryOf(VIEWS, query, page));
}

test.each([
  ["", "abcd"],
  ["pool=web", "ac"],
  ["pool=web&pool=db&kubeletMinor=1.33", "b"],
  ["pool=", "d"],
  ["role=gpu", "bd"],
  ["skew=too-old", "d"],
  ["rule=kubelet-skew", "d"],
  ["label:team=shop", "c"],
  ["label:constructor=", "abcd"],
  ["selector=!team", "abd"],
  ["q=WEB+113%2B", "a"],
  ["q=.%2B", ""],
  ["q=EAST", "abc"],
  ["q=too-old", "d"],
  ["q=kubelet-skew", "d"],
  ["q=east+db", "b"],
  ["sort=kubelet", "dbac"],
  ["sort=-kubelet", "cabd"],
  ["sort=-pool", "acbd"],
  ["sort=role", "dbac"],
  ["sort=-name&offset=1&limit=2", "cb"],
])("?%s gives %s", (search, names) => {
  expect(
    ask(search)
      .nodes.map(({ name }) => name)
      .join(""),
  ).toBe(names);
});

test("advisories sort by the worst rating and then by number, not by id", () => {
  const [row] = assessmentOf({ nodes: [rawNode("a", { runtime: "containerd://1.7.20" })] }).rows;
  const [advisory] = row.advisories;
  const rowWith = (...ratings) => ({
    ...row,
    advisories: ratings.map((rating, index) => ({ ...advisory, id: `CVE-${index}`, rating, verified: true })),
  });
  const worstFirst = [rowWith("critical"), rowWith("high", "low"), rowWith("high"), rowWith("low", "low"), rowWith()];
  const sorted = sortRows(worstFirst.toReversed(), { key: "advisory", descending: true });
  expect(sorted.map((each) => worstFirst.indexOf(each))).toEqual([0, 1, 2, 3, 4]);
});

test("groups count every match, not the page", () => {
  expect(ask("groupBy=pool&limit=1")).toMatchObject({
    total: 4,
    matched: 4,
    groups: [
      { key: "db", count: 1 },
      { key: "web", count: 2 },
      { key: null, count: 1 },
    ],
  });
  expect(ask("").groups).toEqual([]);
});

test.each([
  "limit=5001",
  "limit=",
  "offset=-1",
  "groupBy=colour",
  "sort=-",
  "selector=a%3D%3D%3D",
  "skew=old",
  "kubeletMinor=33",
  "poool=web",
  "q=a&q=b",
])("?%s is refused by name", (search) => {
  expect(() => ask(search)).toThrow(search.split("=")[0]);
});

describe("the headline", () => {
  test.each([
    [{}, "All 2 nodes are within the skew policy", "good"],
    [{ pods: FORBIDDEN }, "All 2 kubelets are within the skew policy", "good"],
    [{ nodes: nodesAt(30, 34) }, "1 of 2 nodes is outside the skew policy", "bad"],
    [
      { nodes: nodesAt(30, 34), criteria: { skip: ["kubelet-skew"] } },
      "1 of 2 nodes is outside the skew policy",
      "bad",
    ],
    [
      { nodes: [...nodesAt(34), rawNode("x", { kubelet: "" })] },
      "1 of 2 nodes is within the skew policy; 1 unknown",
      "unknown",
    ],
    [
      { nodes: [rawNode("a", { kubelet: "v1.35.9", os: "Ubuntu 20.04.6 LTS" })], server: "v1.35.9" },
      "The one node is within the skew policy, but 1 runs something past its end of support",
      "warning",
    ],
    [
      { nodes: [rawNode("a", { ready: false })] },
      "The one node is within the skew policy, but 1 needs attention",
      "warning",
    ],
    [{ server: null }, "The skew of 2 nodes is unknown", "unknown"],
    [{ nodes: [] }, "There are no nodes", "unknown"],
  ])("claims only what was judged (%#)", (options, text, tone) => {
    const { rows } = assessmentOf({ ...options, criteria: { today: "2026-01-15", ...options.criteria } });
    expect(headlineOf(rows)).toMatchObject({ text, tone });
  });
});
