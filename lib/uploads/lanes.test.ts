import { PassThrough, Readable } from "node:stream";
import { buffer } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { inLanes, UPLOAD_LIMITS } from "./lanes";
import { STALL } from "./stalls";

const { smallBytes, smallHeapMib, largeHeapMib, atOnce } = UPLOAD_LIMITS;
const LARGE = 2 * smallBytes;

beforeEach(() => vi.useFakeTimers({ toFake: ["setInterval", "clearInterval", "performance"] }));
afterEach(() => vi.useRealTimers());

/** Each upload is read to its end, and answered with its size and the heap that it was given. */
function lanes(neededMib = 0) {
  const read = vi.fn(async (body, _details, heapMib) => {
    const { length } = await buffer(body);
    return heapMib < neededMib ? null : { length, heapMib, bytes: 0 };
  });
  const upload = (body, details = {}) => send(body, details).catch((problem) => problem);
  const send = inLanes(read);
  return { read, upload };
}
const whole = (bytes) => Readable.from([Buffer.alloc(bytes)]);

/** Lets the streams and lanes do all that takes no time. */
async function settled() {
  for (let turn = 0; turn < 10; turn++) await new Promise(setImmediate);
}

function begun(bytes) {
  const body = new PassThrough();
  body.write(Buffer.alloc(bytes));
  return body;
}

test("uploads that stall at their start hold up none, and are ended", async () => {
  const { upload } = lanes();
  const stalled = [upload(begun(10)), upload(begun(10))];
  expect(await upload(whole(5))).toMatchObject({ length: 5, heapMib: smallHeapMib });
  expect(await upload(whole(LARGE))).toMatchObject({ length: LARGE, heapMib: largeHeapMib });
  await vi.advanceTimersByTimeAsync(STALL.afterMs);
  expect(await Promise.all(stalled)).toMatchObject([{ status: 408 }, { status: 408 }]);
});

test("one that stalls in its turn holds up no small one, and a large one only briefly", async () => {
  const { upload } = lanes();
  const stalled = upload(begun(LARGE));
  await settled();
  expect(await upload(whole(5))).toMatchObject({ length: 5 });
  const next = upload(whole(LARGE));
  await settled();
  await vi.advanceTimersByTimeAsync(STALL.whileHoldingUpMs);
  expect([await stalled, await next]).toMatchObject([{ code: "stalled" }, { length: LARGE }]);
});

test.each([
  ["a trickle counts as a stall", 100, { status: 408 }],
  ["a slow link does not, and nor does the wait behind it", STALL.bytes, { length: LARGE + 60 * STALL.bytes }],
])("%s", async (_what, bytesEachSecond, outcome) => {
  const { upload } = lanes();
  const body = begun(LARGE);
  const outcomes = [upload(body), upload(whole(LARGE))];
  await settled();
  for (let second = 0; second < 60; second++) {
    body.write(Buffer.alloc(bytesEachSecond));
    await vi.advanceTimersByTimeAsync(1000);
  }
  body.end();
  expect(await Promise.all(outcomes)).toMatchObject([outcome, { length: LARGE }]);
});

test("large uploads are read one at a time, and one that is cut off gives up its turn", async () => {
  const { upload, read } = lanes();
  const body = begun(LARGE);
  const outcomes = [upload(body), upload(whole(LARGE))];
  await settled();
  expect(read).toHaveBeenCalledTimes(1);
  body.destroy(new Error("aborted"));
  expect(await Promise.all(outcomes)).toMatchObject([{ code: "truncated" }, { length: LARGE }]);
});

test("a small upload that needs more memory gets it, up to the limit", async () => {
  expect(await lanes(largeHeapMib).upload(whole(5))).toMatchObject({ length: 5, heapMib: largeHeapMib });
  const refused = await lanes(largeHeapMib + 1).upload(whole(5));
  expect([refused.status, refused.message]).toEqual([413, expect.stringContaining(`${largeHeapMib} MiB`)]);
});

test("adding to a large import counts as large", async () => {
  expect(await lanes().upload(whole(5), { earlier: { bytes: LARGE } })).toMatchObject({ heapMib: largeHeapMib });
});

test("only so many may wait", async () => {
  const { upload } = lanes();
  const stalled = Array.from({ length: atOnce }, () => upload(begun(10)));
  expect(await upload(whole(5))).toMatchObject({ status: 429 });
  await vi.advanceTimersByTimeAsync(STALL.afterMs);
  await Promise.all(stalled);
  expect(await upload(whole(5))).toMatchObject({ length: 5 });
});
