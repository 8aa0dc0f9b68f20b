import { type Body, parseJson } from "./body";

export interface ListMetadata {
  resourceVersion?: string;
  continue?: string;
  remainingItemCount?: number;
}

export interface PageListener<Raw> {
  /** Called ahead of the items, if the metadata precedes them. */
  onMetadata(metadata: ListMetadata): void;
  onItem(item: Raw): void;
}

type Envelope<Raw> = { metadata?: ListMetadata; items?: Raw[] | null } | undefined;

const ITEMS_START = '"items":[';
const BETWEEN_ITEMS = ',{"metadata":{';

/**
 * Parses one page of a list as it arrives, and gives its metadata, or null if it is not a list.
 *
 * A page is megabytes of which little is kept. Parsed whole, it would stall the event loop and reach the old
 * generation; in pieces, it dies young. The places to cut are guessed from how the API server writes JSON, and
 * a guess counts only if the piece parses. Any other layout is simply parsed at the end.
 */
export async function parsePage<Raw>(body: Body, listener: PageListener<Raw>): Promise<ListMetadata | null> {
  let head = "";
  // One buffer serves every chunk: a new one for each sets off full collections.
  let room: Buffer = Buffer.alloc(0);
  let rest = room;
  for await (const chunk of body) {
    const size = rest.length + chunk.length;
    if (size > room.length) room = Buffer.allocUnsafe(2 * size);
    chunk.copy(room, rest.copy(room));
    rest = room.subarray(0, size);
    if (!head) {
      const end = rest.indexOf(ITEMS_START) + ITEMS_START.length;
      const candidate = rest.toString("utf8", 0, end);
      const envelope = candidate.endsWith(ITEMS_START) ? (parseJson(`${candidate}]}`) as Envelope<Raw>) : undefined;
      if (!envelope) continue;
      if (envelope.metadata) listener.onMetadata(envelope.metadata);
      head = candidate;
      rest = rest.subarray(end);
    }
    const cut = rest.lastIndexOf(BETWEEN_ITEMS);
    const items = cut > 0 ? parseItems<Raw>(rest.subarray(0, cut)) : undefined;
    if (!items) continue;
    for (const item of items) listener.onItem(item);
    rest = rest.subarray(cut + 1);
  }

  const { metadata, items } = (parseJson(head + rest.toString()) as Envelope<Raw>) ?? {};
  // Anything else taken for a list would read as a cluster with nothing in it.
  if (!metadata || !(Array.isArray(items) || items === null)) return null;
  for (const item of items ?? []) listener.onItem(item);
  return metadata;
}

/** Two lists that are never kept make up most of the bytes. A wrong guess at where one ends leaves no valid JSON. */
const IMAGES = { start: Buffer.from('"images":[{'), end: Buffer.from("}]") };
const MANAGED_FIELDS = { start: Buffer.from('"managedFields":['), end: Buffer.from("]") };

function parseItems<Raw>(bytes: Buffer): Raw[] | undefined {
  const slim = around(bytes, IMAGES)
    .flatMap((piece) => around(piece, MANAGED_FIELDS))
    .join('"unread":null');
  return (parseJson(`[${slim}]`) ?? parseJson(`[${bytes}]`)) as Raw[] | undefined;
}

/** The pieces before, between and after the stretches from `start` to `end`, which are then never even decoded. */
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
