import { describe, expect, test } from "vitest";
import { toMarkdown } from "@/lib/core/report/document/markdown";
import { fleetReport, toFleetCsv } from "@/lib/core/report/fleet-exports";
import { rowsInView, toFleetJson } from "@/lib/core/report/fleet-view";
import { fleetHeadline, sizeSentence, supportWords, surchargeSentence } from "@/lib/core/report/fleet-wording";
import { assessmentOf, criteriaOf, nodesAt } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { fleetPlanOf } from "./fleet-plan";
import { fleetRowSchema } from "./fleet-schema";
import { nextVerdictOf } from "./next-verdict";

const eks = (name, minor) => {
  const server = `v1.${minor}.1-eks-1`;
  const labels = { "eks.amazonaws.com/nodegroup": "web" };
  return { name, server, nodes: ["a", "b"].map((node) => rawNode(node, { kubelet: server, labels })) };
};

function planOf(clusters, settings = [], more = {}) {
  const criteria = criteriaOf({ clusters: settings, ...more });
  const assessments = clusters.map((options) => assessmentOf({ ...options, criteria }));
  const judged = assessments.map((assessment) => ({ assessment, verdict: nextVerdictOf(assessment, criteria) }));
  return fleetPlanOf(judged, criteria).map((row) => fleetRowSchema.parse(row));
}

test("a cluster past standard support has its dates, the way back and the surcharge", () => {
  expect(planOf([eks("shop", 33)])).toMatchObject([
    {
      current: "1.33",
      support: "ended",
      standardEnds: "2026-07-29",
      extendedEnds: "2027-07-29",
      // 1.34 has ended, and 1.35 has 92 days left.
      hopsToSupport: 2,
      drainsToSupport: 2,
      supportedMinor: "1.35",
      target: "1.34",
      verdict: "ready",
      extendedCostPerMonthUsd: 365,
    },
  ]);
});

test("the most urgent goes first, and the headline counts each kind of trouble", () => {
  const rows = planOf([
    eks("fine", 37),
    { ...eks("silent", 36), state: "stale" },
    { name: "soon", server: "v1.35.1", nodes: nodesAt(35) },
    { name: "skewed", server: "v1.36.1", nodes: nodesAt(32, 36) },
    eks("late", 34),
    eks("later", 32),
  ]);
  expect(rows.map(({ label }) => label)).toEqual(["later", "late", "skewed", "soon", "silent", "fine"]);
  expect(fleetHeadline(rows)).toEqual({
    tone: "bad",
    text: "Of 6 clusters: 2 out of support, 1 outside the skew policy, 1 ending within 90 days, 1 unreadable, 1 blocked from the next minor and 1 not known to be ready",
  });
  expect(surchargeSentence(rows)).toMatch(/^If 2 clusters are on extended support, that adds \$730 a month/);
  expect(fleetHeadline(planOf([eks("fine", 35)])).tone).toBe("good");
});

test("a cluster on extended support is judged by that date, and still has its surcharge", () => {
  const settings = [{ context: "shop", alias: "shop-prod", tags: { env: "prod" }, extendedSupport: true }];
  expect(planOf([eks("shop", 33)], settings)).toMatchObject([
    { label: "shop-prod", support: "supported", supportEnds: "2027-07-29", extendedCostPerMonthUsd: 365 },
  ]);
  const warnsOfEnd = (minor) =>
    assessmentOf({ ...eks("shop", minor), criteria: { clusters: settings } }).findings.some(
      ({ rule }) => rule === "kubernetes-eol",
    );
  expect([warnsOfEnd(33), warnsOfEnd(29)]).toEqual([false, true]);
});

test("a name or a tag stays text in the exports", () => {
  const name = "=cmd|<b>x</b>";
  const rows = planOf([eks(name, 35)], [{ context: name, tags: { owner: "a,b" } }]);
  expect(toFleetCsv(rows)).toContain(`\r\n'${name},,"owner=a,b",eks,`);
  expect(toMarkdown([fleetReport(rows, "2026-12-25")])).toContain("| =cmd\\|\\<b\\>x\\</b\\> ");
});

