import { stripVTControlCharacters } from "node:util";
import { decodeStream } from "@/lib/text/decode";
import { MIB, MOST_OBJECT_SIZE } from "./limits";
import { overLimit, type Place, refusal, WHAT_TO_BRING } from "./refusals";

export interface Line extends Place {
  readonly number: number;
  readonly text: string;
  /** True for a last line with no line break after it, which suggests that the file was cut off. */
  readonly unterminated?: boolean;
}

const LINE_BREAK = /\r\n?|\n/;
const ODD_SPACES = /[\u00a0\u2000-\u200a\u202f\u3000]/g;
const INVISIBLE = /[\u200b\u200e\u200f\u2060\ufeff]/g;
const COMPACT_JSON = /^\s*[{[]\s*["{]/;
/** The start of a code block in Markdown, Slack or Jira. In Markdown, a language's name may follow it. */
const OPENING_FENCE = /^(?:```+(?:\s*[\w-]+\s*$)?|\{(?:code|noformat)(?::[^}]*)?\})/;
const CLOSING_FENCE = /(?<=[^\s`])(?:```|\{code\}|\{noformat\})$/;

/**
 * A file's lines, in one batch for each chunk, without the colours, odd spaces and fences that pasting adds.
 * Compact JSON may be a single line as long as the file, so it comes as several lines that share a number.
 */
export async function* linesOf(file: string, bytes: AsyncIterable<Uint8Array>): AsyncIterable<Line[]> {
  let number = 0;
  let begun = "";
  let afterReturn = false;
  let isLineSplit = false;
  let splitAt = MIB;
  let isFenced = false;
  const toLine = (raw: string): Line => {
    const text = withoutColour(raw);
    isFenced ||= OPENING_FENCE.test(text);
    return { file, number: ++number, text: isFenced ? withoutFences(text) : text };
  };

  for await (const chunk of textOf(file, bytes)) {
    const texts = (afterReturn && chunk.startsWith("\n") ? chunk.slice(1) : chunk).split(LINE_BREAK);
    afterReturn = chunk.endsWith("\r");
    texts[0] = begun + texts[0];
    begun = texts.pop() ?? "";
    yield texts.map(toLine);

    if (texts.length > 0) [isLineSplit, splitAt] = [false, MIB];
    if (begun.length < splitAt) continue;
    const end: number = isLineSplit || COMPACT_JSON.test(begun) ? afterLastComma(begun) : 0;
    if (end > 0) yield [{ file, number: number + 1, text: withoutColour(begun.slice(0, end)) }];
    isLineSplit ||= end > 0;
    begun = begun.slice(end);
    if (begun.length >= MOST_OBJECT_SIZE) {
      const cause = `this line is longer than the limit of ${MOST_OBJECT_SIZE / MIB} MiB.`;
      throw overLimit({ file, number: number + 1 }, cause, WHAT_TO_BRING);
    }
    splitAt = Math.min(Math.max(MIB, 2 * begun.length), MOST_OBJECT_SIZE);
  }
  if (begun !== "") yield [{ ...toLine(begun), unterminated: !(isFenced && CLOSING_FENCE.test(begun)) }];
}

/** Slack and Jira let a fence share a line with the data. A fence on a line of its own stays, since it ends a section. */
function withoutFences(text: string): string {
  const data = text.replace(OPENING_FENCE, "").replace(CLOSING_FENCE, "");
  return data !== text && isBlank(data) ? "```" : data;
}

/** The last position in this JSON at which a line break can safely go, or 0. The text must start outside a string. */
function afterLastComma(json: string): number {
  let end = 0;
  let inString = false;
  for (let at = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') inString = !inString;
    else if (char === "\\") at++;
    else if (char === "," && !inString) end = at + 1;
  }
  return end;
}

async function* textOf(file: string, bytes: AsyncIterable<Uint8Array>): AsyncIterable<string> {
  for await (const text of decodeStream(bytes)) {
    if (text.includes("\0")) {
      const cause = "it is not text in UTF-8, or in UTF-16 with a byte-order mark.";
      throw refusal("not-node-data", { file }, cause, `${WHAT_TO_BRING} Unpack an archive first.`);
    }
    if (text !== "") yield withPlainSpaces(text);
  }
}

export function withPlainSpaces(text: string): string {
  return text.replace(ODD_SPACES, " ").replace(INVISIBLE, "");
}

const ESCAPE = "\u001b";
const LONGEST_ESCAPE = 200;

/** Node's own pattern for escape codes can backtrack, so it is run only on the few characters after each escape. */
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
