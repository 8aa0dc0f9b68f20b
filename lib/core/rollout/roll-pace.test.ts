import { expect, test } from "vitest";
import { clusterFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { rollPacesOf } from "./roll-pace";

const MINUTE = 60_000;
const ALWAYS = [{ since: 0, until: 1e9 }];
const span = (name, build, until) => ({
  node: clusterFor({ nodes: [rawNode(name, { pool: "web", kernel: `6.8.0-${build}-generic` })] }).nodes[0],
  until: until === null ? null : until * MINUTE,
});
const left = (build, ...minutes) => minutes.map((at, index) => span(`n${index}`, build, at));
const present = (build, count) => left(build, ...Array(count).fill(null));
const minutesPerNode = (spans, recorded = ALWAYS) =>
  rollPacesOf(spans, recorded).map((pace) => pace.secondsPerNode / 60);

test.each([
  ["one node at a time", [...left(85, 10, 20, 30), ...present(90, 3)], [10]],
  ["two at a time", [...left(85, 10, 10.1, 20, 20), ...present(90, 4)], [5]],
  ["a canary the day before", [...left(85, 10, 1500, 1506, 1512), ...present(90, 4)], [6]],
  ["two steps on each node", [...left(80, 8, 18, 28), ...left(85, 10, 20, 30), ...present(90, 3)], [10]],
  [
    "the next roll under way",
    [...left(80, 10, 20), span("n0", 85, 900), span("n1", 85, null), ...present(90, 1)],
    [10],
  ],
  ["only scaling", [...left(90, 10, 20, 30), ...present(90, 3)], []],
  ["two strays leaving a large pool", [...left(85, 10, 20), ...present(90, 9)], []],
  ["one node", [...left(85, 10), ...present(90, 1)], []],
  ["a pool that was deleted", left(85, 10, 20, 30), []],
])("the minutes for a node, after %s", (_, spans, expected) => {
  expect(minutesPerNode(spans)).toEqual(expected);
});

test.each([
  [15, 25],
  [5, 10],
])("a roll with a gap in history from minute %i to %i gives no pace", (from, to) => {
  const recorded = [
    { since: 0, until: from * MINUTE },
    { since: to * MINUTE, until: 1e9 },
  ];
  expect(minutesPerNode([...left(85, 10, 25, 30), ...present(90, 3)], recorded)).toEqual([]);
});
