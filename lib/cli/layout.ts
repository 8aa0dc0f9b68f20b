// How text is coloured and wrapped for a terminal or a pipe.
import { styleText } from "node:util";
import { printable } from "@/lib/core/common/text";
import type { Tone } from "@/lib/core/report/document/model";

export type Style = "bold" | "dim" | "red" | "yellow" | "green" | "magenta" | "blue";

export interface Layout {
  /** Escapes control characters, and colours the text if the stream is a colour terminal. */
  paint(text: string, style?: Style): string;
  readonly width: number;
}

export const TONE_STYLES: Record<Tone, Style> = {
  good: "green",
  info: "blue",
  warning: "yellow",
  confirm: "magenta",
  bad: "red",
  neutral: "dim",
};

const WIDTH_OF_A_PIPE = 100;

export function layoutOf(stream: NodeJS.WriteStream): Layout {
  const coloured = stream.isTTY && !process.env.NO_COLOR && process.env.TERM !== "dumb";
  return {
    paint: (text, style) =>
      coloured && style ? styleText(style, printable(text), { validateStream: false }) : printable(text),
    width: (stream.isTTY && stream.columns) || WIDTH_OF_A_PIPE,
  };
}

/** Breaks at spaces only, so that a long name or URL stays whole and can be copied. */
export function wrapped(text: string, width: number): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last !== undefined && last.length + 1 + word.length <= width) lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(word);
  }
  return lines;
}

/** In the function that it returns, `lead` starts the first line, and later lines are indented to match. */
export function proseWriter({ paint, width }: Layout): (lead: string, text: string, style?: Style) => string[] {
  return (lead, text, style) =>
    wrapped(printable(text), width - lead.length).map(
      (line, index) => (index === 0 ? lead : " ".repeat(lead.length)) + paint(line, style),
    );
}
