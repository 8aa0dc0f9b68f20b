import { eventStream } from "@/lib/server/routes/event-stream";
import { route } from "@/lib/server/routes/route";

export const GET = route(
  // The second header keeps nginx from holding events back.
  ({ fleet }) =>
    new Response(eventStream(fleet), { headers: { "Content-Type": "text/event-stream", "X-Accel-Buffering": "no" } }),
);
