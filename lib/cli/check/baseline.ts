import { readFile } from "node:fs/promises";
import { Readable } from "node:stream";
import { againstBaseline, earlierOf } from "@/lib/core/assess/baseline";
import type { EarlierReadiness } from "@/lib/core/assess/baseline-schema";
import type { Readiness } from "@/lib/core/assess/schema";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { note } from "../terminal";

export async function openBaseline(path: string): Promise<EarlierReadiness[]> {
  const bytes = await readFile(path).catch(({ code }: NodeJS.ErrnoException) => {
    const cause = code === "ENOENT" ? "does not exist" : `cannot be read (${code})`;
    throw new Problem("bad-file", `The baseline ${path} ${cause}.`, "Check the path given to --baseline.");
  });
  return (await import("@/lib/sources/baseline")).readBaseline({ name: path, stream: Readable.from([bytes]) });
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
  if (others.length > 0) note(`the baseline also holds ${listOf(others)}, which this check leaves out.`);
  return pairs.map(({ now, earlier }) => againstBaseline(now, earlier));
}
