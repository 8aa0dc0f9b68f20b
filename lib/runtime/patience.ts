import { setTimeout as sleep } from "node:timers/promises";

const PATIENCE_MS = 600;

/**
 * Waits briefly for `work`, which carries on in the background if it takes longer. A screen shows what is ready by
 * then, and asks again.
 */
export async function brieflyAwait(work: Promise<unknown>): Promise<void> {
  await Promise.race([work, sleep(PATIENCE_MS, undefined, { ref: false })]);
}
