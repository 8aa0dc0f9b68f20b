import { parseJson as parseOrNothing } from "@/lib/core/common/json";
import { MOST_DEPTH, TOO_DEEP } from "@/lib/text/yaml";
import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff, malformed, overLimit, WHAT_TO_BRING } from "../refusals";
import { DocumentReader } from "./document";
import { Excerpt } from "./excerpt";
import type { Section } from "./section";

/** The start of a JSON value, but not a prompt such as "[root@host]#" or a log prefix such as "[INFO]". */
const START = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{[\]]|$))/;

/**
 * Reads one JSON value. A list's items are cut out and parsed one by one, so that the whole is never in memory as a
 * tree. This only counts brackets: `JSON.parse` checks each item, and then the envelope with null in place of the items.
 */
export function* readJson(first: Line, contents: Contents): Section {
  if (!START.test(first.text)) return first;
  const document = new DocumentReader(contents, parseJson);
  const envelope = new Excerpt(first);
  let current = envelope;
  let depth = 0;
  /** The depth inside the array of items, while it is open. */
  let itemsDepth: number | null = null;
  let hasSeenItems = false;
  let lastTopLevelString = "";
  let last = first;

  for (let line: Line | null = first; line; line = yield) {
    last = line;
    const { text } = line;
    let kept = 0;
    const keepUpTo = (end: number): void => {
      current.add(text.slice(kept, end), last);
      kept = end;
    };
    for (let at = 0; at < text.length; at++) {
      const char = text[at];
      if (char === '"') {
        const close = closingQuote(line, at);
        if (depth === 1) lastTopLevelString = text.slice(at + 1, close);
        at = close;
      } else if (char === ",") {
        current.countValue();
      } else if (char === "{" || char === "[") {
        if (depth === itemsDepth) {
          keepUpTo(at);
          envelope.add("null", line);
          current = new Excerpt(line);
        } else if (char === "[" && (depth === 0 || (depth === 1 && lastTopLevelString === "items"))) {
          itemsDepth = depth + 1;
          keepUpTo(at);
          if (!hasSeenItems) document.begin(parseOrNothing(`${envelope.text()}[]}`));
          hasSeenItems = true;
        }
        current.countValue();
        if (++depth > MOST_DEPTH) throw overLimit(line, `${TOO_DEEP}.`, WHAT_TO_BRING);
      } else if (char === "}" || char === "]") {
        if (depth-- === itemsDepth) itemsDepth = null;
        if (depth === itemsDepth) {
          keepUpTo(at + 1);
          document.addItem(current);
          current = envelope;
        } else if (depth === 0) {
          keepUpTo(at + 1);
          if (text[at + 1] === ",") throw cutOff(line, "this ends an item of a list whose start is missing.");
          document.finish(parseJson(envelope), envelope);
          return { ...line, text: text.slice(at + 1) };
        }
      }
    }
    keepUpTo(text.length);
  }
  throw cutOff(last, `the JSON that starts on line ${first.number} is cut off here.`);
}

function closingQuote(line: Line, open: number): number {
  const { text } = line;
  for (let at = open + 1; at < text.length; at++) {
    if (text[at] === '"') return at;
    if (text[at] === "\\") at++;
  }
  throw cutOff(line, "a JSON string is not closed: the line is cut off, or a terminal wrapped it.");
}

const ESCAPE = /\\(?:x[\da-f]{2}|U[\da-f]{8}|.)/g;

/** The collect script has kubectl quote text as Go does, which has four escapes that JSON lacks. */
function withJsonEscapes(text: string): string {
  return text.replace(ESCAPE, (sequence) => {
    const code = sequence.length > 2 ? Number.parseInt(sequence.slice(2), 16) : { "\\a": 7, "\\v": 11 }[sequence];
    return code === undefined || code > 0x10ffff ? sequence : JSON.stringify(String.fromCodePoint(code)).slice(1, -1);
  });
}

function parseJson(excerpt: Excerpt): unknown {
  try {
    return JSON.parse(excerpt.text());
  } catch (error) {
    const repaired = parseOrNothing(withJsonEscapes(excerpt.text()));
    if (repaired) return repaired;
    // The parser's own message quotes the text, so only its position is used.
    const position = /in JSON at position (\d+)/.exec(String(error))?.[1];
    throw position === undefined
      ? malformed(excerpt, "the object that starts here is not valid JSON.")
      : malformed(
          excerpt.placeOf(excerpt.text().slice(0, Number(position)).split("\n").length),
          "this is not valid JSON.",
        );
  }
}
