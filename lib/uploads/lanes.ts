// Decides when each upload is read, and with how much memory, so that together they fit the chart's limit of 1 GiB.
import { Readable } from "node:stream";
import { setImmediate } from "node:timers/promises";
import pLimit from "p-limit";
import { Problem } from "@/lib/core/common/problem";
import { MIB } from "@/lib/sources/file/limits";
import { peek } from "@/lib/sources/peek";
import { inTurn, isAwaited } from "@/lib/sources/scheduler";
import { collectGarbage } from "./collect-garbage";
import { USE_THE_COMMAND_LINE } from "./import-limits";
import type { ReadUpload } from "./imports";
import type { UploadDetails, UploadResult } from "./read-upload";
import { sizeInMemory } from "./size-in-memory";
import { withoutStalls } from "./stalls";

/** Gives null if a heap of that size was not enough. */
export type ReadWithin = (
  body: AsyncIterable<Uint8Array>,
  details: UploadDetails,
  heapMib: number,
) => Promise<UploadResult | null>;

export const UPLOAD_LIMITS = {
  /** Those that are arriving, waiting or being read. */
  atOnce: 32,
  /** An upload gets no turn until this much of it is here, or all of it. */
  smallBytes: MIB,
  smallHeapMib: 48,
  largeHeapMib: 288,
  /** Once imports of this size have come in, what they left behind is freed before the next large one is read. */
  collectAfterBytes: 32 * MIB,
};

/** One small and one large upload are read at a time. A small one has arrived whole, so its lane never stalls. */
export function inLanes(read: ReadWithin): ReadUpload {
  const { atOnce, smallBytes, smallHeapMib, largeHeapMib, collectAfterBytes } = UPLOAD_LIMITS;
  const smallLane = pLimit(1);
  let uploads = 0;
  let uncollectedBytes = 0;

  const readLarge = (body: AsyncIterable<Uint8Array>, details: UploadDetails): ReturnType<ReadWithin> => {
    if (uncollectedBytes >= collectAfterBytes) {
      uncollectedBytes = 0;
      // V8 does not know that another process is about to need the memory, and would keep it for as long as it is idle.
      collectGarbage();
    }
    return read(body, details, largeHeapMib);
  };

  const readInTurn: ReadUpload = async (body, details) => {
    let hasTurn = false;
    const isHoldingUp = (): boolean => hasTurn && isAwaited("import");
    const { head, isWhole, chunks } = await peek(withoutStalls(body, isHoldingUp), smallBytes);
    const isSmall = isWhole && sizeInMemory(details.earlier, smallBytes) <= smallBytes;
    // One that unpacks to more than it seemed starts again in the other lane.
    const result =
      (isSmall ? await smallLane(read, Readable.from([head]), details, smallHeapMib) : null) ??
      (await inTurn("import", async () => {
        hasTurn = true;
        // The upload before this one is kept first, so that those that it displaces can be freed.
        await setImmediate();
        return readLarge(chunks, details);
      }));
    uncollectedBytes += result?.bytes ?? 0;
    if (result) return result;
    const message = `Reading this input takes more than the server's limit of ${largeHeapMib} MiB of memory.`;
    throw new Problem("too-large", message, USE_THE_COMMAND_LINE, 413);
  };

  return async (body, details) => {
    if (uploads >= atOnce) throw new Problem("busy", "Other files are being read.", "Try again in a moment.", 429);
    uploads++;
    return readInTurn(body, details).finally(() => uploads--);
  };
}
