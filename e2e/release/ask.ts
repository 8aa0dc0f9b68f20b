// Puts questions to a build from outside, as a user's program would. `folder` holds the files that they name.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { gunzipSync } from "node:zlib";
import { load, loadAll } from "js-yaml";
import type { KubeObject } from "../support/cluster-api";
import { ownDataFolder, type RunningSkewboard, runSkewboard, startSkewboard } from "../support/skewboard";
import { ensureTool } from "../support/tools";
import { csvFacts, helpFacts, jsonFacts, junitFacts, metricFacts } from "./facts";
import type { Answer, Ask } from "./pin";

/** Every pin is judged on this day, so that none changes with the calendar. */
export const AS_OF = ["--as-of", "2026-01-15"];

export const entryOf = (checkout: string): string => path.join(checkout, "dist/skewboard.cjs");

/** Splits "words < file" into the words and the file's content. */
function parseQuestion(question: string, folder: string): { words: string[]; input?: Buffer<ArrayBuffer> } {
  const [line = "", file] = question.split(" < ");
  return { words: line.split(" "), input: file ? readFileSync(path.join(folder, file)) : undefined };
}

function withFacts(answer: Answer, ...facts: string[]): Answer {
  return { ...answer, facts: [...facts, ...answer.facts] };
}

/** A data folder with a copy of the pin's history, since a later build migrates the file. */
function storedHistory(folder: string): { SKEWBOARD_DATA_DIR: string } {
  const env = ownDataFolder();
  const stored = path.join(folder, "history.sqlite.gz");
  if (existsSync(stored)) {
    writeFileSync(path.join(env.SKEWBOARD_DATA_DIR, "history.sqlite"), gunzipSync(readFileSync(stored)));
  }
  return env;
}

const JUDGING_COMMANDS = ["nodes", "addons", "check", "fleet", "verify", "diff"];

export function askCommands(checkout: string, folder: string): Ask {
  const options = { entry: entryOf(checkout), cwd: folder, env: storedHistory(folder) };
  return async (question) => {
    const { words, input } = parseQuestion(question, folder);
    const [command = ""] = words;
    const day = JUDGING_COMMANDS.includes(command) && !words.includes("--as-of") ? AS_OF : [];
    const { code, stdout } = await runSkewboard([...words, ...day], { ...options, input });
    const read = (): Answer => {
      if (stdout === "") return { facts: ["no output"] };
      if (words.includes("--help")) return helpFacts(stdout);
      if (words.includes("json")) return jsonFacts(command, stdout);
      if (words.includes("csv")) return csvFacts(command, stdout);
      return words.includes("junit") ? junitFacts(stdout) : { facts: ["some output"] };
    };
    return withFacts(read(), `exit ${code}`);
  };
}

export function serveForRoutes(checkout: string, folder: string): Promise<RunningSkewboard> {
  const flags = ["--host", "127.0.0.1", "-f", "blocked.txt.gz", "--config", "settings.yaml", ...AS_OF];
  return startSkewboard(flags, { entry: entryOf(checkout), cwd: folder });
}

export function serveHistory(checkout: string, folder: string): Promise<RunningSkewboard> {
  const options = { entry: entryOf(checkout), cwd: folder, env: storedHistory(folder) };
  return startSkewboard(["--kubeconfig", "retired.yaml", ...AS_OF], options);
}

export function askRoutes(server: RunningSkewboard, folder: string): Ask {
  return async (question) => {
    const {
      words: [method, target = ""],
      input,
    } = parseQuestion(question, folder);
    const url = new URL(target, server.url);
    const response = await fetch(url, { method, body: input });
    const type = response.headers.get("content-type")?.split(";")[0];
    const read = async (): Promise<Answer> => {
      if (type === "text/event-stream") return { facts: await heartbeatOf(response) };
      // Response.text() would drop a byte-order mark.
      const text = Buffer.from(await response.arrayBuffer()).toString();
      if (type === "application/json") return jsonFacts(response.ok ? url.pathname : "errors", text);
      if (type === "text/csv") return csvFacts(path.basename(url.pathname, ".csv"), text);
      return url.pathname === "/metrics" ? metricFacts(text) : { facts: [] };
    };
    return withFacts(await read(), `${response.status} ${type}`);
  };
}

async function heartbeatOf({ body }: Response): Promise<string[]> {
  let text = "";
  for await (const piece of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += piece;
    if (text.includes("event: heartbeat\n")) return ["heartbeat"];
  }
  return [];
}

export function runHelm(
  checkout: string,
  folder: string,
  args: string[],
): { status: number | null; stdout: string; stderr: string } {
  const env = { ...process.env, KUBECONFIG: "/nonexistent/kubeconfig" };
  const chart = path.join(checkout, "deploy/helm/skewboard");
  return spawnSync(ensureTool("helm"), [...args, chart], { cwd: folder, env, encoding: "utf8" });
}

export function askChart(checkout: string, folder: string): Ask {
  return async (question) => {
    const [, ...args] = question.split(" ");
    const { status, stdout, stderr } = runHelm(checkout, folder, args);
    if (status !== 0) return { facts: [`exit ${status}: ${stderr}`] };
    if (args[0] === "show") return { facts: ["exit 0"], json: { values: load(stdout) } };
    const objects = (loadAll(stdout) as (KubeObject | null)[]).flatMap((object) => object ?? []);
    return {
      facts: [
        "exit 0",
        ...objects.map(({ kind, metadata }) => `${kind} ${metadata?.name}`),
        // The values files mark what they set, so that a value that is accepted but ignored shows too.
        ...(stdout.match(/\bmarked-[a-z-]+|\balert: \w+/g) ?? []),
      ],
    };
  };
}
