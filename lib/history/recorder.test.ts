import { afterEach, expect, test, vi } from "vitest";
import { DAY_MS } from "@/lib/core/common/durations";
import { assessmentOf, captureFor } from "@/lib/testing/clusters";
import { emptyHistory, prodIn } from "@/lib/testing/history";
import { rawNode } from "@/lib/testing/objects";
import { Recorder } from "./recorder";

const START = Date.parse("2026-12-25T12:00:00Z");
const DAY = DAY_MS / 1000;
afterEach(() => vi.useRealTimers());

async function setUp() {
  vi.useFakeTimers({ toFake: ["Date"], now: START });
  const store = await emptyHistory();
  const [failures, notices] = [[], []];
  const onFailure = (failure) => failures.push(failure?.code ?? null);
  const source = { name: "prod", clockAhead: () => 0 };
  const cluster = { source, results: { addons: null, fullVerdict: null }, assessment: () => assessment };
  let assessment = assessmentOf();
  const show = (nodes) => {
    assessment = { ...assessmentOf({ nodes }), observedAt: new Date().toISOString() };
  };
  return {
    store,
    source,
    failures,
    notices,
    show,
    grow: (count) => show(["a", ...Array(count).keys()].map((name) => rawNode(`${name}`))),
    start(days?: number, ...moreNames: string[]) {
      const clusters = [cluster, ...moreNames.map((name) => ({ ...cluster, source: { name } }))];
      const recorder = new Recorder({ store, days, onFailure, onNotice: (text) => notices.push(text) });
      return async (...times) => {
        for (const seconds of times) {
          vi.setSystemTime(START + seconds * 1000);
          await recorder.round(clusters);
        }
      };
    },
    periods: () =>
      prodIn(store)
        .periods()
        .map(({ since, until }) => [since, until].map((at) => Math.round((at - START) / 1000))),
  };
}

test.each([12, 3600])("history says nothing of a pause of %d s, nor of the second after it", async (pause) => {
  const { start, periods } = await setUp();
  await start()(0, 5, 5 + pause, 6 + pause, 10 + pause);
  expect(periods()).toEqual([
    [0, 5],
    [6 + pause, 10 + pause],
  ]);
});

test("a clock that is set back while the server runs keeps what was recorded, and is told of", async () => {
  const { start, source, periods, notices } = await setUp();
  const roundsAt = start();
  await roundsAt(0, 5);
  source.clockAhead = () => -3600_000;
  await roundsAt(-3594, -3593, -3589);
  expect(periods()).toEqual([
    [0, 5],
    [7, 11],
  ]);
  expect(notices).toEqual([expect.stringContaining("clock is 60 min behind the cluster's")]);
});

test("two contexts of one cluster share one unbroken period", async () => {
  const { store, start, periods } = await setUp();
  await start(undefined, "prod-admin")(0, 4, 8, 12);
  expect(store.clusters()).toMatchObject([{ names: ["prod-admin", "prod"] }]);
  expect(periods()).toEqual([[0, 12]]);
});

test("a context that is pointed at another cluster begins that cluster's history", async () => {
  const { store, start, show } = await setUp();
  const roundsAt = start();
  await roundsAt(0);
  show([rawNode("replacement", { createdAt: new Date(START).toISOString() })]);
  await roundsAt(1);
  expect(store.clusters()).toHaveLength(1);
  show([rawNode("elsewhere")]);
  await roundsAt(2);
  expect(store.clusters()).toMatchObject([{ names: ["prod"] }, { names: ["prod"] }]);
});

test.each([
  ["nothing is deleted without a number of days", undefined, 0, [-500 * DAY, 0]],
  ["what is older than the days is deleted, and said", 400, 0, [0]],
  ["a clock that is ahead makes nothing look old", 400, 200 * DAY_MS, [-500 * DAY, 0]],
])("%s", async (_case, days, clockAhead, starts) => {
  const { store, source, start, periods, notices } = await setUp();
  const at = START - 500 * DAY_MS;
  store.begin({ name: "prod", capture: captureFor(), at }).end();
  store.begin({ name: "other", capture: captureFor({ nodes: [rawNode("x")] }), at }).end();
  source.clockAhead = () => clockAhead;
  await start(days)(0);
  expect(periods().map(([since]) => since)).toEqual(starts);
  expect(store.clusters()[1], "a cluster that is not followed").toMatchObject({ names: ["other"], since: at });
  const said =
    "The history of prod from 2025-08-12T12:00:00Z to 2025-11-20T00:00:00Z was deleted, as --history-days 400 asks.";
  expect(notices.filter((text) => text.includes("deleted"))).toEqual(starts.length === 1 ? [said] : []);
});

test("a full disk is told, and recording goes on once there is room", async () => {
  const { store, start, grow, periods, failures } = await setUp();
  const roundAt = start();
  await roundAt(0);
  await roundAt(5);
  // SQLite then fails just as it does on a full disk.
  store.database.execute("PRAGMA max_page_count = 1");
  grow(500);
  await roundAt(6);
  expect(failures).toEqual([null, "history-full"]);
  expect(prodIn(store).captureAt(START + 5000).evidence.nodes.items).toHaveLength(2);

  store.database.execute("PRAGMA max_page_count = 100000");
  await roundAt(10, 15, 20);
  expect(failures.at(-1)).toBeNull();
  expect(periods()).toEqual([
    [0, 5],
    [20, 20],
  ]);
  expect(prodIn(store).captureAt(START + 20_000).evidence.nodes.items).toHaveLength(501);
});

test("of two servers the later records, and the earlier goes on when that one has died", async () => {
  const { start, periods } = await setUp();
  const [earlier, later] = [start(), start()];
  await earlier(0);
  for (const seconds of [4, 8, 12]) for (const roundAt of [earlier, later]) await roundAt(seconds);
  for (const seconds of [16, 20, 24]) await earlier(seconds);
  expect(periods()).toEqual([
    [0, 4],
    [4, 12],
    [20, 24],
  ]);
});
