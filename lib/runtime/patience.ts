import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 600;

/** Waits a moment for `work`, which then goes on alone. A screen shows what there is by then, and asks again. */
export async function brieflyAwait(work: Promise<unknown>): Promise<void> {
  await Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);
}
