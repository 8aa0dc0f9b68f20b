// The refreshed support dates, in the user's data folder.
import { randomUUID } from "node:crypto";
import { mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import path from "node:path";
import * as z from "zod";
import { Problem } from "@/lib/core/common/problem";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { overlay } from "@/lib/core/reference/overlay";
import type { Lifecycle } from "@/lib/core/reference/types";
import { dataFolder, type Env } from "../data-folder";

export interface LoadedLifecycle {
  readonly lifecycle: Lifecycle;
  readonly notices: string[];
}

const FORMAT = 1;
const day = z.iso.date().nullable();
const laterFormat = z.object({ format: z.number().gt(FORMAT) });
// `corrected` is not read from the file, so that only the running Skewboard's own corrections count.
const release = z.object({
  cycle: z.string(),
  released: day,
  end: day,
  extendedEnd: day,
  latest: z.string().optional(),
});
const fileSchema = z.object({
  format: z.literal(FORMAT),
  asOf: z.iso.date(),
  products: z.record(z.string(), z.array(release)),
});

export function lifecyclePath(env: Env, platform: NodeJS.Platform = process.platform): string {
  return path.join(dataFolder(env, platform), "lifecycle.json");
}

/** The bundled dates, or the downloaded ones if those are newer. An unusable file gives a notice, not an error. */
export async function loadLifecycle(env: Env = process.env): Promise<LoadedLifecycle> {
  const file = lifecyclePath(env);
  const bundled = (...notices: string[]): LoadedLifecycle => ({ lifecycle: BUNDLED_LIFECYCLE, notices });
  const unusable = (why: string): LoadedLifecycle =>
    bundled(`${file} ${why}, so the bundled support dates are used. Run \`skewboard lifecycle update\` to replace it.`);

  let content: unknown;
  try {
    const bytes = await readFile(file);
    // Most runs have no such file, and start faster without the decoder.
    const { decode } = await import("@/lib/text/decode");
    content = JSON.parse(decode(bytes));
  } catch (error) {
    if (error instanceof SyntaxError) return unusable("is damaged");
    const code = codeOf(error);
    return code === "ENOENT" || code === "ENOTDIR" ? bundled() : unusable(`cannot be read (${code})`);
  }
  if (laterFormat.safeParse(content).success) return unusable("was written by a later Skewboard");
  const { data: saved } = fileSchema.safeParse(content);
  if (!saved) return unusable("is damaged");
  return saved.asOf < BUNDLED_LIFECYCLE.asOf
    ? bundled()
    : { lifecycle: overlay(BUNDLED_LIFECYCLE, saved), notices: [] };
}

/** Replaces the file atomically, and returns its path. */
export async function saveLifecycle(lifecycle: Lifecycle, env: Env): Promise<string> {
  const file = lifecyclePath(env);
  const draft = `${file}.${randomUUID()}.tmp`;
  try {
    await mkdir(path.dirname(file), { recursive: true });
    try {
      await writeFile(draft, `${JSON.stringify({ format: FORMAT, ...lifecycle }, null, 2)}\n`, { flush: true });
      await rename(draft, file);
    } finally {
      await rm(draft, { force: true });
    }
  } catch (error) {
    throw new Problem(
      "lifecycle-unwritable",
      `The support dates cannot be written to ${file} (${codeOf(error)}).`,
      "Set SKEWBOARD_DATA_DIR to a folder that you can write to.",
    );
  }
  return file;
}

function codeOf(error: unknown): string {
  return error instanceof Error && "code" in error ? String(error.code) : String(error);
}
