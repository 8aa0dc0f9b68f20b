import { text } from "node:stream/consumers";
import { StringDecoder } from "node:string_decoder";

export type Body = AsyncIterable<Buffer>;

/** Undefined if it is not JSON. The parser's own error quotes the text, which may hold a credential. */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

export async function jsonOf(body: Body): Promise<unknown> {
  return parseJson(await text(body));
}

/** Every line that is not blank, the unfinished last one too. */
export async function forEachLine(body: Body, onLine: (line: string) => void): Promise<void> {
  const decoder = new StringDecoder();
  let unfinished = "";
  for await (const chunk of body) {
    const lines = decoder.write(chunk).split("\n");
    lines[0] = unfinished + lines[0];
    unfinished = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) onLine(line);
  }
  unfinished += decoder.end();
  if (unfinished.trim()) onLine(unfinished);
}
