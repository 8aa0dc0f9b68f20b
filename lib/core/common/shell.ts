import { printable } from "./text";

/** Quotes any text as a single POSIX shell word. Control characters are escaped, so the word stays on one line. */
export function shellQuote(text: string): string {
  return /^[\w@%+:,./-][\w@%+=:,./-]*$/.test(text) ? text : `'${printable(text).replaceAll("'", `'\\''`)}'`;
}
