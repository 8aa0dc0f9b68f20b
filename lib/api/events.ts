/** How often the event stream shows that the server is alive. */
export const HEARTBEAT_MS = 5000;
