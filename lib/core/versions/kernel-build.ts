// Vendors fix a kernel without changing its upstream number, so only their own build numbers show which is newer.
import { interned } from "@/lib/core/common/interned";
import { compareText } from "@/lib/core/common/text";
import { compareNatural, compareNumbers } from "./version";

export interface KernelBuild {
  /** The series and flavour of the build, such as "6.8.0 aws". Only builds of the same stream can be compared. */
  readonly stream: string;
  readonly numbers: readonly number[];
  /** Null where `uname -r` does not show it, as on Ubuntu. */
  readonly architecture: string | null;
}

const WINDOWS = /^10\.0\.(\d{5})\.(\d{1,9})$/;
const LINUX = /^(\d{1,3}\.\d{1,3})\.(\d[\w.+~-]{0,99})$/;
const ARCHITECTURE = /[.-](x86_64|aarch64|amd64|arm64|ppc64le|ppc64el|s390x)(?=$|[+-])/;
/** The first number of the release names Red Hat's minor release, as in 284.30.1.el9_2, or SUSE's service pack. */
const RELEASE_BRANCH = /^\d+-(\d+(?=\.(?:.*\.)?el\d+(?:_\d+)?(?:[.+]|$))|1[56]0\d00(?=\.))/;

/** Reads what `uname -r` prints. */
export const parseKernelBuild: (raw: string) => KernelBuild | null = interned((raw) => {
  const text = raw.trim().toLowerCase();
  const [, windows, revision] = WINDOWS.exec(text) ?? [];
  if (windows) return { stream: `Windows ${windows}`, numbers: [Number(revision)], architecture: null };

  const [, series, rest] = LINUX.exec(text.replace(ARCHITECTURE, "")) ?? [];
  if (!series || !rest) return null;
  // Digits as in mshv2 and rt14 count up within a stream, while those in amzn2 or el9 name the stream. The 2 in el9_2
  // adds nothing, since the release number 284 already implies it.
  const parts = rest
    .replace(/\b(mshv|rt)(?=\d)/g, "$1.")
    .replace(/\b(el\d+)_\d+/, "$1")
    .split(/[.+~-]/);
  const isNumber = (part: string): boolean => /^\d+$/.test(part);
  const branch = RELEASE_BRANCH.exec(rest)?.[1];
  // Ubuntu and Debian keep a third number of 0, which sets their builds apart from upstream's of the same series.
  const base = /^0-\d/.test(rest) ? `${series}.0` : series;
  const flavour = parts.filter((part) => !isNumber(part)).map((part) => part || "+");
  return {
    stream: [branch ? `${base}-${branch}` : base, ...flavour].join(" "),
    numbers: parts.filter(isNumber).map(Number),
    architecture: ARCHITECTURE.exec(text)?.[1] ?? null,
  };
});

/** Negative if `a` is the older, and null if the two have no order. */
export function compareKernelBuilds(a: string, b: string): number | null {
  const [first, second] = [parseKernelBuild(a), parseKernelBuild(b)];
  if (!first || !second || first.stream !== second.stream) return null;
  if (first.architecture && second.architecture && first.architecture !== second.architecture) return null;
  return compareNumbers(first.numbers, second.numbers);
}

/**
 * A sort order for display: by the stream's name, then oldest build first. Do not use it to decide which kernel is
 * newer.
 */
export function sortOrderOfKernels(a: string, b: string): number {
  const [first, second] = [parseKernelBuild(a), parseKernelBuild(b)];
  const byStream = compareNatural(first?.stream ?? a, second?.stream ?? b);
  return byStream || compareNumbers(first?.numbers ?? [], second?.numbers ?? []) || compareText(a, b);
}
