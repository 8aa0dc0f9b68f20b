import { parseJson } from "@/lib/core/common/json";
import { linesOf } from "./body";
import type { Client } from "./client";
import type { Collection } from "./list";
import { badResponse, type Status } from "./problems";

const EVENT_TYPES = ["ADDED", "MODIFIED", "DELETED", "BOOKMARK"] as const;

export interface WatchEvent {
  readonly type: (typeof EVENT_TYPES)[number];
  readonly object: { readonly metadata?: { readonly resourceVersion?: string } };
}

export interface WatchOptions {
  /** Watches only the object with this name. */
  readonly name?: string;
  readonly resourceVersion: string;
  /** The watch's timeoutSeconds, after which the server closes it. */
  readonly seconds: number;
  /** How long past `seconds` the watch counts as dead. Also how long to retry a busy server before the watch starts. */
  readonly graceMs: number;
  readonly signal: AbortSignal;
  readonly onEvent: (event: WatchEvent) => void;
}

/** One watch request. It resolves only if the server closed it cleanly and every line was understood. */
export function watch(
  client: Client,
  { path, labelSelector, title }: Collection<unknown>,
  { name, resourceVersion, seconds, graceMs, signal, onEvent }: WatchOptions,
): Promise<void> {
  const action = `watch ${title}`;
  const query = {
    labelSelector,
    fieldSelector: name && `metadata.name=${name}`,
    watch: "true",
    allowWatchBookmarks: "true",
    resourceVersion,
    timeoutSeconds: String(seconds),
  };
  const timeoutMs = seconds * 1000 + graceMs;
  const request = { path, query, action, signal, timeoutMs, timedFromAnswer: true, patienceMs: graceMs };
  return client.get(request, async (body, toProblem) => {
    for await (const line of linesOf(body, action)) {
      const event = parseJson(line) as { type?: string; object?: WatchEvent["object"] & Status } | undefined;
      if (event?.type === "ERROR") throw toProblem(event.object ?? {});
      const type = EVENT_TYPES.find((known) => known === event?.type);
      if (!type || !event?.object?.metadata) throw badResponse(action, "held a line that is not an event");
      onEvent({ type, object: event.object });
    }
  });
}
