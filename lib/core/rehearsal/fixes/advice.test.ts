// Which fixes are offered. e2e/cluster/rehearsal.spec.ts applies each kind on a real control plane.
import { expect, test } from "vitest";
import { allButOne, checkDrains, FULL, HOSTNAME, nodesOf, replicas, ZONE } from "@/lib/testing/drains";
import { rawBudget } from "@/lib/testing/pods";

const fixOf = (scene: object) => checkDrains(scene).findings.find(({ subject }) => subject === "shop/web")?.fix;
const inZones = (zones: Record<string, string>) =>
  Object.entries(zones).flatMap(([name, zone]) => nodesOf(name, { labels: { [ZONE]: zone } }));
const spreadOverZones = (on: string, maxSkew: number) => {
  const constraint = { topologyKey: ZONE, maxSkew, whenUnsatisfiable: "DoNotSchedule" };
  const spec = { topologySpreadConstraints: [{ ...constraint, labelSelector: { matchLabels: { app: "web" } } }] };
  return { pods: replicas(on, { spec }), budgets: allButOne(on.length) };
};

test("full nodes need another node, or a looser budget", () => {
  expect(fixOf(FULL)).toBe(
    "Add 1 node like a. Or set maxUnavailable: 2 on the PodDisruptionBudget shop/web, and accept as few as 2 running replicas during a drain.",
  );
});

test("a cordoned node is put to use before one is added", () => {
  expect(fixOf({ ...FULL, nodes: [...nodesOf("ab"), ...nodesOf("c", { cordoned: true })] })).toMatch(/^Uncordon c\. /);
});

test("a budget that an operator owns is never to be edited", () => {
  const [budget] = FULL.budgets;
  const ownerReferences = [{ apiVersion: "example.com/v1", kind: "Database", name: "web", controller: true }];
  expect(fixOf({ ...FULL, budgets: [{ ...budget, metadata: { ...budget.metadata, ownerReferences } }] })).toBe(
    "Add 1 node like a.",
  );
});

test.each([
  ["aabbcc", 1],
  ["aaabbbccc", 2],
])("replicas on %s with a maxSkew of %i need a node in every zone, and one node is not enough", (on, maxSkew) => {
  const scene = spreadOverZones(on, maxSkew);
  const zones = { a: "east", b: "west", c: "north" };
  expect(fixOf({ ...scene, nodes: inZones(zones) })).toMatch(
    /^Add 3 nodes: 1 like a \(zone east\), 1 like b \(zone west\) and 1 like c \(zone north\)\. Or set nodeTaintsPolicy: Honor/,
  );
  const [finding] = checkDrains({ ...scene, nodes: inZones({ ...zones, d: "east" }) }).findings;
  expect(finding.title).toMatch(/^Drain (will|may) stall$/);
  expect(finding.fix).toMatch(/^Add 2 nodes: 1 like b \(zone west\) and 1 like c \(zone north\)\./);
});

test("what must be freed is the whole amount, on each node that needs it", () => {
  const pinned = (cpu: string) =>
    [..."ab"].flatMap((node) =>
      replicas(node, { cpu, spec: { nodeSelector: { [HOSTNAME]: node } } }, `pinned-${node}`),
    );
  const beside = (cpu: string) => ({
    nodes: nodesOf("ab", { allocatable: { cpu: "4", pods: "110" } }),
    pods: [...replicas("aaabbb", { cpu: "800m" }), ...pinned(cpu)],
    budgets: allButOne(6),
  });
  expect(fixOf(beside("1"))).toContain("Or lower other pods' requests by 1.0 CPU on each of a and b.");
  expect(checkDrains(beside("0")).findings.filter(({ severity }) => severity !== "warning")).toMatchObject([
    { severity: "info" },
  ]);
});

test("a fix that would not clear the stall is not offered", () => {
  const spec = { nodeSelector: { [HOSTNAME]: "a" } };
  const budgets = [rawBudget("web", { counts: [2, 1, 2], spec: { minAvailable: 1 } })];
  const pods = [...replicas("aa", { cpu: "1", spec }), ...replicas("b", { cpu: "2" }, "filler")];
  expect(fixOf({ pods, budgets })).toBe(
    "Set minAvailable: 0 on the PodDisruptionBudget shop/web, and accept an outage during a drain.",
  );
});
