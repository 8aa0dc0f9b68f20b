import type { Fleet } from "@/lib/runtime/fleet";
import { HEARTBEAT_MS } from "./event-timing";
import { IGNORED_PARAMETERS } from "./parameters";
import { Reply } from "./reply";
import { route } from "./route";

/** A viewer this far behind is not reading; it is dropped, and catches up when it reconnects. */
const MOST_QUEUED = 1000;

/** X-Accel-Buffering keeps nginx from buffering the events. */
const HEADERS = { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" };

export const eventRoutes = {
  "GET /api/v1/events": route(IGNORED_PARAMETERS, (fleet) => new Reply(eventStream(fleet), HEADERS)),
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
