import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { onExit } from "signal-exit";

export const ROOT = path.resolve(import.meta.dirname, "../..");
export const ENTRY = path.join(ROOT, "dist/skewboard.cjs");

export interface RunOptions {
  env?: Record<string, string | undefined>;
  input?: string | Buffer;
  /** The script to run, if not the checkout's build. */
  entry?: string;
  cwd?: string;
}

/** An empty home, so that no kubeconfig, settings or support dates of the developer's are found. */
const HOME = mkdtempSync(path.join(os.tmpdir(), "skewboard-home-"));
onExit(() => rmSync(HOME, { recursive: true, force: true }));
export const CLEAN_ENV = { PATH: process.env.PATH, HOME, KUBECONFIG: path.join(HOME, "no-kubeconfig") };

export function launch(args: string[], { env, input, entry = ENTRY, cwd = HOME }: RunOptions = {}) {
  const child = spawn(process.execPath, [entry, ...args], {
    cwd,
    env: { NODE_ENV: "production", ...CLEAN_ENV, ...env },
  });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  child.stdin.end(input);
  const forget = onExit(() => void child.kill("SIGKILL"));
  const closed = once(child, "close").then(([code]) => {
    forget();
    return code as number | null;
  });
  return { child, output, closed };
}

/** Runs a command of the production build to its end. */
export async function runSkewboard(args: string[], options: RunOptions = {}) {
  const { output, closed } = launch(args, options);
  return { code: await closed, ...output };
}

/** The `env` for commands and servers that are to share a history. */
export function ownDataFolder() {
  return { SKEWBOARD_DATA_DIR: mkdtempSync(path.join(HOME, "data-")) };
}

/** Serves the production build, on a free port and with an empty data folder unless they are given. */
export async function startSkewboard(args: string[] = [], options: RunOptions = {}) {
  const env = { ...ownDataFolder(), ...options.env };
  const flags = args[0] === "serve" ? args.slice(1) : args;
  const { child, output, closed } = launch(["serve", "--port", "0", ...flags], { ...options, env });
  const url = await new Promise<string>((resolve, reject) => {
    child.stdout.on("data", () => {
      const found = /Skewboard is at (\S+)\n/.exec(output.stdout)?.[1];
      if (found) resolve(found);
    });
    closed.then((code) => reject(new Error(`Skewboard exited with ${code}:\n${output.stderr}`)));
  });
  return {
    url,
    pid: child.pid as number,
    output,
    /** Gives the exit code. */
    stop(signal: NodeJS.Signals = "SIGTERM") {
      child.kill(signal);
      return closed;
    },
  };
}

export type RunningSkewboard = Awaited<ReturnType<typeof startSkewboard>>;
