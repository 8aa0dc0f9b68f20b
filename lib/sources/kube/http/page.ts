import { setImmediate as nextTurn } from "node:timers/promises";
import { parseJson } from "@/lib/core/common/json";
import type { BulkField } from "@/lib/core/evidence/kind";
import type { Body } from "./body";

export interface ListMetadata {
  resourceVersion?: string;
  continue?: string;
  remainingItemCount?: number;
}

export interface PageListener {
  /** Called ahead of the items, if the metadata precedes them. */
  onMetadata(metadata: ListMetadata): void;
  onItem(item: unknown): void;
  /** Told how many bytes wait to be parsed, so that it can throw if they are too many. */
  onHeld?(bytes: number): void;
}

type Envelope = { metadata?: ListMetadata; items?: unknown[] | null } | undefined;

const ITEMS_START = '"items":[';
const BETWEEN_ITEMS = ',{"metadata":{';
const SEARCH_FREELY_BYTES = 64 * 1024;
/** A piece of this size is parsed in a few milliseconds. Skewboard can answer requests between two pieces. */
const PIECE_BYTES = 256 * 1024;

/**
 * Parses one page of a list as it arrives, and gives its metadata, or null if it is not a list.
 *
 * A page is megabytes of which little is kept. Parsing it whole would stall the event loop, and its objects would live
 * long enough to make garbage collection slow. So it is cut where the API server's JSON usually starts an item, and a
 * cut counts only if the piece before it parses. JSON in any other layout is parsed in one piece at the end.
 */
export async function parsePage(
  body: Body,
  bulk: readonly BulkField[],
  listener: PageListener,
): Promise<ListMetadata | null> {
  let head = "";
  // One buffer is reused for every chunk, because allocating one each time sets off full garbage collections.
  let buffer: Buffer = Buffer.alloc(0);
  let rest = buffer;
  // After a search finds no place to cut, the next waits for twice as many bytes. Otherwise an answer with no such
  // place would take quadratic time.
  let searchAt = 0;
  for await (const chunk of inPieces(body)) {
    const size = rest.length + chunk.length;
    listener.onHeld?.(size);
    if (size > buffer.length) buffer = Buffer.allocUnsafe(2 * size);
    chunk.copy(buffer, rest.copy(buffer));
    rest = buffer.subarray(0, size);
    if (size < searchAt) continue;
    searchAt = size > SEARCH_FREELY_BYTES ? 2 * size : 0;
    if (!head) {
      const end = rest.indexOf(ITEMS_START) + ITEMS_START.length;
      const candidate = rest.toString("utf8", 0, end);
      const envelope = candidate.endsWith(ITEMS_START) ? (parseJson(`${candidate}]}`) as Envelope) : undefined;
      if (!envelope) continue;
      if (envelope.metadata) listener.onMetadata(envelope.metadata);
      head = candidate;
      rest = rest.subarray(end);
    }
    const cut = rest.lastIndexOf(BETWEEN_ITEMS);
    const items = cut > 0 ? (parseWithout(bulk, "[", rest.subarray(0, cut), "]") as unknown[] | undefined) : undefined;
    if (!items) continue;
    for (const item of items) listener.onItem(item);
    rest = rest.subarray(cut + 1);
    searchAt = 0;
  }

  const { metadata, items } = (parseWithout(bulk, head, rest, "") as Envelope) ?? {};
  // An answer that is not a list must be refused, or it would look like an empty cluster.
  if (!metadata || !(Array.isArray(items) || items === null)) return null;
  for (const item of items ?? []) listener.onItem(item);
  return metadata;
}

/** Yields to the event loop after each piece. Otherwise a fast server's chunks would all be parsed in one turn. */
async function* inPieces(body: Body): Body {
  let sinceTurn = 0;
  for await (const chunk of body) {
    for (let start = 0; start < chunk.length; start += PIECE_BYTES) {
      const piece = chunk.subarray(start, start + PIECE_BYTES);
      yield piece;
      sinceTurn += piece.length;
      if (sinceTurn >= PIECE_BYTES) sinceTurn = await nextTurn(0);
    }
  }
}

const BULK_BOUNDS: Record<BulkField, { start: Buffer; end: Buffer }> = {
  images: { start: Buffer.from('"images":[{'), end: Buffer.from("}]") },
  managedFields: { start: Buffer.from('"managedFields":['), end: Buffer.from("]") },
};

/** Replaces a field that was cut out. Its value is not null, because dropping a null would mean copying the object. */
const PLACEHOLDER = '"unread":0';

/**
 * Cuts the bulky fields out before parsing. A cut at the wrong place leaves invalid JSON, and the whole text is then
 * parsed instead.
 */
function parseWithout(bulk: readonly BulkField[], before: string, bytes: Buffer, after: string): unknown {
  const pieces = bulk.reduce((left, field) => left.flatMap((piece) => around(piece, BULK_BOUNDS[field])), [bytes]);
  const slim = pieces.length > 1 ? parseJson(before + pieces.join(PLACEHOLDER) + after) : undefined;
  return slim ?? parseJson(before + bytes + after);
}

/** The pieces before, between and after the stretches from `start` to `end`. */
function around(bytes: Buffer, { start, end }: { start: Buffer; end: Buffer }): Buffer[] {
  const pieces: Buffer[] = [];
  for (let from = 0; ; ) {
    const opens = bytes.indexOf(start, from);
    const closes = opens < 0 ? -1 : bytes.indexOf(end, opens + start.length);
    if (closes < 0) return [...pieces, bytes.subarray(from)];
    pieces.push(bytes.subarray(from, opens));
    from = closes + end.length;
  }
}
