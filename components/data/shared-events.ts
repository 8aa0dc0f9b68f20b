// A browser allows six connections to a server, and an event stream occupies one permanently. So one window holds the
// stream and passes its events to the others. Web Locks could choose that window, but they are not available over plain
// HTTP.
import { HEARTBEAT_MS } from "@/lib/server/routes/event-timing";

const SILENCE_MS = 3 * HEARTBEAT_MS;
const RECONNECT_MS = 1500;

/**
 * Changes may have been missed before `opened`. `dozed` means that this window has been hidden, and so without events,
 * for a long time.
 */
type ServerEvent = { type: "opened" | "heartbeat" | "lost" | "dozed" } | { type: "changed"; cluster: string };

interface Message {
  /** When the sender opened the stream. If two windows have one open, the one that opened it later keeps it. */
  since: number;
  event: ServerEvent | { type: "taken" } | { type: "released" };
}

/** Tells `listener` of the server's events while this window is visible. Gives the function that stops it. */
export function followServer(listener: (event: ServerEvent) => void): () => void {
  const windows = new BroadcastChannel("skewboard.events");
  let stream: EventSource | null = null;
  let since = 0;
  let timer: number | undefined;

  const after = (milliseconds: number, act: () => void): void => {
    clearTimeout(timer);
    timer = window.setTimeout(act, milliseconds);
  };
  const tellOthers = (event: Message["event"]): void => windows.postMessage({ since, event } satisfies Message);
  const close = (): void => {
    stream?.close();
    stream = null;
  };
  const hear = (event: ServerEvent): void => {
    after(SILENCE_MS, giveUp);
    listener(event);
  };
  const share = (event: ServerEvent): void => {
    tellOthers(event);
    hear(event);
  };
  const giveUp = (): void => {
    if (stream) tellOthers({ type: "lost" });
    close();
    listener({ type: "lost" });
    after(RECONNECT_MS, take);
  };
  const take = (): void => {
    close();
    since = Date.now() + Math.random();
    tellOthers({ type: "taken" });
    after(SILENCE_MS, giveUp);
    stream = new EventSource("/api/v1/events");
    stream.onerror = giveUp;
    stream.onopen = () => share({ type: "opened" });
    stream.onmessage = ({ data }: MessageEvent<string>) =>
      share({ type: "changed", cluster: (JSON.parse(data) as { cluster: string }).cluster });
    stream.addEventListener("heartbeat", () => share({ type: "heartbeat" }));
  };
  const release = (): void => {
    // This is announced even while reconnecting, when there is no stream, because the other windows still wait for this
    // one.
    if (since > 0) tellOthers({ type: "released" });
    since = 0;
    close();
    after(SILENCE_MS, () => listener({ type: "dozed" }));
  };

  windows.onmessage = ({ data: { event, since: theirs } }: MessageEvent<Message>) => {
    if (document.hidden || (stream && theirs < since)) return;
    close();
    since = 0;
    if (event.type === "released") take();
    else if (event.type === "taken") after(SILENCE_MS, giveUp);
    else hear(event);
  };
  const followVisibility = (): void => (document.hidden ? release() : take());
  followVisibility();
  document.addEventListener("visibilitychange", followVisibility);
  return () => {
    document.removeEventListener("visibilitychange", followVisibility);
    release();
    clearTimeout(timer);
    windows.close();
  };
}
