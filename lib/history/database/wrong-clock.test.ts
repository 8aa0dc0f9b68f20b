import { expect, test } from "vitest";
import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import { captureFor } from "@/lib/testing/clusters";
import { emptyHistory, kernelsAt, prodIn, START } from "@/lib/testing/history";
import { rawNode } from "@/lib/testing/objects";

/** Each save has a kernel and a node of its own. `isNoticed` is false for a cluster that shares the wrong clock. */
async function saves(isNoticed: boolean, ...errors: number[]) {
  const store = await emptyHistory();
  const notices = errors.map((error, hour) => {
    const capture = captureFor({ nodes: [rawNode("a", { kernel: `${hour}` }), rawNode(`n${hour}`, { kernel: "n" })] });
    const at = START + hour * HOUR_MS + error;
    const recording = store.begin({ name: "prod", capture, at, clockAhead: isNoticed ? error : 0 });
    recording.end();
    return recording.notices.join(" ");
  });
  const past = prodIn(store);
  const rows = past.periods().map(({ since }) => [(since - START) / 1000, kernelsAt(past, since).sort().join()]);
  return { rows, notices };
}

test.each([30, 730])("a save with the clock %d days ahead is moved to its time by the next", async (days) => {
  const { rows, notices } = await saves(true, 0, days * DAY_MS, 0, 0);
  expect(rows).toEqual([0, 1, 2, 3].map((hour) => [hour * 3600, `${hour},n`]));
  expect(notices).toEqual(["", expect.stringContaining(`${days} days ahead`), expect.stringContaining("moved"), ""]);
});

test("if the cluster's clock was as wrong, that one save is dated just before the next", async () => {
  const { rows } = await saves(false, 0, 30 * DAY_MS, 0, 0);
  expect(rows).toEqual([
    [0, "0,n"],
    [7199, "1,n"],
    [7200, "2,n"],
    [10_800, "3,n"],
  ]);
});

test("a save with the clock set back takes the cluster's time, and moves nothing", async () => {
  const { rows, notices } = await saves(true, 0, 0, -2 * HOUR_MS, 0);
  expect(rows).toEqual([0, 1, 2, 3].map((hour) => [hour * 3600, `${hour},n`]));
  expect(notices[2]).toBe("This machine's clock is 2 h behind the cluster's. History is dated by the cluster's clock.");
});

test("days of history are never moved on a guess", async () => {
  const { rows, notices } = await saves(false, -2 * DAY_MS, 0, -400 * DAY_MS, 0);
  expect(rows.map(([seconds]) => seconds)).toEqual([-2 * 86_400, 3600, 3600.001, 10_800]);
  expect(notices[2]).toContain("New rows are dated just after that.");
});

test("a server's period with its changes is moved whole", async () => {
  const store = await emptyHistory();
  const withKernel = (kernel: string) => captureFor({ nodes: [rawNode("a", { kernel })] });
  const clockAhead = HOUR_MS;
  const recording = store.begin({ name: "prod", capture: withKernel("0"), at: START + clockAhead, clockAhead });
  for (const hour of [1, 2, 3]) recording.record(withKernel(`${hour}`), START + hour * HOUR_MS + clockAhead);
  recording.recordFact("addons", [], START + 3.25 * HOUR_MS + clockAhead);
  store.begin({ name: "prod", capture: withKernel("4"), at: START + 3.5 * HOUR_MS });
  const past = prodIn(store);
  expect(past.periods()[0]).toMatchObject({ since: START, until: START + 3.25 * HOUR_MS });
  expect([0, 1, 2, 3, 3.5].flatMap((hour) => kernelsAt(past, START + hour * HOUR_MS))).toEqual([
    "0",
    "1",
    "2",
    "3",
    "4",
  ]);
  expect(past.countsAt(START + HOUR_MS)?.kernel).toEqual([["1", 1]]);
});
