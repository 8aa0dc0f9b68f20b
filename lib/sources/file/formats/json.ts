import { parseJson as parseOrNothing } from "@/lib/core/common/json";
import { MOST_DEPTH, TOO_DEEP } from "@/lib/text/yaml";
import type { Contents } from "../contents";
import type { Line } from "../lines";
import { cutOff, malformed, overLimit, WHAT_TO_BRING } from "../refusals";
import { DocumentReader } from "./document";
import { Excerpt } from "./excerpt";
import type { Opener, Section } from "./section";

/** The start of a JSON value, but not a prompt such as "[root@host]#" or a log prefix such as "[INFO]". */
const START = /^\s*(?:\{\s*(?:["}]|$)|\[\s*(?:[{[\]]|$))/;

export const openJson: Opener = (line, contents) => (START.test(line.text) ? new JsonSection(line, contents) : null);

/**
 * Reads one JSON value. A list's items are cut out and parsed one by one, so that the whole is never in memory as a
 * tree. This class only counts brackets: `JSON.parse` checks each item, and then the envelope with null in place of the
 * items.
 */
class JsonSection implements Section {
  private readonly document: DocumentReader;
  private readonly envelope: Excerpt;
  private item: Excerpt | null = null;
  private depth = 0;
  /** The depth inside the array of items, while it is open. */
  private itemsDepth: number | null = null;
  private hasSeenItems = false;
  private lastTopLevelString = "";
  private lastLine: Line;

  constructor(first: Line, contents: Contents) {
    this.document = new DocumentReader(contents, parseJson);
    this.envelope = new Excerpt(first);
    this.lastLine = first;
  }

  take(line: Line): Line | null {
    this.lastLine = line;
    const { text } = line;
    let kept = 0;
    const keepUpTo = (end: number): void => {
      (this.item ?? this.envelope).add(text.slice(kept, end), line);
      kept = end;
    };

    for (let at = 0; at < text.length; at++) {
      const char = text[at];
      if (char === '"') {
        const close = closingQuote(line, at);
        if (this.depth === 1) this.lastTopLevelString = text.slice(at + 1, close);
        at = close;
      } else if (char === ",") {
        (this.item ?? this.envelope).countValue();
      } else if (char === "{" || char === "[") {
        if (this.depth === this.itemsDepth) {
          keepUpTo(at);
          this.envelope.add("null", line);
          this.item = new Excerpt(line);
        } else if (char === "[" && (this.depth === 0 || (this.depth === 1 && this.lastTopLevelString === "items"))) {
          this.itemsDepth = this.depth + 1;
          keepUpTo(at);
          if (!this.hasSeenItems) this.document.begin(parseOrNothing(`${this.envelope.text()}[]}`));
          this.hasSeenItems = true;
        }
        (this.item ?? this.envelope).countValue();
        if (++this.depth > MOST_DEPTH) throw overLimit(line, `${TOO_DEEP}.`, WHAT_TO_BRING);
      } else if (char === "}" || char === "]") {
        if (this.depth-- === this.itemsDepth) this.itemsDepth = null;
        if (this.item && this.depth === this.itemsDepth) {
          keepUpTo(at + 1);
          this.document.addItem(this.item);
          this.item = null;
        } else if (this.depth === 0) {
          keepUpTo(at + 1);
          return remainder(line, at + 1);
        }
      }
    }
    keepUpTo(text.length);
    return null;
  }

  end(): void {
    if (this.depth > 0)
      throw cutOff(this.lastLine, `the JSON that starts on line ${this.envelope.number} is cut off here.`);
    this.document.finish(parseJson(this.envelope), this.envelope);
  }
}

function closingQuote(line: Line, open: number): number {
  const { text } = line;
  for (let at = open + 1; at < text.length; at++) {
    if (text[at] === '"') return at;
    if (text[at] === "\\") at++;
  }
  throw cutOff(line, "a JSON string is not closed: the line is cut off, or a terminal wrapped it.");
}

function remainder(line: Line, from: number): Line {
  const text = line.text.slice(from);
  if (text.startsWith(",")) throw cutOff(line, "this ends an item of a list whose start is missing.");
  return { ...line, text };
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
