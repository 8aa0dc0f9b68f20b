import { StringDecoder } from "node:string_decoder";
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
  const decoder = new StringDecoder();
  let head = "";
  let rest = "";
  for await (const chunk of body) {
    rest += decoder.write(chunk);
    if (!head) {
      const candidate = rest.slice(0, rest.indexOf(ITEMS_START) + ITEMS_START.length);
      const envelope = candidate.endsWith(ITEMS_START) ? (parseJson(`${candidate}]}`) as Envelope<Raw>) : undefined;
      if (!envelope) continue;
      if (envelope.metadata) listener.onMetadata(envelope.metadata);
      head = candidate;
      rest = rest.slice(head.length);
    }
    const cut = rest.lastIndexOf(BETWEEN_ITEMS);
    const items = cut > 0 ? parseItems<Raw>(`[${rest.slice(0, cut)}]`) : undefined;
    if (!items) continue;
    for (const item of items) listener.onItem(item);
    rest = rest.slice(cut + 1);
  }

  const { metadata, items } = (parseJson(head + rest + decoder.end()) as Envelope<Raw>) ?? {};
  // Anything else taken for a list would read as a cluster with nothing in it.
  if (!metadata || !(Array.isArray(items) || items === null)) return null;
  for (const item of items ?? []) listener.onItem(item);
  return metadata;
}

/** Two lists that are never kept make up most of the text. A wrong guess at where one ends leaves no valid JSON. */
const BULK = /"images":\[\{[^}]*(?:\},[^}]*)*\}\]|"managedFields":\[[^\]]*\]/g;

function parseItems<Raw>(text: string): Raw[] | undefined {
  return (parseJson(text.replace(BULK, '"unread":null')) ?? parseJson(text)) as Raw[] | undefined;
}
