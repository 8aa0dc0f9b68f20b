import { pipeline, Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { decodeStream } from "@/lib/text/decode";
import { peek } from "../peek";
import { MIB, MOST_BYTES } from "./limits";
import { cutOff, malformed, overLimit, type Place, refusal } from "./refusals";

type Chunks = AsyncIterable<Uint8Array>;

export interface FileInput {
  /** The file's name in messages. In a folder, this is its path, which starts with the folder's name and uses "/". */
  readonly name: string;
  /** The folder that the file came in. A useless file in a folder is skipped; one chosen by itself is refused. */
  readonly folder?: string;
  /** The reader may leave this unread, or read only a part. */
  readonly stream: Chunks;
}

const CHUNK_SIZE = 64 * 1024;
/** A gzip up to this size is measured before it is parsed. kubectl's output compresses to a twentieth or less. */
const MOST_PACKED_BYTES = 16 * MIB;

/** A file's bytes in small chunks, decompressed if need be, and within the limit. */
export async function* contentOf({ name, stream }: FileInput, onBytes?: (count: number) => void): Chunks {
  try {
    const { head, chunks } = await peek(withinLimit(name, stream), 2);
    const isGzip = head[0] === 0x1f && head[1] === 0x8b;
    for await (const chunk of isGzip ? decompressed(name, chunks) : chunks) {
      for (let start = 0; start < chunk.length; start += CHUNK_SIZE) {
        const piece = chunk.subarray(start, start + CHUNK_SIZE);
        yield piece;
        onBytes?.(piece.length);
      }
    }
  } catch (error) {
    throw error instanceof Error ? explained(error, { file: name }) : error;
  }
}

/** A file's whole text, for a format that cannot be read piece by piece. */
export async function textOf(input: FileInput, mostSize: number = MOST_BYTES): Promise<string> {
  let text = "";
  for await (const piece of decodeStream(contentOf(input))) {
    text += piece;
    if (text.length <= mostSize) continue;
    const cause = `it is larger than the limit of ${mostSize / MIB} MiB.`;
    throw overLimit({ file: input.name }, cause, "Split it into several files.");
  }
  return text;
}

function explained(error: NodeJS.ErrnoException, place: Place): Error {
  if (error.syscall)
    return refusal("unreadable-file", place, `it cannot be read (${error.message}).`, "Check the path.");
  if (error.code === "Z_BUF_ERROR") return cutOff(place, "the gzip data is cut off.");
  return String(error.code).startsWith("Z_") ? malformed(place, "the gzip data is damaged.") : error;
}

async function* withinLimit(file: string, stream: Chunks): Chunks {
  let size = 0;
  for await (const chunk of stream) {
    size += chunk.length;
    if (size > MOST_BYTES) {
      const cause = `it is larger than the limit of ${MOST_BYTES / MIB} MiB, counted after decompression.`;
      throw overLimit(
        { file },
        cause,
        "Take out the indentation with jq -c, or save nodes and pods to separate files.",
      );
    }
    yield chunk;
  }
}

/** Inflates a small file twice, first only to measure, so that one over the limit is refused before slow parsing. */
async function* decompressed(file: string, stream: Chunks): Chunks {
  // If either stream of the pipeline fails, the loop that reads its output throws.
  const inflated = (packed: Chunks | Uint8Array[]): Chunks =>
    pipeline(Readable.from(packed, { objectMode: false }), createGunzip({ chunkSize: MIB }), () => undefined);
  const { head, isWhole, chunks } = await peek(stream, MOST_PACKED_BYTES);
  if (isWhole) for await (const _chunk of withinLimit(file, inflated([head])));
  yield* withinLimit(file, inflated(chunks));
}
