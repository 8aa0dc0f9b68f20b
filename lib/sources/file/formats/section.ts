import type { Contents } from "../contents";
import { isBlank, type Line } from "../lines";

/**
 * Reads a run of lines in one format. Each `yield` gives the next line, or null once no more come. It returns the line,
 * or the part of one, that it was given and did not read.
 */
export type Section = Generator<void, Line | null, Line | null>;

/** Reads the section that starts at `first`. If no section of this format starts there, it returns `first` unread. */
export type Format = (first: Line, contents: Contents) => Section;

/** Gives the next line that is not blank. */
export function* nextText(): Section {
  for (let line = yield; line; line = yield) if (!isBlank(line.text)) return line;
  return null;
}

/** Kubernetes and runtimes report three numbers. "v1.3" is what is left of "v1.33.5", and must not pass for 1.3. */
export function isCutVersion(text: string): boolean {
  return text !== "" && /^v?(?:\d+(?:\.(?:\d+\.?)?)?)?$/.test(text);
}
