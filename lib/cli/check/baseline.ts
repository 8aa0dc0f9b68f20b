import { readFile } from "node:fs/promises";
import { toDotPath } from "zod/v4/core";
import { againstBaseline, earlierOf } from "@/lib/core/assess/baseline";
import { baselineFileSchema, type EarlierReadiness } from "@/lib/core/assess/baseline-schema";
import type { Readiness } from "@/lib/core/assess/schema";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { decode } from "@/lib/text/decode";
import { tell } from "../terminal";

const HOW_TO_WRITE = "Write it with skewboard check -o json, and not over the file that the same command reads.";

export async function readBaseline(path: string): Promise<EarlierReadiness[]> {
  const refuse = (cause: string, hint: string = HOW_TO_WRITE): never => {
    throw new Problem("bad-file", `The baseline ${path} ${cause}.`, hint);
  };
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) =>
    refuse(code === "ENOENT" ? "does not exist" : `cannot be read (${code})`, "Check the path given to --baseline."),
  );
  const text = decode(bytes);
  if (text.trim() === "") refuse("is empty");
  const { data, error } = baselineFileSchema.safeParse(parsedOr(text, () => refuse("is not JSON, or is cut off")));
  if (data) return data.results;
  const [place] = error.issues.map((issue) => toDotPath(issue.path));
  return refuse(`is not the output of check: ${place || "results"} is missing or wrong`);
}

function parsedOr(text: string, otherwise: () => never): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return otherwise();
  }
}

/** A baseline may hold more clusters than are checked, so that one file serves a whole fleet. */
export function eachAgainstBaseline(
  results: readonly Readiness[],
  baseline: readonly EarlierReadiness[],
  owner: string | null,
): Readiness[] {
  const pairs = results.map((now) => ({ now, earlier: earlierOf(now, baseline, owner) }));
  const compared = new Set(pairs.map(({ earlier }) => earlier));
  const others = baseline.filter((earlier) => !compared.has(earlier)).map(({ cluster }) => cluster);
  if (others.length > 0) tell(`note: the baseline also holds ${listOf(others)}, which this check leaves out.`);
  return pairs.map(({ now, earlier }) => againstBaseline(now, earlier));
}
