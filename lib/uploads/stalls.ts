import { Problem } from "@/lib/core/common/problem";
import { formatDuration } from "@/lib/core/common/text";

/** An upload has stalled if its next `bytes` take this long. Time in which nobody reads it does not count. */
export const STALL = { bytes: 64 * 1024, afterMs: 30_000, whileHoldingUpMs: 5000 };

const CHECK_EVERY_MS = 1000;

/** Gives the body as it is, and fails with a Problem if it stalls or is cut off. */
export async function* withoutStalls(
  body: AsyncIterable<Uint8Array>,
  isHoldingUp: () => boolean,
): AsyncIterable<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  let bytes = 0;
  let waitedMs = 0;
  for (;;) {
    const askedAt = performance.now();
    let timer: NodeJS.Timeout | undefined;
    const { done, value } = await new Promise<IteratorResult<Uint8Array>>((resolve, reject) => {
      const check = (): void => {
        const patienceMs = isHoldingUp() ? STALL.whileHoldingUpMs : STALL.afterMs;
        if (waitedMs + performance.now() - askedAt >= patienceMs) reject(stalled(patienceMs));
      };
      check();
      timer = setInterval(check, CHECK_EVERY_MS);
      chunks.next().then(resolve, () => reject(new Problem("truncated", "The upload was cut off.", "Send it again.")));
    }).finally(() => clearInterval(timer));
    if (done) return;
    bytes += value.length;
    waitedMs += performance.now() - askedAt;
    if (bytes >= STALL.bytes) [bytes, waitedMs] = [0, 0];
    yield value;
  }
}

function stalled(patienceMs: number): Problem {
  const message = `The upload stalled: less than ${STALL.bytes / 1024} KiB of it came in ${formatDuration(patienceMs)}.`;
  return new Problem("stalled", message, "Send it again. Compressed with gzip, it is far smaller.", 408);
}
