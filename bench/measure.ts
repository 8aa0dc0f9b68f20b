import { readFileSync } from "node:fs";
import { get as httpGet, type IncomingMessage, type RequestOptions } from "node:http";
import { text } from "node:stream/consumers";
import { runSkewboard } from "@/e2e/support/skewboard";

export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export async function repeated<T>(count: number, work: (round: number) => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < count; round++) results.push(await work(round));
  return results;
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** A process's resident memory in MiB, now or at its peak. Linux only. */
export function memoryOf(pid: number, which: "now" | "peak"): number {
  const field = which === "peak" ? "VmHWM" : "VmRSS";
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}

/** The CPU time that a process has used. Linux only, where it is counted in hundredths of a second. */
export function cpuSecondsOf(pid: number): number {
  const [user, system] = readFileSync(`/proc/${pid}/stat`, "utf8")
    .replace(/^.*\) /s, "")
    .split(" ")
    .slice(11, 13);
  return (Number(user) + Number(system)) / 100;
}

const TELL_USAGE = `process.on("exit",()=>console.error("usage",JSON.stringify(process.resourceUsage())))`;

/** A whole process, from its start to its exit. */
export async function command(args: string[]): Promise<{ ms: number; cpuMs: number; mib: number; stdout: string }> {
  const start = performance.now();
  const env = { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(TELL_USAGE)}` };
  const { code, stdout, stderr } = await runSkewboard(args, { env });
  if (code === 2) throw new Error(stderr);
  const usage: NodeJS.ResourceUsage = JSON.parse(/^usage (.*)/m.exec(stderr)?.[1] ?? "");
  const cpuMs = (usage.userCPUTime + usage.systemCPUTime) / 1000;
  return { ms: performance.now() - start, cpuMs, mib: usage.maxRSS / 1024, stdout };
}

/** A busy server may close an idle connection just as it is used again. */
export const ON_NEW_CONNECTION: RequestOptions = { agent: false };

/** Not `fetch`, whose garbage makes this process pause for longer than the requests that it times. */
export async function get(url: string, options: RequestOptions = {}): Promise<string> {
  const response = await new Promise<IncomingMessage>((resolve, reject) =>
    httpGet(url, options, resolve).on("error", reject),
  );
  const body = await text(response);
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}: ${body}`);
  return body;
}

/** A quick answer counts only if it is the right one. */
export function insist(condition: boolean, what: string): void {
  if (!condition) throw new Error(`The benchmark expected that ${what}.`);
}
