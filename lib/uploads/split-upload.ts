import { json } from "node:stream/consumers";
import * as z from "zod";
import { Problem } from "@/lib/core/common/problem";
import { formatNumber } from "@/lib/core/common/text";
import type { FileInput } from "@/lib/sources/file";
import { MOST_FILES } from "@/lib/sources/file/limits";

const partSchema = z
  .strictObject({ name: z.string().min(1).max(4096), bytes: z.int().min(0), folder: z.string().min(1).optional() })
  .refine(({ name, folder }) => folder === undefined || name.startsWith(`${folder}/`));

/** One of several files that were sent one after another in a single body. */
export type UploadPart = z.infer<typeof partSchema>;

export interface UploadLayout {
  readonly parts: readonly UploadPart[];
  /** For more files than a URL can list: the body starts with `parts` as JSON, and this is that JSON's size. */
  readonly manifest?: number;
}

/** Splits a body into its files. Read them in order; any may be left unfinished. The last gets all remaining bytes. */
export async function splitUpload(body: AsyncIterable<Uint8Array>, layout: UploadLayout): Promise<FileInput[]> {
  if (layout.manifest === undefined && layout.parts.length === 0) return [{ name: "the input", stream: body }];
  const between = rangesOf(body);
  let end = layout.manifest ?? 0;
  const parts = layout.manifest === undefined ? layout.parts : await readManifest(between(0, end));
  return parts.map(({ name, folder, bytes }, index) => {
    const start = end;
    end = index < parts.length - 1 ? start + bytes : Number.POSITIVE_INFINITY;
    return { name, folder, stream: between(start, end) };
  });
}

/** Gives the bytes between two offsets, and discards what lies before them. */
function rangesOf(body: AsyncIterable<Uint8Array>): (start: number, end: number) => AsyncIterable<Uint8Array> {
  const chunks = body[Symbol.asyncIterator]();
  let pending: Uint8Array = new Uint8Array();
  let offset = 0;

  return async function* (start, end) {
    while (offset < end) {
      if (pending.length === 0) {
        const next = await chunks.next();
        if (next.done) return;
        pending = next.value;
      }
      const isWanted = offset >= start;
      const piece = pending.subarray(0, (isWanted ? end : start) - offset);
      pending = pending.subarray(piece.length);
      offset += piece.length;
      if (isWanted) yield piece;
    }
  };
}

async function readManifest(bytes: AsyncIterable<Uint8Array>): Promise<UploadPart[]> {
  const { data } = z
    .array(partSchema)
    .max(MOST_FILES)
    .safeParse(await json(bytes).catch(() => null));
  if (data) return data;
  throw new Problem(
    "bad-parameter",
    `manifest: the body does not start with a list of at most ${formatNumber(MOST_FILES)} files.`,
    "docs/files.md gives its form.",
  );
}
