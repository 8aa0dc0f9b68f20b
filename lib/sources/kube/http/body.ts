import { StringDecoder } from "node:string_decoder";

export type Body = AsyncIterable<Buffer>;

/** Undefined if it is not JSON. The parser's own error quotes the text, which may hold a credential. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** `onStart` sees the first bytes as soon as they arrive. */
export async function textOf(body: Body, onStart?: (start: Buffer) => void): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of body) if (chunks.push(chunk) === 1) onStart?.(chunk);
  return Buffer.concat(chunks).toString();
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
