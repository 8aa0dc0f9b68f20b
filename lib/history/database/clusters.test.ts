import { expect, test } from "vitest";
import { DAY_MS } from "@/lib/core/common/durations";
import { exactly, isoOf } from "@/lib/core/history/time";
import { captureFor, criteriaOf } from "@/lib/testing/clusters";
import { emptyHistory, START } from "@/lib/testing/history";
import { rawNode } from "@/lib/testing/objects";
import { pastCalled, pastOfContext } from "../find-past";
import { listingOf } from "../names";

function node(name: string, uid: string, day: number = -100) {
  const raw = rawNode(name, {
    createdAt: isoOf(START + day * DAY_MS),
    role: name === "cp" ? "control-plane" : undefined,
  });
  return { ...raw, metadata: { ...raw.metadata, uid } };
}

const shown = (clusterUid: string | undefined, ...nodes) => ({ ...captureFor({ nodes }), clusterUid });
const NO_UID = undefined;

test.each([
  ["a renamed context", shown(NO_UID, node("a", "1")), "new", shown(NO_UID, node("a", "1")), [[false, false]]],
  [
    "a renamed context with new nodes",
    shown("x", node("a", "1")),
    "new",
    shown("x", node("b", "2", 1)),
    [[false, false]],
  ],
  [
    "a role that has gained the UID",
    shown(NO_UID, node("a", "1")),
    "lab",
    shown("x", node("a", "1")),
    [[false, false]],
  ],
  [
    "a replaced pool, without a UID",
    shown(NO_UID, node("a", "1")),
    "lab",
    shown(NO_UID, node("b", "2", 1)),
    [[false, true]],
  ],
  ["two UIDs", shown("x", node("a", "1")), "lab", shown("y", node("a", "1")), [[false], [false]]],
  ["twins, without a UID", shown(NO_UID, node("a", "1")), "lab", shown(NO_UID, node("a", "2")), [[false], [false]]],
  ["a new installation", shown(NO_UID, node("cp", "1")), "lab", shown(NO_UID, node("cp", "2", 1)), [[false], [false]]],
  [
    "a new cluster with a new name",
    shown(NO_UID, node("a", "1")),
    "new",
    shown(NO_UID, node("b", "2", 1)),
    [[false], [false]],
  ],
])("the clusters and their unproven periods, after %s", async (_case, first, name, second, unproven) => {
  const store = await emptyHistory();
  store.begin({ name: "lab", capture: first, at: START }).end();
  store.begin({ name, capture: second, at: START + 2 * DAY_MS }).end();
  const periods = store.clusters().map(({ id, names }) => pastCalled(store, `${names[0]}#${id}`).periods());
  expect(periods.map((each) => each.map(({ isUnproven }) => isUnproven))).toEqual(unproven);
});

test("clusters of one name are told apart by their captures, their times or their numbers", async () => {
  const store = await emptyHistory();
  const [first, second] = [shown("x", node("a", "1")), shown("y", node("a", "2"))];
  store.begin({ name: "lab", capture: first, at: START }).end();
  store.begin({ name: "lab", capture: second, at: START + DAY_MS }).end();
  expect([pastOfContext(store, "lab", first).id, pastOfContext(store, "lab", second).id]).toEqual([1, 2]);
  expect([pastCalled(store, "lab", exactly(START)).id, pastCalled(store, "lab#2").id]).toEqual([1, 2]);
  const hint = expect.stringMatching(/lab#1 \(2026-06-01T00:00:00Z\) and lab#2/);
  expect(() => pastCalled(store, "lab")).toThrow(expect.objectContaining({ code: "ambiguous-cluster", hint }));
  const third = pastOfContext(store, "lab", shown("z", node("a", "3")));
  await expect(third.instantOf(exactly(START))).rejects.toMatchObject({ code: "no-history", hint });
});

test("each cluster is listed under a name that leads to it", () => {
  const stored = [["lab"], ["lab"], ["gone"], ["idle"], ["new", "old"]].map((names, index) => ({
    id: index + 1,
    names,
    since: START,
    until: START,
  }));
  const contexts = [
    { name: "lab", id: 2 },
    { name: "idle", id: undefined },
    { name: "renamed", id: 5 },
  ];
  expect(listingOf(stored, contexts, criteriaOf().clusters).map(({ name, retired }) => [name, retired])).toEqual([
    ["gone", true],
    ["idle", false],
    ["lab", false],
    ["lab#1", true],
    ["renamed", false],
  ]);
});
