import { text } from "node:stream/consumers";
import { StringDecoder } from "node:string_decoder";
import { parseJson } from "@/lib/core/common/json";
import { LIMITS, tooLarge } from "./limits";

export type Body = AsyncIterable<Buffer>;

/** Gives the body as it is, and throws as soon as it passes `mostBytes`. */
export async function* limited(body: Body, mostBytes: number, tooLarge: () => Error): Body {
  let bytes = 0;
  for await (const chunk of body) {
    bytes += chunk.length;
    if (bytes > mostBytes) throw tooLarge();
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
    if (unfinished.length > LIMITS.line) throw tooLarge(action, LIMITS.line, "held a line that is")();
    for (const line of lines) if (line.trim()) yield line;
  }
  unfinished += decoder.end();
  if (unfinished.trim()) yield unfinished;
}
