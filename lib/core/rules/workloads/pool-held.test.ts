import { expect, test } from "vitest";
import { NODE_POOLS } from "@/lib/core/evidence/kinds/karpenter";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { HOLD_NODES } from "@/lib/core/platforms/karpenter/drift";
import { FORBIDDEN, listed, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { rawPod } from "@/lib/testing/pods";
import { outcomeOf } from "../outcome-of";
import { poolHeld } from "./pool-held";

const NO_DRIFT = { nodes: "0", reasons: ["Drifted"] };
const HOLD = { nodes: HOLD_NODES, reasons: ["Drifted"] };
const zero = (schedule: string, duration: string) => ({ nodes: "0", schedule, duration });

function check(budgets: object[], ready = true) {
  const nodes = [rawNode("a", { pool: "general" }), rawNode("b", { pool: "general", ready })];
  const pools = ["general", "unused"].map((name) => ({ metadata: { name }, spec: { disruption: { budgets } } }));
  return digest(
    outcomeOf(poolHeld, situationOf({ target: 35, nodes, evidence: { nodePools: listed(NODE_POOLS, pools) } })),
  );
}

test.each([
  ["zero for every reason", [{ nodes: "0" }]],
  ["zero per cent", [{ nodes: "20%" }, { nodes: "0%" }]],
  ["zero for drift, with nothing behind it", [NO_DRIFT]],
  ["zero for drift, behind the plan's hold", [HOLD, NO_DRIFT]],
  ["the user's own freeze, in the place of the plan's hold", [NO_DRIFT, { nodes: "10%" }]],
  ["day 7", [zero("0 0 * * 7", "1h")]],
  ["a sixth field", [zero("0 0 0 * * *", "1h")]],
  ["a range that runs backwards", [zero("0 0 * * fri-mon", "1h")]],
  ["a step of zero, even for another reason", [{ ...zero("*/0 * * * *", "1h"), reasons: ["Empty"] }]],
  ["a daily window of a whole day", [{ nodes: "0", schedule: "@daily", duration: "24h" }]],
  ["weekdays and the weekend", [zero("0 0 * * mon-fri", "24h"), zero("0 0 * * SAT,0", "24h")]],
  ["day and night", [zero("0 9 * * *", "8h"), zero("0 17 * * *", "16h")]],
  ["a weekend that runs into the next week", [zero("0 8 * * 1", "105h"), zero("0 17 ? * fri", "63h")]],
  ["a freeze in December and January", [zero("0 0 * 12,1 *", "24h")]],
  ["a freeze that began weeks ago", [zero("0 0 1 12 *", "1000h")]],
  [
    "named months, and the day after them",
    [zero("0 0 * NOV-dec *", "24h"), zero("@monthly", "24h"), zero("@yearly", "1h")],
  ],
  ["windows in steps", [zero("*/20 0/1 * * *", "10m"), zero("10-50/20 * 1-31 * mon", "10m")]],
])("%s holds the pool", (_, budgets) => {
  expect(check(budgets)).toEqual(["confirm general on a,b"]);
});

test.each([
  ["no budget", []],
  ["a percentage, which rounds up", [{ nodes: "10%" }]],
  ["zero for other reasons", [{ nodes: "0", reasons: ["Empty", "Underutilized"] }]],
  ["office hours", [{ nodes: "0", schedule: "0 9 * * mon-fri", duration: "8h" }]],
  ["a week with one free minute", [zero("0 9 * * *", "8h"), zero("0 17 * * *", "15h59m")]],
  ["a week without Sunday", [zero("0 0 * * 1-5", "24h"), zero("0 0 * * 6", "24h")]],
  ["nights for another reason", [zero("0 9 * * *", "8h"), { ...zero("0 17 * * *", "16h"), reasons: ["Empty"] }]],
  ["a freeze that ends within the week", [zero("0 0 * 12 *", "24h")]],
  ["rare days", [zero("@monthly", "24h"), zero("@yearly", "1h")]],
  ["the plan's own hold", [HOLD, { nodes: "10%" }]],
  ["the plan's hold on a pool with no other budget", [HOLD]],
])("%s does not", (_, budgets) => {
  expect(check(budgets)).toEqual([]);
});

test("a node that is not ready uses up a budget of one", () => {
  expect([check([{ nodes: "10%" }], false), check([{ nodes: "2" }], false)]).toEqual([["confirm general on a,b"], []]);
});

test("so it does if the budget is zero by day and one by night", () => {
  const budgets = [zero("0 9 * * *", "8h"), { ...zero("0 17 * * *", "16h"), nodes: "1" }];
  expect([check(budgets, false), check(budgets)]).toEqual([["confirm general on a,b"], []]);
});

test("NodePools that cannot be read are a gap, and none without Karpenter", () => {
  const gapOn = (pool?: string) =>
    outcomeOf(
      poolHeld,
      situationOf({ target: 35, nodes: [rawNode("a", { pool })], evidence: { nodePools: FORBIDDEN } }),
    ).gap;
  expect([gapOn("general"), gapOn()]).toMatchObject([{ cause: "failed" }, { cause: "not-applicable" }]);
});

test.each([
  [{ cpu: 8 }, "3", ["Raise the NodePool's spec.limits to cpu: 12 for the upgrade."]],
  [{ cpu: "11", memory: "16Gi" }, "3", [expect.stringContaining("cpu: 12 and memory: 24Gi")]],
  [{ nodes: "2" }, "3", [expect.stringContaining("nodes: 3")]],
  [{ cpu: "12", "nvidia.com/gpu": "0" }, "3", []],
  // One node can take the other's pod, so Karpenter needs no new one to start.
  [{ cpu: "8" }, "1", []],
])("two nodes of 4 CPU under the limits %j, each with a pod of %s CPU", (limits, cpu, fixes) => {
  const allocatable = { cpu: "4", memory: "8Gi", pods: "110" };
  const nodes = ["a", "b"].map((name) => rawNode(name, { pool: "general", allocatable }));
  const pool = { metadata: { name: "general" }, spec: { limits }, status: { resources: { cpu: "8", memory: "16Gi" } } };
  const pods = listed(PODS, [rawPod("web-0", { cpu }), rawPod("web-1", { cpu, node: "b" })]);
  const situation = situationOf({ target: 35, nodes, evidence: { nodePools: listed(NODE_POOLS, [pool]), pods } });
  expect(outcomeOf(poolHeld, situation).findings.map(({ fix }) => fix)).toEqual(fixes);
});

test("at its limits, a pool has no spare node if the other one is not of the architecture that a pod selects", () => {
  const allocatable = { cpu: "4", pods: "110" };
  const arch = (name: string) => ({ "kubernetes.io/arch": name });
  const pool = { metadata: { name: "general" }, spec: { limits: { cpu: 8 } }, status: { resources: { cpu: "8" } } };
  const findingsWith = (...architectures: string[]) => {
    const nodes = architectures.map((each, at) =>
      rawNode(`n${at}`, { pool: "general", allocatable, labels: arch(each) }),
    );
    const pods = architectures.map((each, at) =>
      rawPod(`web-${at}`, { node: `n${at}`, spec: { nodeSelector: arch(each) } }),
    );
    const evidence = { nodePools: listed(NODE_POOLS, [pool]), pods: listed(PODS, pods) };
    return outcomeOf(poolHeld, situationOf({ target: 35, nodes, evidence })).findings.length;
  };
  expect([findingsWith("amd64", "amd64"), findingsWith("amd64", "arm64")]).toEqual([0, 1]);
});
