import { expect, test } from "vitest";
import { recordsOf } from "@/lib/core/evidence/kind";
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { complete } from "@/lib/core/model/evidence";
import { fixedNode, replicas, verificationFor } from "@/lib/testing/rollouts";

const web = (name, options = {}) => fixedNode(name, "web", options);
const db = fixedNode("db-1", "db", { kubelet: "v1.33.5" });
const before = { nodes: [web("a"), web("b"), db] };
const LATER = { createdAt: "2026-12-25T11:00:00Z" };
const PATCHED = { kernel: "6.8.0-117-generic" };
const roll = (nodes, options = {}) => verificationFor({ before, nodes, target: null, roll: ["web"], ...options });

test.each([
  ["is untouched", web("b"), "not-done"],
  ["has a new kernel", web("b", PATCHED), "done"],
  ["has a kernel of another stream", web("b", { kernel: "6.14.0-1-generic" }), "done"],
  ["has a new OS", web("b", { os: "Ubuntu 24.04.4 LTS" }), "done"],
  ["was replaced", web("c", LATER), "done"],
  ["was replaced under its old name", web("b", LATER), "done"],
  ["has only a new kubelet", web("b", { kubelet: "v1.34.12" }), "not-done"],
  ["fell back to an older kernel", web("b", { kernel: "6.8.0-9-generic" }), "not-done"],
  ["is patched and still cordoned", web("b", { ...PATCHED, cordoned: true }), "not-done"],
  ["shows no kernel", web("b", { kernel: "" }), "unknown"],
  ["is older than the baseline that lacks it", web("c", { createdAt: "2025-01-01T00:00:00Z" }), "unknown"],
])("a roll whose last node %s", (_, last, verdict) => {
  expect(roll([web("a", PATCHED), last, db]).verdict).toBe(verdict);
});

test("only the rolled pools are counted, and the ticket has their images", () => {
  const halfWay = roll([web("a", PATCHED), web("b"), db]);
  expect(halfWay).toMatchObject({
    summary: "Not finished: 1 of 2 nodes is rolled and in service.",
    pools: [{ pool: "web", goal: "new image", done: 1, waiting: 1 }],
  });
  const { summary, comparison } = roll([web("a", PATCHED), web("b", PATCHED), db]);
  expect(summary).toBe("Finished: web is rolled, and the cluster is healthy.");
  expect(comparison.filter(({ kind }) => kind === "image")).toMatchObject([
    {
      before: "2 nodes on Ubuntu 24.04.3 LTS with kernel 6.8.0-85-generic",
      after: "2 nodes on Ubuntu 24.04.3 LTS with kernel 6.8.0-117-generic",
    },
  ]);
});

test("a roll is not done while it lacks a node, has lost a workload or is short of a target", () => {
  const rolled = [web("c", LATER), web("d", LATER), db];
  expect(roll([db]).summary).toBe("Not finished: 0 of 2 nodes are rolled and in service; a pool has shrunk.");
  expect(roll(rolled, { before: { ...before, workloads: replicas("StatefulSet/pg", 1) } }).verdict).toBe("not-done");
  expect(roll(rolled, { target: "1.34" }).verdict).toBe("not-done");
  expect(roll([web("a", PATCHED), web("b"), fixedNode("db-1", "db")], { target: "1.34" }).summary).toBe(
    "Not finished: 2 of 3 nodes are in service at 1.34, and rolled where that is asked.",
  );
  expect(roll(rolled, { roll: ["all"] })).toMatchObject({ verdict: "not-done", roll: ["db", "web"] });
});

test("a baseline that may lack nodes does not prove that a node is new", () => {
  const nodes = complete(recordsOf(NODES, [web("a")]), [{ sign: "skipped row", message: "A row was skipped." }]);
  const { checks } = roll([web("a", PATCHED), web("b")], { before: { evidence: { nodes } } });
  expect(checks.find(({ id }) => id === "roll").state).toBe("unknown");
});

test("the kubelet that a new image brings is not asked of other pools", () => {
  const other = fixedNode("db-1", "db");
  const nodes = [web("c", { ...LATER, kubelet: "v1.34.12" }), other];
  expect(roll(nodes, { target: "current", before: { nodes: [web("a"), other] } }).verdict).toBe("done");
});

test("a pool that only other clusters have is named, but not one that the roll has replaced", () => {
  expect(roll(before.nodes, { roll: ["gpu"] }).summary).toMatch(/healthy\. This cluster has no pool called gpu\.$/);
  expect(roll([web("a"), web("b", { ready: false }), db], { roll: ["gpu"] }).summary).toMatch(
    /^Not finished: there is no node to roll, but/,
  );
  expect(roll([fixedNode("c", "new", LATER), fixedNode("d", "new", LATER), db]).summary).not.toContain("no pool");
});
