import { expect, test } from "vitest";
import { type ClusterIdentity, isOneCluster, type NodeIdentity, samenessOf } from "./cluster-identity";

const day = (number: number): string => `2026-01-0${number}T00:00:00Z`;

function node(name: string, created: number | null, uid?: string): NodeIdentity {
  return { name, uid, createdAt: created === null ? null : day(created), isControlPlane: name.startsWith("cp") };
}

const of = (...nodes: NodeIdentity[]): ClusterIdentity => ({ uid: null, nodes });

test.each([
  ["one UID, with all nodes replaced", { ...of(node("cp", 1)), uid: "x" }, { ...of(node("cp", 2)), uid: "x" }, "same"],
  ["two UIDs, with alike nodes", { ...of(node("a", 1)), uid: "x" }, { ...of(node("a", 1)), uid: "y" }, "different"],
  ["a UID on one side only", { ...of(node("a", 1, "1")), uid: "x" }, of(node("a", 1, "1")), "same"],
  ["a node in common", of(node("a", 1, "1"), node("b", 2, "2")), of(node("b", 2, "2"), node("c", 3, "3")), "same"],
  ["an older file without UIDs", of(node("a", 1)), of(node("a", 1, "1")), "same"],
  ["a table without times", of(node("a", null)), of(node("a", 1, "1")), "same"],
  ["one node name, made in the same second", of(node("a", 1, "1")), of(node("a", 1, "2")), "different"],
  ["a later installation with the same node names", of(node("cp", 1, "1")), of(node("cp", 2, "2")), "different"],
  ["nodes that were there at one time", of(node("a", 1), node("c", 3)), of(node("b", 2), node("d", 4)), "different"],
  [
    "a node that the other did not show",
    { ...of(node("a", 1)), seenAt: Date.parse(day(3)) },
    of(node("b", 2)),
    "different",
  ],
  [
    "all nodes replaced by later ones",
    { ...of(node("a", 1)), seenAt: Date.parse(day(2)) },
    of(node("b", 3)),
    "unproven",
  ],
  ["workers made anew under their names", of(node("a", 1, "1")), of(node("a", 2, "2")), "unproven"],
  ["no nodes", of(), of(node("a", 1)), "unproven"],
])("%s", (_case, a, b, sameness) => {
  expect([samenessOf(a, b), samenessOf(b, a)]).toEqual([sameness, sameness]);
});

test("names decide only what the clusters leave open", () => {
  const [old, fresh] = [of(node("a", 1)), of(node("b", 2))];
  expect(isOneCluster(old, fresh, ["lab", "lab"])).toBe(true);
  expect(isOneCluster(old, fresh, ["lab", null])).toBe(true);
  expect(isOneCluster(old, fresh, ["lab", "prod"])).toBe(false);
  expect(isOneCluster(old, old, ["lab", "prod"])).toBe(true);
});
