import { parse } from "csv-parse/sync";
import { expect, test } from "vitest";
import { BUDGETS } from "@/lib/core/evidence/kinds/budgets";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { partial } from "@/lib/core/model/evidence";
import { changeInWords, changesReport, comparisonHeadline, toChangesCsv } from "@/lib/core/report/changes";
import { toMarkdown } from "@/lib/core/report/document/markdown";
import { withAddons } from "@/lib/testing/addons";
import { assessmentOf, beyondInventory, criteriaOf, FORBIDDEN, listed } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { compare, isImprovement } from "./compare";
import { sideOf } from "./side";

const side = (options) => sideOf(assessmentOf(options), criteriaOf());
const diff = (before, after, byNode = true) => compare(side(before), side(after), byNode);
const brief = ({ changes }, kinds = ["control-plane", "pool", "node", "addon"]) =>
  changes
    .filter(({ kind }) => kinds.includes(kind))
    .map(({ kind, name, change, field, from, to }) => [kind, name, change, field, from, to]);
const pool = (prefix, count, options) =>
  Array.from({ length: count }, (_, index) => rawNode(`${prefix}-${index}`, { pool: "general", ...options }));

test("a cluster does not differ from itself at another time, in another order or with a node down", () => {
  const later = [rawNode("b", { createdAt: "2026-06-01T00:00:00Z" }), rawNode("a", { ready: false })];
  expect(brief(diff({}, { nodes: later }))).toEqual([]);
  expect(diff({}, {})).toMatchObject({ changes: [], notes: [] });
});

test("a replaced pool is summed up, with its nodes beneath", () => {
  const comparison = diff(
    { server: "v1.34.9", nodes: pool("old", 64, { kubelet: "v1.34.9" }) },
    { server: "v1.35.8", nodes: pool("new", 64, { kubelet: "v1.35.8" }) },
  );
  const [server, sum, ...nodes] = comparison.changes.filter(({ kind }) => kind !== "finding");
  expect(server).toMatchObject({ kind: "control-plane", field: "version", from: "v1.34.9", to: "v1.35.8" });
  expect(`${sum.name}: ${changeInWords(sum, true)}`).toBe("general: 64 nodes from v1.34.9 to v1.35.8");
  expect(nodes.map(({ change, pool }) => `${pool} ${change}`)).toEqual([
    ...Array(64).fill("general removed"),
    ...Array(64).fill("general added"),
  ]);
});

test.each([
  ["replaced", pool("new", 4), "Changes to 4 nodes"],
  ["replaced and grown", pool("new", 6), "Changes to 1 pool and 6 nodes"],
  ["replaced and shrunk", pool("new", 3), "Changes to 1 pool and 4 nodes"],
  ["given up for another", pool("new", 4, { pool: "other" }), "Changes to 2 pools and 8 nodes"],
])("the headline counts a node and its successor once: a pool of 4 %s", (_, nodes, headline) => {
  expect(comparisonHeadline(diff({ nodes: pool("old", 4) }, { nodes }))).toBe(headline);
});

test("half-way through, only the nodes that moved are counted", () => {
  const before = pool("n", 10, { kubelet: "v1.33.5" });
  const after = [...pool("n", 3, { kernel: "6.8.0-90-generic" }), ...before.slice(3, 9)];
  const sums = diff({ nodes: before }, { nodes: after }).changes.filter(({ kind }) => kind === "pool");
  expect(sums.map((sum) => changeInWords(sum, true))).toEqual([
    "3 nodes from v1.33.5 to v1.34.3",
    "kernel of 3 nodes from 6.8.0-85-generic to 6.8.0-90-generic",
    "nodes from 10 to 9",
  ]);
});

test("kube-proxy and the control plane's pods are compared", () => {
  const at = (tag) => ({
    nodes: [rawNode("a")],
    pods: ["kube-proxy", "kube-apiserver", "kube-scheduler"].map((name) => rawComponentPod(name, "a", tag)),
  });
  expect(brief(diff(at("v1.34.1"), at("v1.34.3")), ["control-plane", "node"])).toEqual([
    ["control-plane", "kube-apiserver", "changed", "version", "v1.34.1", "v1.34.3"],
    ["control-plane", "kube-scheduler", "changed", "version", "v1.34.1", "v1.34.3"],
    ["node", "a", "changed", "kubeProxy", "v1.34.1", "v1.34.3"],
  ]);
});

