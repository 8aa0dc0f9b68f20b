import { type ChildProcess, spawn } from "node:child_process";
import { closeSync, openSync, readFileSync } from "node:fs";
import net from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { onExit } from "signal-exit";

/** A server that a test started. It ends with the test's process at the latest. */
export class Daemon {
  readonly #child: ChildProcess;
  readonly #ended: Promise<void>;
  #running = true;

  constructor(
    program: string,
    args: string[],
    readonly logFile: string,
  ) {
    const log = openSync(logFile, "a");
    this.#child = spawn(program, args, { stdio: ["ignore", log, log] });
    closeSync(log);
    const forget = onExit(() => this.signal("SIGKILL"));
    this.#ended = new Promise((resolve) => {
      this.#child.once("close", () => {
        this.#running = false;
        forget();
        resolve();
      });
    });
  }

  signal(signal: NodeJS.Signals): void {
    this.#child.kill(signal);
  }

  async kill(): Promise<void> {
    this.signal("SIGKILL");
    await this.#ended;
  }

  /** Polls until `check` holds. A check that rejects counts as "not yet", since a starting server refuses. */
  async until(what: string, check: () => Promise<boolean>): Promise<void> {
    const deadline = Date.now() + 120_000;
    let cause: unknown;
    while (this.#running && Date.now() < deadline) {
      try {
        if (await check()) return;
      } catch (error) {
        cause = error;
      }
      await sleep(100);
    }
    const log = readFileSync(this.logFile, "utf8").slice(-3000);
    throw new Error(`Gave up waiting until ${what}. The log ends:\n${log}`, { cause });
  }
}

/** From below the ephemeral range, so that no outgoing connection takes it while its server restarts. */
export async function freePort(): Promise<number> {
  const port = 15_000 + Math.floor(Math.random() * 15_000);
  const server = net.createServer();
  const free = await new Promise<boolean>((resolve) => {
    server.once("error", () => resolve(false));
    server.listen(port, "127.0.0.1", () => server.close(() => resolve(true)));
  });
  return free ? port : freePort();
}
