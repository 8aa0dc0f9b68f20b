import { scoped } from "../abort";
import { parseJson, textOf } from "./body";
import type { Client } from "./client";
import { badResponse, hasCode } from "./problems";

export interface Named {
  metadata?: { name?: string; namespace?: string; resourceVersion?: string };
}

/** Objects of one kind, and what is kept of each. */
export interface Collection<Raw extends Named, Kept> {
  readonly path: string;
  readonly labelSelector?: string;
  /** As a permission names it: "pods in kube-system". */
  readonly title: string;
  /** Null for an object that is of no interest. */
  keep(raw: Raw): Kept | null;
}

export interface Listing<Kept> {
  readonly items: Kept[];
  readonly resourceVersion: string;
}

export interface ListOptions {
  readonly signal?: AbortSignal;
  /** `total` is null where the server does not tell. */
  readonly onPage?: (read: number, total: number | null) => void;
}

interface Page<Raw> {
  metadata: { resourceVersion?: string; continue?: string; remainingItemCount?: number };
  items: Raw[] | null;
}

interface PendingPage<Raw> {
  /** The next page's token, if the first bytes show it. */
  readonly earlyToken: Promise<string | undefined>;
  readonly page: Promise<Page<Raw>>;
}

/** client-go's size. A page of large nodes is parsed in some tens of milliseconds. */
const PAGE_SIZE = 500;
const MOST_ATTEMPTS = 3;
const EARLY_TOKEN = /^\{(?:"\w+":"[^"]*",)*"metadata":\{[^{}]*"continue":"([^"\\]+)"/;

/** The whole collection as of one moment, or a failure: never a part of it. */
export async function list<Raw extends Named, Kept>(
  client: Client,
  collection: Collection<Raw, Kept>,
  { signal, onPage }: ListOptions = {},
): Promise<Listing<Kept>> {
  for (let attempt = 1; ; attempt++) {
    try {
      return await scoped(signal, (scope) => listOnce(client, collection, { signal: scope, onPage }));
    } catch (error) {
      // The error offers a token to go on with, but the pages would then be from different moments.
      if (!hasCode(error, "history-expired") || attempt === MOST_ATTEMPTS) throw error;
    }
  }
}

async function listOnce<Raw extends Named, Kept>(
  client: Client,
  collection: Collection<Raw, Kept>,
  { signal, onPage }: ListOptions,
): Promise<Listing<Kept>> {
  const request = (token?: string): PendingPage<Raw> => requestPage(client, collection, token, signal);
  const kept: Kept[] = [];
  let read = 0;
  let pending = request();
  for (;;) {
    // The token precedes the items, so the server can prepare one page while we take in the one before.
    const earlyToken = await pending.earlyToken;
    const next = earlyToken ? request(earlyToken) : null;
    const { metadata, items } = await pending.page;
    for (const raw of items ?? []) {
      const item = collection.keep(raw);
      if (item !== null) kept.push(item);
    }
    read += items?.length ?? 0;
    const remaining = metadata.continue ? metadata.remainingItemCount : 0;
    onPage?.(read, remaining === undefined ? null : read + remaining);
    if (!metadata.continue) return { items: kept, resourceVersion: metadata.resourceVersion ?? "" };
    pending = next ?? request(metadata.continue);
  }
}

function requestPage<Raw extends Named>(
  client: Client,
  { path, labelSelector, title }: Collection<Raw, unknown>,
  token: string | undefined,
  signal: AbortSignal | undefined,
): PendingPage<Raw> {
  const action = `list ${title}`;
  const query = { labelSelector, limit: String(PAGE_SIZE), continue: token };
  let announce: (token: string | undefined) => void;
  const earlyToken = new Promise<string | undefined>((resolve) => {
    announce = resolve;
  });
  const page = client.get({ path, query, action, signal }, async (body) => {
    const text = await textOf(body, (start) => announce(EARLY_TOKEN.exec(start.toString("utf8", 0, 4096))?.[1]));
    const answer = parseJson(text) as Partial<Page<Raw>> | undefined;
    // Anything else taken for a list would read as a cluster with nothing in it.
    if (answer?.metadata && (Array.isArray(answer.items) || answer.items === null)) return answer as Page<Raw>;
    throw badResponse(action, "is not a Kubernetes list");
  });
  // A failure is reported by whoever awaits the page.
  page.catch(() => announce(undefined));
  return { earlyToken, page };
}
