// A login plugin is often a script around a cloud's own tool, so ending only the plugin would leave that running.
import { type ChildProcess, execFileSync } from "node:child_process";
import { closeSync, openSync } from "node:fs";
import { groupBy } from "@/lib/core/common/collections";

const TOOL_OPTIONS = { encoding: "utf8", stdio: "pipe", timeout: 2000 } as const;

/**
 * Whether to spawn a process as `detached`. Its own process group is the surest way to end all that it starts, but
 * Node gives one only with a new session, in which a prompt can no longer reach the terminal.
 */
export function canDetach(): boolean {
  return process.platform !== "win32" && !succeeds(() => closeSync(openSync("/dev/tty", "r")));
}

/** Kills a process and all that it started. */
export function killTree(child: ChildProcess, isDetached: boolean): void {
  const { pid } = child;
  if (pid === undefined) return;
  const kill = (target: number): boolean => succeeds(() => process.kill(target, "SIGKILL"));
  // Once a process has ended, another may reuse its id. A group's id is not reused while the group has members.
  const isRunning = child.exitCode === null && child.signalCode === null;
  if (isDetached) kill(-pid);
  else if (!isRunning) return;
  else if (process.platform !== "win32") succeeds(() => familyOf(pid).forEach(kill));
  else succeeds(() => execFileSync("taskkill", ["/pid", String(pid), "/t", "/f"], TOOL_OPTIONS));
  child.kill("SIGKILL");
}

function familyOf(pid: number): Set<number> {
  const lines = execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], TOOL_OPTIONS).trim().split("\n");
  const processes = lines.map((line) => line.trim().split(/\s+/).map(Number));
  const byParent = groupBy(processes, ([, parent]) => parent);
  const family = new Set([pid]);
  for (const member of family) for (const [child = pid] of byParent.get(member) ?? []) family.add(child);
  return family;
}

/** A process may have ended already, and a system may lack a tool. Neither leaves anything more to try. */
function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}