test("a surcharge shows before it begins", () => {
  const rows = planOf([eks("soon", 35), eks("later", 36)], [], { today: "2027-01-15" });
  expect(rows).toMatchObject(Array(2).fill({ extendedCostPerMonthUsd: null, comingCostPerMonthUsd: 365 }));
  expect(surchargeSentence(rows)).toMatch(/^Within 90 days, extended support for 1 cluster would add \$365 a month/);
});

test("a cluster whose extended support is ending is not also called ended", () => {
  const [row] = planOf([eks("shop", 33)], [{ context: "shop", tags: {}, extendedSupport: true }], {
    today: "2027-06-01",
  });
  expect([row.support, ...supportWords(row)]).toEqual(["ending", "extended ends 2027-07-29", "standard to 2026-07-29"]);
});

test("the headline says when it leaves out contexts that are not connected", () => {
  const [row] = planOf([eks("shop", 33)]);
  const idle = { ...row, state: "idle", nodes: 0 };
  expect(fleetHeadline([row, idle, idle]).text).toMatch(/^Of 1 connected cluster: 1 out of support/);
  expect(sizeSentence([row, idle, idle])).toBe("2 nodes in all. 2 contexts are not connected.");
  expect([[idle], []].map((rows) => fleetHeadline(rows).tone)).toEqual(["neutral", "neutral"]);
});

describe("a view of the fleet", () => {
  const cordoned = { name: "lab", nodes: [rawNode("a", { cordoned: true, labels: { team: "data" } }), rawNode("b")] };
  const rows = planOf(
    [eks("ctx-shop", 33), eks("pay", 32), eks("pay-test", 36), cordoned],
    [
      { context: "ctx-shop", alias: "store", tags: { team: "shop", env: "prod" } },
      { context: "pay", tags: { owner: "payments", env: "prod" } },
      { context: "pay-test", tags: { owner: "payments", env: "test" } },
    ],
    { ownerLabels: ["team"] },
  );

  test.each([
    [{ owner: "payments" }, ["pay", "pay-test"]],
    [{ owner: "shop" }, ["store"]],
    [{ owner: "data" }, ["lab"]],
    [{ tag: ["env=prod", "owner=payments"] }, ["pay"]],
    [{ tag: ["env=prod", "env=test"] }, ["pay", "store", "pay-test"]],
    [{ search: "CTX-shop" }, ["store"]],
    [{ owner: "payments", only: ["ended"] }, ["pay"]],
  ])("%j has %j", (view, labels) => {
    expect(rowsInView(rows, view).map(({ label }) => label)).toEqual(labels);
  });

  test("its report names its filter, and has only its own tags and totals", () => {
    const view = { owner: "payments", groupBy: "env" };
    const report = toMarkdown([fleetReport(rowsInView(rows, view), "2026-12-25", view)]);
    for (const text of [
      "plan for payments",
      "Of 2 clusters",
      "belong to payments",
      "4 nodes in all",
      "owner=payments, env=test",
      "to 1.35",
    ]) {
      expect(report).toContain(text);
    }
    expect(report).toMatch(/## env=prod\s+1 cluster, 2 nodes, 1 out of support, \\?\$365 a month/);
    expect(report).not.toMatch(/store|730/);
  });

  test("its groups have totals", () => {
    expect(toFleetJson(rows, { groupBy: "env" }).groups).toEqual(
      expect.arrayContaining([
        { value: "prod", clusters: ["pay", "ctx-shop"], nodes: 4, extendedCostPerMonthUsd: 730 },
        { value: null, clusters: ["lab"], nodes: 2, extendedCostPerMonthUsd: 0 },
      ]),
    );
  });
});

test("a row names each kind of blocker once", () => {
  const [row] = planOf([{ nodes: nodesAt(29, 30, 34) }]);
  expect(row.blockers).toEqual(["Kubelet outside skew"]);
  expect(toMarkdown([fleetReport([row], "2026-12-25")])).toContain("Kubelet outside skew.");
});
