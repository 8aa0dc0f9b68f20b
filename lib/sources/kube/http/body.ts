// Reads the body of an answer, within limits.
import { text } from "node:stream/consumers";
import { StringDecoder } from "node:string_decoder";
import { parseJson } from "@/lib/core/common/json";
import type { Problem } from "@/lib/core/common/problem";
import { badResponse } from "./problems";

export type Body = AsyncIterable<Buffer>;

const MIB = 1024 * 1024;

/** The most bytes that are read of each kind of answer, after unpacking. etcd stores no object above 1.5 MiB. */
export const LIMITS = {
  error: MIB,
  /** One line of a watch, or of any other answer that is read line by line. */
  line: 16 * MIB,
  page: 256 * MIB,
  /** The unparsed part of a page that is buffered while waiting for the end of an item. */
  pieceOfPage: 64 * MIB,
} as const;

export function tooLarge(action: string, mostBytes: number, what: string = "is"): Problem {
  return badResponse(action, `${what} larger than ${mostBytes / MIB} MiB`);
}

/** Gives the body as it is, and throws as soon as it passes `mostBytes`. */
export async function* limited(body: Body, mostBytes: number, action: string, what?: string): Body {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > mostBytes) throw tooLarge(action, mostBytes, what);
    yield chunk;
  }
}

export async function jsonOf(body: Body): Promise<unknown> {
  return parseJson(await text(body));
}

/** Every line that is not blank, the unfinished last one too. */
export async function* linesOf(body: Body, action: string): AsyncIterable<string> {
  const decoder = new StringDecoder();
  let unfinished = "";
  for await (const chunk of body) {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    if (unfinished.length > LIMITS.line) throw tooLarge(action, LIMITS.line, "held a line that is");
    for (const line of lines) if (line.trim()) yield line;
  }
  unfinished += decoder.end();
  if (unfinished.trim()) yield unfinished;
}
