import { afterEach, expect, test, vi } from "vitest";
import { assessmentOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { IN_MEMORY } from "./database/open";
import { HistoryStore } from "./database/store";
import { Recorder } from "./recorder";

const START = Date.parse("2026-12-25T12:00:00Z");
afterEach(() => vi.useRealTimers());

async function setUp() {
  vi.useFakeTimers({ toFake: ["Date"], now: START });
  const store = await HistoryStore.forWriting(IN_MEMORY);
  const failures = [];
  const onFailure = (failure) => failures.push(failure?.code ?? null);
  const cluster = { survey: null, assessment: () => assessment };
  let assessment = assessmentOf();
  return {
    store,
    failures,
    grow(count) {
      assessment = assessmentOf({ nodes: ["a", ...Array(count).keys()].map((name) => rawNode(`${name}`)) });
    },
    start() {
      const recorder = new Recorder({ store, days: 400, verdictOf: () => null, onFailure });
      const roundAt = (seconds) => {
        vi.setSystemTime(START + seconds * 1000);
        return recorder.round([cluster]);
      };
      return { roundAt, stop: () => recorder.stop() };
    },
    watches: () =>
      store.watchesOf("prod").map(({ since, until }) => [since, until].map((at) => Math.round((at - START) / 1000))),
  };
}

test("the time for which the machine slept is a gap", async () => {
  const { start, watches } = await setUp();
  const { roundAt } = start();
  for (const seconds of [0, 5, 3600, 3605]) await roundAt(seconds);
  expect(watches()).toEqual([
    [0, 5],
    [3600, 3605],
  ]);
});

test("a full disk is told and becomes a gap, and recording goes on once there is room", async () => {
  const { store, start, grow, watches, failures } = await setUp();
  const { roundAt } = start();
  await roundAt(0);
  await roundAt(5);
  // SQLite then fails just as it does on a full disk.
  store.database.execute("PRAGMA max_page_count = 1");
  grow(500);
  await roundAt(6);
  expect(failures).toEqual([null, "history-full"]);
  expect(store.captureAt("prod", START + 5000).evidence.nodes.items).toHaveLength(2);

  store.database.execute("PRAGMA max_page_count = 100000");
  await roundAt(20);
  expect(failures.at(-1)).toBeNull();
  expect(watches()).toEqual([
    [0, 5],
    [20, 20],
  ]);
  expect(store.captureAt("prod", START + 20_000).evidence.nodes.items).toHaveLength(501);
});

test("of two servers the later records, and the earlier goes on when that one has died", async () => {
  const { start, watches } = await setUp();
  const [earlier, later] = [start(), start()];
  await earlier.roundAt(0);
  for (const seconds of [4, 8, 12]) for (const { roundAt } of [earlier, later]) await roundAt(seconds);
  for (const seconds of [16, 20, 24]) await earlier.roundAt(seconds);
  expect(watches()).toEqual([
    [0, 4],
    [4, 12],
    [20, 24],
  ]);
});
