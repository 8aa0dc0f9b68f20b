// Asks for its arguments in turn, and tells its parent how long each took.
import { setTimeout as sleep } from "node:timers/promises";
import { get, timed } from "./measure";

const REST_MS = 100;

while (process.connected) {
  for (const url of process.argv.slice(2)) {
    process.send?.(await timed(() => get(url)));
    await sleep(REST_MS);
  }
}
