import { expect, test } from "vitest";
import { CLUSTER_VERSIONS } from "@/lib/core/evidence/kinds/openshift";
import { FORBIDDEN, listed, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { platformHealth } from "./platform-health";
import { platformLimit } from "./platform-limit";

const labels = { "node.openshift.io/os_id": "rhel" };
const saying = (type: string, status: string) =>
  listed(CLUSTER_VERSIONS, [{ metadata: { name: "version" }, status: { conditions: [{ type, status }] } }]);
const check = (clusterVersions, nodes = [rawNode("a", { labels })]) =>
  digest(outcomeOf(platformHealth, situationOf({ target: 35, nodes, evidence: { clusterVersions } })));

test.each([
  ["Upgradeable", "False", ["blocker Upgradeable=False"]],
  ["Upgradeable", "True", []],
  ["Failing", "True", ["confirm Failing=True"]],
  ["Progressing", "True", ["confirm Progressing=True"]],
  ["Progressing", "False", []],
])("%s=%s", (type, status, expected) => {
  expect(check(saying(type, status))).toEqual(expected);
});

test("the ClusterVersion is asked for only on OpenShift", () => {
  expect(check(FORBIDDEN)).toEqual(["failed"]);
  expect(check(FORBIDDEN, [rawNode("a")])).toEqual([]);
});

test("a degraded node blocks, which the nodes alone show", () => {
  const nodes = ["Done", "Working", "Degraded"].map((state) =>
    rawNode(state.toLowerCase(), { labels, annotations: { "machineconfiguration.openshift.io/state": state } }),
  );
  expect(digest(outcomeOf(platformLimit, situationOf({ target: 35, nodes })))).toEqual([
    "blocker degraded nodes on degraded",
  ]);
});
