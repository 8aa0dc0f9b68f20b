import type { Contents } from "../contents";
import type { Line } from "../lines";

/** A run of lines in one format. */
export interface Section {
  /**
   * Returns null if the line belongs to this section. Otherwise the section is over, and it returns the part that it
   * did not read.
   */
  take(line: Line): Line | null;
  /** No more lines come. Throws if more should have. */
  end(): void;
}

/**
 * Starts a section if this line can be its first. The section is then given that line, and must consume at least part
 * of it.
 */
export type Opener = (line: Line, contents: Contents) => Section | null;

/** Kubernetes and runtimes report three numbers. "v1.3" is what is left of "v1.33.5", and must not pass for 1.3. */
export function isCutVersion(text: string): boolean {
  return text !== "" && /^v?(?:\d+(?:\.(?:\d+\.?)?)?)?$/.test(text);
}
