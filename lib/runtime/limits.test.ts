import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { inTurn } from "./limits";

/** Fills a lane, and gives the function that empties it. */
function occupy(lane, count) {
  let release: () => void;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  const turns = Array.from({ length: count }, () => inTurn(lane, () => released));
  return () => {
    release();
    return Promise.all(turns);
  };
}

test.each([
  ["sweep", 4],
  ["judgement", 2],
  ["workloads", 8],
  ["inventory", 16],
  ["login", 16],
])("the %s lane runs %i at once, and goes on after failures", async (lane, width) => {
  let [now, most] = [0, 0];
  const work = async () => {
    most = Math.max(most, ++now);
    await nextTurn();
    now--;
    throw new Error("failed");
  };
  const ends = await Promise.allSettled(Array.from({ length: 50 }, () => inTurn(lane, work)));
  expect([most, ends.filter(({ reason }) => reason.message === "failed").length]).toEqual([width, 50]);
});

test("work that is called off while it waits rejects at once, and never starts", async () => {
  const empty = occupy("sweep", 4);
  const [work, cancel] = [vi.fn(), new AbortController()];
  const turn = inTurn("sweep", work, cancel.signal);
  cancel.abort("called off");
  await expect(turn).rejects.toBe("called off");
  await empty();
  await inTurn("sweep", nextTurn);
  expect(work).not.toHaveBeenCalled();
});

test("reads that fill their lane can still log in", async () => {
  const reads = Array.from({ length: 40 }, (_, index) => inTurn("inventory", () => inTurn("login", async () => index)));
  expect(await Promise.all(reads)).toEqual([...reads.keys()]);
});
