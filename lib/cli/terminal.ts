import type { ProblemDetail } from "@/lib/core/common/problem";
import { printable } from "@/lib/core/common/text";
import type { OnProgress } from "@/lib/sources/source";
import { layoutOf } from "./layout";

/** Resolves once written, so that exiting cannot cut a pipe short. */
export function print(text: string): Promise<void> {
  return new Promise((resolve) => process.stdout.write(text, () => resolve()));
}

/**
 * JSON escapes only some of the characters that can control a terminal. This escapes the rest, which does not change
 * what the JSON parses to.
 */
export function harmlessJson(json: string): string {
  return json.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, printable);
}

export function printJson(value: unknown): Promise<void> {
  return print(`${harmlessJson(JSON.stringify(value, null, 2))}\n`);
}

/** Piped output gets the strings exactly as reported. In a terminal, control characters are escaped. */
export function printCsv(csv: string): Promise<void> {
  return print(process.stdout.isTTY ? csv.split("\r\n").map(printable).join("\n") : csv);
}

export function tell(text: string): void {
  process.stderr.write(`${printable(text)}\n`);
}

export function note(text: string): void {
  tell(`note: ${text}`);
}

export function tellProblem({ message, hint }: ProblemDetail, cluster?: string): void {
  const { paint } = layoutOf(process.stderr);
  process.stderr.write(`${paint("error:", "red")} ${paint(cluster ? `${cluster}: ${message}` : message)}\n`);
  if (hint) tell(`  ${hint}`);
}

const QUIET_MS = 1000;
const LOGGED_EVERY_MS = 3000;

/** Shows the progress of slow `work`: as one updating line on a terminal, and as a line every few seconds in a log. */
export async function withProgress<T>(work: (onProgress: OnProgress) => Promise<T>): Promise<T> {
  const { stderr } = process;
  let latest = "";
  let shown = false;
  const timer = setInterval(
    () => {
      const line = printable(`Reading${latest ? ` ${latest}` : ""}...`);
      stderr.write(stderr.isTTY ? `\r\x1b[K${line.slice(0, (stderr.columns || 80) - 1)}` : `${line}\n`);
      shown = true;
    },
    stderr.isTTY ? QUIET_MS / 2 : LOGGED_EVERY_MS,
  );
  try {
    return await work((text) => {
      latest = text;
    });
  } finally {
    clearInterval(timer);
    if (shown && stderr.isTTY) stderr.write("\r\x1b[K");
  }
}
