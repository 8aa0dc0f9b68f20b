import { expect, test } from "vitest";
import { toClusterRecord } from "@/lib/core/inventory/inventory";
import { toMetrics } from "@/lib/core/report/metrics";
import { parseSettings } from "@/lib/storage/settings";
import { assessmentOf, criteriaOf, NOW, readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";

const OLD = "Amazon Linux 2023.11.20260213";
const nodes = [
  rawNode("old", { os: OLD }),
  rawNode("lab", { os: OLD, labels: { tier: "lab" } }),
  rawNode("new", { os: "Amazon Linux 2023.12.20261210" }),
];
const undated = [rawNode("new", { os: "Amazon Linux 2023.12.20261210" }), rawNode("ubuntu")];
const criteriaWith = (fields: string, more = "") =>
  parseSettings(`version: 1\n${more}\nstandards:\n  - { name: fresh, forbid: imageAge>30d, ${fields} }`, "settings");
const findingsOf = ({ findings }) => findings.filter(({ rule }) => rule === "standard");

test("a standard warns by default, about the nodes that its selector covers", () => {
  const readiness = readinessFor({ nodes, criteria: criteriaWith("selector: tier!=lab") });
  expect(readiness.verdict).toBe("ready");
  expect(findingsOf(readiness)).toMatchObject([{ subject: "fresh", severity: "warning", nodes: ["old"] }]);
});

test("one that blocks does so only in the clusters with its tags", () => {
  const criteria = criteriaWith(
    "severity: blocker, tags: { env: prod }",
    "clusters: [{ context: a, tags: { env: prod } }]",
  );
  expect(["a", "b"].map((name) => readinessFor({ name, nodes, criteria }).verdict)).toEqual(["blocked", "ready"]);
});

test("it flags nodes in the inventory and in the metrics", async () => {
  const criteria = criteriaWith("");
  const assessment = assessmentOf({ nodes, criteria });
  expect(assessment.rows.filter((row) => findingsOf(row).length > 0).map(({ node }) => node.name)).toEqual([
    "lab",
    "old",
  ]);
  expect(await toMetrics([{ assessment }], criteriaOf(criteria), new Date(NOW))).toContain(
    'skewboard_flagged_nodes{cluster="prod",rule="standard",severity="warning"} 2',
  );
});

test.each([
  ["severity: blocker", false, "unknown"],
  ["severity: warning", false, "ready"],
  ["severity: warning", true, "unknown"],
])("a node that cannot be compared never passes: with %s and requireAll %s it is %s", (fields, requireAll, verdict) => {
  const options = { nodes: undated, criteria: criteriaWith(fields) };
  const readiness = readinessFor({ ...options, requireAll });
  const counted = expect.stringContaining("1 node could not be compared with the standard fresh");
  expect(readiness.verdict).toBe(verdict);
  expect(readiness.notChecked).toContainEqual(expect.objectContaining({ rule: "standard", reason: counted }));
  expect(toClusterRecord(assessmentOf(options)).notices).toEqual([counted]);
});

test("an image grows too old with the days alone", () => {
  const criteria = criteriaWith("");
  const flaggedOn = (today) => findingsOf(assessmentOf({ nodes: undated, criteria: { ...criteria, today } })).length;
  expect(["2027-01-09", "2027-01-10"].map(flaggedOn)).toEqual([0, 1]);
});