test("what one side does not show is no change, and is said not to have been compared", () => {
  const whole = {
    ...withAddons(34, "quay.io/cilium/cilium:v1.17.4"),
    pods: [rawComponentPod("kube-proxy", "a", "v1.34.1")],
  };
  const nodes = ["a", "b"].map((name) => rawNode(name, { kubelet: "v1.34.15", kernel: "" }));
  const comparison = diff(whole, { server: null, nodes, pods: FORBIDDEN, evidence: beyondInventory(FORBIDDEN) });
  expect(comparison.changes).toEqual([]);
  expect(comparison.notes.join(" ")).toMatch(
    /control plane is not.*kube-proxy and kernel.*Add-ons are not.*Findings are not/,
  );
  expect(comparisonHeadline(comparison)).toBe("Nothing changed in what could be compared");
});

test("add-ons are added, removed and changed", () => {
  const before = withAddons(34, "quay.io/cilium/cilium:v1.17.4", "registry.k8s.io/ingress-nginx/controller:v1.12.1");
  const after = withAddons(34, "quay.io/cilium/cilium:v1.18.2", "quay.io/jetstack/cert-manager-controller:v1.19.1");
  expect(brief(diff(before, after))).toEqual([
    ["addon", "cert-manager", "added", null, null, "1.19.1"],
    ["addon", "cilium", "changed", "version", "1.17.4", "1.18.2"],
    ["addon", "ingress-nginx", "removed", null, "1.12.1", null],
  ]);
});

test("a new blocker changes the verdict, and is not taken for mended where its check could not run", () => {
  const pods = listed(PODS, [rawPod("db-0")]);
  const budgets = listed(BUDGETS, [rawBudget("db", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] })]);
  const blocked = { evidence: { pods, budgets } };
  expect(brief(diff({ evidence: { pods } }, blocked), ["finding"])).toEqual([
    ["finding", "verdict", "changed", "verdict", "ready", "blocked"],
    ["finding", expect.stringContaining("/db"), "added", null, null, "blocker"],
  ]);
  expect(brief(diff(blocked, { evidence: { pods, budgets: FORBIDDEN } }), ["finding"])).toEqual([]);
});

test("a check that sees only some pods shows a new blocker, but cannot show that one is fixed", () => {
  const pods = partial(listed(PODS, [rawPod("db-0")]).items, "Some pods.");
  const budgets = listed(BUDGETS, [rawBudget("db", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] })]);
  const [open, blocked] = [{ evidence: { pods } }, { evidence: { pods, budgets } }];
  const aboutBudget = (before, after) =>
    brief(diff(before, after), ["finding"]).filter(([, name]) => name !== "verdict");
  expect(aboutBudget(open, blocked)).toEqual([
    ["finding", expect.stringContaining("/db"), "added", null, null, "blocker"],
  ]);
  expect(aboutBudget(blocked, open)).toEqual([]);
});

test("two clusters compare by control plane and pool, and neither by node nor by size", () => {
  const staging = { nodes: [...pool("s", 2, {}), rawNode("x", { pool: "spot" })] };
  const production = { server: "v1.33.5", nodes: pool("p", 30, { kubelet: "v1.33.5" }) };
  expect(brief(diff(staging, production, false), ["control-plane", "pool", "node", "finding"])).toEqual([
    ["control-plane", "kube-apiserver", "changed", "version", "v1.34.3", "v1.33.5"],
    ["pool", "general", "changed", "kubelet", "v1.34.3", "v1.33.5"],
    ["pool", "spot", "removed", null, "v1.34.3", null],
  ]);
});

test("a cluster's text stays text in CSV and Markdown", () => {
  const comparison = diff({}, { nodes: [rawNode("a", { os: "=cmd|<b>*x*" }), rawNode("b")] });
  const rows = parse(toChangesCsv([comparison]), { columns: true });
  expect(rows.find(({ kind }) => kind === "node")).toMatchObject({ field: "os", to: "'=cmd|<b>*x*" });
  expect(toMarkdown([changesReport(comparison)])).toContain("to =cmd\\|\\<b\\>\\*x\\* |");
});

test.each([
  ["finding", "drain-blocked:shop/web", "removed", "blocker", null, true],
  ["finding", "drain-blocked:shop/web", "changed", "blocker", "confirm", true],
  ["finding", "verdict", "changed", "blocked", "ready", true],
  ["finding", "drain-blocked:shop/web", "changed", "warning", "confirm", false],
  ["finding", "drain-caution:emptyDir", "added", null, "info", false],
  ["finding", "verdict", "changed", "ready", "unknown", false],
  ["addon", "cilium", "removed", "1.16.0", null, false],
])("%s %s, %s from %s to %s, is an improvement: %s", (kind, name, change, from, to, expected) => {
  expect(isImprovement({ kind, name, change, from, to })).toBe(expected);
});
