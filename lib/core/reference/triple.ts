import { leadingTriple, type Triple, type Version } from "@/lib/core/versions/version";

/** Parses a version from the bundled tables. It throws, since an unreadable version there is a bug. */
export function tripleOf(version: string): Triple {
  const parts = leadingTriple(version);
  if (!parts) throw new Error(`"${version}" is not a version.`);
  return parts;
}

/** "1.33" of 1.33.5: the branch that its patches are made on. */
export function seriesOf([major, minor]: Triple): string {
  return `${major}.${minor}`;
}

/** Whether the text has a patch number. `parts` cannot tell, since "1.33" is parsed as 1.33.0. */
export function statesPatch({ raw }: Version): boolean {
  return /^(?:[\w.-]+:\/\/)?v?\d+\.\d+\.\d/.test(raw.trim());
}
