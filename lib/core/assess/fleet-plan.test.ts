import { expect, test } from "vitest";
import { toMarkdown } from "@/lib/core/report/document/markdown";
import { fleetReport, toFleetCsv } from "@/lib/core/report/fleet-exports";
import { fleetHeadline, surchargeSentence } from "@/lib/core/report/fleet-wording";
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

function planOf(clusters, settings = []) {
  const criteria = criteriaOf({ clusters: settings });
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
      target: "1.34",
      verdict: "ready",
      extendedCostPerMonthUsd: 365,
    },
  ]);
});

test("the most urgent goes first, and the headline counts each kind of trouble", () => {
  const rows = planOf([
    eks("fine", 36),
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
  expect(toMarkdown([fleetReport(rows, "2026-12-25")])).toContain("| =cmd\\|\\<b\\>x\\</b\\> | eks |");
});
