import type { Contents } from "../contents";
import { isBlank, type Line } from "../lines";

/**
 * Reads consecutive lines of one format. Each `yield` receives the next line, or null at the end of the input. The
 * return value is the last line received, or the rest of that line, if it was not part of the section.
 */
export type Section = Generator<void, Line | null, Line | null>;

/** Reads the section that starts at `first`. If no section of this format starts there, it returns `first` unread. */
export type Format = (first: Line, contents: Contents) => Section;

/** Gives the next line that is not blank. */
export function* nextText(): Section {
  for (let line = yield; line; line = yield) if (!isBlank(line.text)) return line;
  return null;
}

/** True for a version of fewer than three numbers. "v1.3" may be a cut-off "v1.33.5", and must not pass for 1.3. */
export function isCutVersion(text: string): boolean {
  return text !== "" && /^v?(?:\d+(?:\.(?:\d+\.?)?)?)?$/.test(text);
}
