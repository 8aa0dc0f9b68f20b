import type { Fleet } from "@/lib/runtime/fleet";
import { HEARTBEAT_MS } from "./event-timing";
import type { Route } from "./route";
import { Reply } from "./route";

/** A viewer this far behind is not reading; it is dropped, and catches up when it reconnects. */
const MOST_QUEUED = 1000;

export const eventsRoute: Route<Reply> = {
  docs: { summary: "An event whenever a cluster changes", text: "text/event-stream" },
  // The second header keeps nginx from holding events back.
  answer: ({ fleet }) =>
    new Reply(eventStream(fleet), { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" }),
};

function eventStream(fleet: Fleet): ReadableStream<Uint8Array> {
  const encoder = new TextEncoder();
  let release: (() => void) | undefined;
  return new ReadableStream({
    start(controller) {
      const send = (text: string): void => {
        controller.enqueue(encoder.encode(`${text}\n\n`));
        if ((controller.desiredSize ?? 0) > -MOST_QUEUED) return;
        release?.();
        controller.close();
      };
      const unsubscribe = fleet.subscribe(({ source }) => send(`data: ${JSON.stringify({ cluster: source.name })}`));
      const heartbeat = setInterval(() => send("event: heartbeat\ndata: {}"), HEARTBEAT_MS);
      release = () => {
        unsubscribe();
        clearInterval(heartbeat);
      };
      send("retry: 1000");
    },
    cancel: () => release?.(),
  });
}
