/**
 * Gives undefined for invalid JSON. The parser's error is dropped because it quotes the text, which may hold a
 * credential.
 */
export function parseJson(source: string): unknown {
  try {
    return JSON.parse(source);
  } catch {
    return undefined;
  }
}

/** Parses one JSON document that arrives line by line. */
export async function parseJsonFromLines(lines: AsyncIterable<string>): Promise<unknown> {
  let json = "";
  for await (const line of lines) json += line;
  return parseJson(json);
}
