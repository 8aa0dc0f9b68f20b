import { fork } from "node:child_process";
import { once } from "node:events";
import path from "node:path";
import { insist } from "./measure";

/**
 * Asks for these URLs in turn while `work` runs, and gives each request's time in milliseconds. It asks from a process
 * of its own, or the time that this one spends as a fake API server would count as Skewboard's.
 */
export async function timesOfRequests(urls: readonly string[], work: () => Promise<unknown>): Promise<number[]> {
  const child = fork(path.join(import.meta.dirname, "bystander-process.ts"), urls);
  const times: number[] = [];
  child.on("message", (time) => times.push(Number(time)));
  try {
    await Promise.race([once(child, "message"), once(child, "exit")]);
    await work();
    insist(child.exitCode === null, "the bystander's requests are all answered");
    // The request that is under way may be the slowest.
    await Promise.race([once(child, "message"), once(child, "exit")]);
    // The first one loaded this client's own code.
    return times.slice(1);
  } finally {
    child.kill();
  }
}
