import { detailOf } from "@/lib/core/common/problem";
import { inTurn } from "@/lib/runtime/limits";
import { pause } from "../abort";
import { type Collection, type ListOptions, list } from "../http/list";
import { badResponse, hasCode } from "../http/problems";
import { watch } from "../http/watch";
import { checkServer, deliversEvents, type Link } from "./link";
import type { Part } from "./live-cluster";
import type { Store } from "./store";
import { backoff } from "./timing";

export interface ReflectorOptions<Kept> {
  readonly part: Part;
  readonly collection: Collection<Kept>;
  readonly store: Store<Kept>;
  readonly onPage?: ListOptions["onPage"];
  /** Runs beside each list, and is awaited before the store takes the list in. */
  readonly whileListing?: (listing: Promise<unknown>) => Promise<void>;
  /** Called when the store is known to hold every change up to the time `asOf`. */
  readonly onCurrent: (asOf: number) => void;
}

/** After a failure, the shortest possible watch is asked for. Once it ends cleanly, all missed events have arrived. */
const CATCH_UP_SECONDS = 1;

/** Keeps a store equal to a collection on the server, by listing and then watching. */
export class Reflector<Kept> {
  readonly #nextDelay: () => number;
  #resourceVersion = "";
  #isBroken = false;
  #confirmedAt = 0;

  constructor(
    private readonly link: Link,
    private readonly options: ReflectorOptions<Kept>,
  ) {
    this.#nextDelay = backoff(link.timing);
  }

  /** Rejects when a list fails, or when the signal aborts. */
  async run(): Promise<never> {
    const { timing, signal } = this.link;
    await inTurn("inventory", () => this.#list(), signal);
    for (;;) {
      const pollAt = Date.now() + timing.pollEveryMs;
      const error = await this.#watchWhilePossible();
      if (error) await pause(isRefusal(error) ? pollAt - Date.now() : this.#nextDelay(), signal);
      await this.#list();
    }
  }

  async #list(): Promise<void> {
    const { client, signal } = this.link;
    const { collection, store, onPage, whileListing } = this.options;
    const keep: Collection<Kept>["keep"] = (object) => {
      const { key, item } = collection.keep(object);
      return { key, item: item === null ? null : store.reuse(key, item) };
    };
    const listing = list(client, { ...collection, keep }, { signal, onPage });
    const [{ items, resourceVersion, asOf }] = await Promise.all([listing, whileListing?.(listing)]);
    signal.throwIfAborted();
    store.replace(items);
    this.#resourceVersion = resourceVersion;
    this.#confirm(asOf);
  }

  #confirm(asOf: number = Date.now()): void {
    this.#isBroken = false;
    this.#confirmedAt = Date.now();
    this.options.onCurrent(asOf);
  }

  /** Watches until a new list is needed, and returns the error that showed this, if there was one. */
  async #watchWhilePossible(): Promise<unknown> {
    const { cluster, timing, signal } = this.link;
    for (;;) {
      try {
        if ((await this.#watchOnce()) === "events-lost") return undefined;
        // Behind a proxy that cuts every watch short, listing is the only way to learn that the store is current.
        if (Date.now() - this.#confirmedAt > timing.pollEveryMs / 2) return undefined;
      } catch (error) {
        signal.throwIfAborted();
        if (isRefusal(error)) return error;
        const isExpired = hasCode(error, "history-expired");
        if (!isExpired) cluster.doubt(detailOf(error), [this.options.part]);
        // The server may be down, or another cluster may now answer at its address. If this throws, the reflector stops.
        await checkServer(this.link);
        // A second failure in a row leads to a new list, since the cause may be an event that never parses or a proxy
        // that cannot stream.
        if (isExpired || this.#isBroken) return error;
        this.#isBroken = true;
        await pause(this.#nextDelay(), signal);
      }
    }
  }

  async #watchOnce(): Promise<"ended" | "events-lost"> {
    const { client, cluster, timing, signal } = this.link;
    const { collection, store } = this.options;
    const seconds = this.#isBroken ? CATCH_UP_SECONDS : Math.round(timing.watchSeconds * (1 - Math.random() / 4));
    const earliestEnd = Date.now() + timing.shortestWatchMs;
    const fullEnd = Date.now() + seconds * 1000 * timing.fullWatchShare;
    let hadEvent = false;
    await watch(client, collection, {
      resourceVersion: this.#resourceVersion,
      seconds,
      graceMs: timing.watchGraceMs,
      signal,
      onEvent: ({ type, object }) => {
        if (type !== "BOOKMARK") {
          const { key, item } = collection.keep(object);
          store.put(key, type === "DELETED" ? null : item);
          cluster.lastEventAt = Date.now();
        }
        this.#resourceVersion = object.metadata?.resourceVersion ?? this.#resourceVersion;
        hadEvent = true;
        if (!this.#isBroken) this.#confirm();
      },
    });
    signal.throwIfAborted();
    if (!hadEvent && Date.now() < earliestEnd) throw badResponse(`watch ${collection.title}`, "ended at once");
    if (Date.now() >= fullEnd) {
      const isWorking = await deliversEvents(this.link);
      signal.throwIfAborted();
      if (!isWorking) return "events-lost";
      this.#confirm();
    }
    await pause(earliestEnd - Date.now(), signal);
    return "ended";
  }
}

/** True if the server forbids, lacks or throttles watches. Listing may still work. */
function isRefusal(error: unknown): boolean {
  return hasCode(error, "forbidden", "not-served", "throttled");
}
