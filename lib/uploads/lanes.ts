// Decides when each upload is read, and with how much memory, so that together they fit the chart's limit of 1 GiB.
import { Readable } from "node:stream";
import { Problem } from "@/lib/core/common/problem";
import { inTurn, isAwaited } from "@/lib/runtime/limits";
import { MIB } from "@/lib/sources/file/limits";
import { peek } from "@/lib/sources/peek";
import { USE_THE_COMMAND_LINE } from "./import-limits";
import type { ReadUpload } from "./imports";
import type { UploadDetails, UploadResult } from "./read-upload";
import { withoutStalls } from "./stalls";

/** Gives null if a heap of that size was not enough. */
export type ReadWithin = (
  body: AsyncIterable<Uint8Array>,
  details: UploadDetails,
  heapMib: number,
) => Promise<UploadResult | null>;

export const UPLOAD_LIMITS = {
  /** The most uploads that may be arriving, waiting or being read. */
  atOnce: 32,
  /** An upload joins a queue only once this many bytes have arrived, or all of it. Below this it counts as small. */
  smallBytes: MIB,
  smallHeapMib: 48,
  largeHeapMib: 288,
};

/** One small and one large upload are read at a time. A small one has arrived whole, so its lane never stalls. */
export function inLanes(read: ReadWithin): ReadUpload {
  const { atOnce, smallBytes, smallHeapMib, largeHeapMib } = UPLOAD_LIMITS;
  let uploads = 0;

  const readInTurn: ReadUpload = async (body, details) => {
    let hasTurn = false;
    const isHoldingUp = (): boolean => hasTurn && isAwaited("import");
    const { head, isWhole, chunks } = await peek(withoutStalls(body, isHoldingUp), smallBytes);
    const isSmall = isWhole && (details.earlier?.bytes ?? 0) <= smallBytes;
    // A small upload that unpacks to more than the small lane's memory is read again in the lane for large ones.
    const result =
      (isSmall ? await inTurn("smallUpload", () => read(Readable.from([head]), details, smallHeapMib)) : null) ??
      (await inTurn("import", () => {
        hasTurn = true;
        return read(chunks, details, largeHeapMib);
      }));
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
