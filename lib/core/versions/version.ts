export type Triple = readonly [major: number, minor: number, patch: number];

/** A version string as reported, and what could be read from it. */
export interface Version {
  readonly raw: string;
  /** "1.33.5": three numbers, no suffix, no leading zeros. */
  readonly version: string | null;
  readonly parts: Triple | null;
}

/**
 * Reads the numbers that `text` starts with. Any suffix is ignored, because in "-eks-1a2b" it marks a vendor's build
 * and not a pre-release.
 */
export function leadingTriple(text: string): Triple | null {
  const match = /^v?(\d{1,6})\.(\d{1,6})(?:\.(\d{1,9}))?(?![\d])/.exec(text.trim());
  return match ? [Number(match[1]), Number(match[2]), Number(match[3] ?? 0)] : null;
}

export function versionOf(raw: string, parts: Triple | null): Version {
  return { raw, version: parts?.join(".") ?? null, parts };
}

export function compareTriples(a: Triple, b: Triple): number {
  return a[0] - b[0] || a[1] - b[1] || a[2] - b[2];
}

/** Compares two lists of numbers from the left. If one is a prefix of the other, the longer is greater. */
export function compareNumbers(a: readonly number[], b: readonly number[]): number {
  const at = a.findIndex((number, index) => number !== b[index]);
  return at < 0 || at >= b.length ? a.length - b.length : (a[at] ?? 0) - (b[at] ?? 0);
}

let collator: Intl.Collator | undefined;

/** Orders runs of digits by value, so that 1.9 precedes 1.10. */
export function compareNatural(a: string, b: string): number {
  collator ??= new Intl.Collator("en", { numeric: true });
  return collator.compare(a, b);
}
