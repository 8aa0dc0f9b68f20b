import { expect, test } from "vitest";
import { clusterFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { isRolled, parseRoll, refuseUnknownPools } from "./roll";

const inPool = (name: string, pool: string) => rawNode(name, { labels: { "kops.k8s.io/instancegroup": pool } });
const cluster = clusterFor({
  nodes: [rawNode("cp", { role: "control-plane" }), rawNode("plain"), inPool("w", "web"), inPool("d", "db")],
});

test.each([
  [["web"], ["w"]],
  [["worker"], ["plain"]],
  [["worker (no pool)"], ["plain"]],
  [
    ["control-plane", "db"],
    ["cp", "d"],
  ],
  [["all"], ["cp", "d", "plain", "w"]],
  [[], []],
])("a roll of %j takes %j", (roll, names) => {
  expect(cluster.realNodes.filter((node) => isRolled(node, roll)).map(({ name }) => name)).toEqual(names);
});

test("equal requests are one roll", () => {
  expect(parseRoll(["web", " db", "web"])).toEqual(["db", "web"]);
  expect(parseRoll(["web", "all"])).toEqual(["all"]);
  expect(() => parseRoll([""])).toThrow("needs the name of a pool");
});

test("a pool that no cluster has is refused", () => {
  expect(() => refuseUnknownPools(["wbe"], [cluster])).toThrow('There is no pool called "wbe".');
  expect(() => refuseUnknownPools(["web"], [clusterFor(), cluster, null])).not.toThrow();
});
