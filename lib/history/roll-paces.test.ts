import { expect, test } from "vitest";
import { DAY_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { withRollPaces } from "@/lib/core/report/roll-pace";
import { captureFor, criteriaOf, readinessFor } from "@/lib/testing/clusters";
import { emptyHistory, prodIn } from "@/lib/testing/history";
import { fixedNode } from "@/lib/testing/rollouts";
import { rollPacesIn } from "./roll-paces";

const START = Date.parse("2026-06-01T10:00:00Z");
const labels = { team: "shop" };

/** The pool web once this many of its three nodes have been replaced, and a pool that never rolls. */
const nodesAfter = (replaced) => [
  fixedNode("db", "db"),
  ...[0, 1, 2].map((index) =>
    index < replaced
      ? fixedNode(`new-${index}`, "web", { labels, kernel: "6.8.0-117-generic" })
      : fixedNode(`old-${index}`, "web", { labels }),
  ),
];

async function rolledOnce() {
  const store = await emptyHistory();
  const recording = store.begin({ name: "prod", capture: captureFor({ nodes: nodesAfter(0) }), at: START });
  for (const step of [1, 2, 3]) recording.record(captureFor({ nodes: nodesAfter(step) }), START + step * 8 * MINUTE_MS);
  return prodIn(store);
}

test("the plan says how long a pool will take only if history saw it roll", async () => {
  const paces = await rollPacesIn(await rolledOnce(), criteriaOf(), START + 30 * DAY_MS);
  const { plan } = withRollPaces(readinessFor({ nodes: nodesAfter(3) }), paces);
  expect(
    plan.flatMap(({ group, notes }) => notes.filter((note) => /^Expect/.test(note)).map((note) => [group, note])),
  ).toEqual([["web", "Expect about 24 min for 3 nodes of web, at the pace of its roll on 2026-06-01."]]);
});

test("the user's pool labels count, and a roll of long ago does not", async () => {
  const past = await rolledOnce();
  expect(await rollPacesIn(past, criteriaOf({ poolLabels: ["team"] }), START + DAY_MS)).toMatchObject([
    { pool: "shop" },
  ]);
  expect(await rollPacesIn(past, criteriaOf(), START + 200 * DAY_MS)).toEqual([]);
});
