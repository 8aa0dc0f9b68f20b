import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, writeFileSync } from "node:fs";
import path from "node:path";
import { onExit } from "signal-exit";
import { CLEAN_ENV } from "./skewboard";
import { ensureTool, type Tool } from "./tools";

export interface ScriptRun {
  code: number | null;
  stdout: string;
  stderr: string;
}

interface ScriptOptions {
  env?: Record<string, string>;
  /** Besides kubectl. */
  tools?: readonly Tool[];
}

/** Runs a plan's script in Bash with the real tools, and answers y to each question. Its pauses are cut short. */
export async function runScript(script: string, { env, tools = [] }: ScriptOptions = {}): Promise<ScriptRun> {
  const folder = mkdtempSync(path.join(CLEAN_ENV.HOME, "script-"));
  writeFileSync(path.join(folder, "plan.sh"), script);
  writeFileSync(path.join(folder, "pauses.sh"), "sleep() { command sleep 0.2; }\n");
  const folders = ["kubectl-1.34" as const, ...tools].map((tool) => path.dirname(ensureTool(tool)));
  const child = spawn("bash", ["plan.sh"], {
    cwd: folder,
    env: {
      ...CLEAN_ENV,
      NODE_ENV: "production",
      PATH: [...folders, CLEAN_ENV.PATH].join(path.delimiter),
      BASH_ENV: path.join(folder, "pauses.sh"),
      ...env,
    },
  });
  const forget = onExit(() => void child.kill("SIGKILL"));
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"] as const) {
    child[name].setEncoding("utf8").on("data", (text: string) => {
      output[name] += text;
    });
  }
  child.stdin.end("y\n".repeat(100));
  const [code] = await once(child, "close");
  forget();
  return { code, ...output };
}
