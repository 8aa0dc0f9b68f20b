import { stripVTControlCharacters } from "node:util";
import { peek } from "./bytes";
import { type Place, refusal, WHAT_TO_BRING } from "./refusals";

export interface Line extends Place {
  readonly number: number;
  readonly text: string;
  /** The file ends here without a line break, as it does when cut off. */
  readonly unterminated?: boolean;
}

const LINE_BREAK = /\r\n?|\n/;
const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f\u3000]/g;
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;

/** A file's lines, a batch for each chunk, as they would be had nobody saved or pasted them in their own way. */
export async function* linesOf(file: string, bytes: AsyncIterable<Uint8Array>): AsyncIterable<Line[]> {
  let number = 0;
  let begun = "";
  let afterReturn = false;
  const toLine = (text: string): Line => ({ file, number: ++number, text: withoutColour(text) });

  for await (const chunk of textOf(file, bytes)) {
    const texts = (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).split(LINE_BREAK);
    afterReturn = chunk.endsWith("\r");
    texts[0] = begun + texts[0];
    begun = texts.pop() ?? "";
    yield texts.map(toLine);
  }
  if (begun !== "") yield [{ ...toLine(begun), unterminated: true }];
}

async function* textOf(file: string, bytes: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  const { head, chunks } = await peek(bytes);
  const decoder = new TextDecoder(encodingOf(head));
  for await (const chunk of chunks) {
    const text = decoder.decode(chunk, { stream: true });
    if (text.includes("\0")) {
      const cause = "it is not text in UTF-8, or in UTF-16 with a byte-order mark.";
      throw refusal("not-node-data", { file }, cause, `${WHAT_TO_BRING} Unpack an archive first.`);
    }
    if (text !== "") yield text.replace(ODD_SPACES, " ").replace(INVISIBLE, "");
  }
  yield decoder.decode();
}

function encodingOf([first, second]: Uint8Array): string {
  if (first === 0xff && second === 0xfe) return "utf-16le";
  return first === 0xfe && second === 0xff ? "utf-16be" : "utf-8";
}

const ESCAPE = "\u001b";
const LONGEST_ESCAPE = 200;

/** Node's pattern backtracks, so it is shown only the few characters after each escape. */
function withoutColour(text: string): string {
  if (!text.includes(ESCAPE)) return text;
  return text.replace(new RegExp(`${ESCAPE}[^${ESCAPE}]{0,${LONGEST_ESCAPE}}`, "g"), stripVTControlCharacters);
}

export function indentOf(text: string): number {
  return text.length - text.trimStart().length;
}

export function isBlank(text: string): boolean {
  return text.trim() === "";
}
