import { least } from "@/lib/core/common/collections";
import { RATINGS } from "@/lib/core/common/rating";
import { compareText } from "@/lib/core/common/text";
import { compareTriples, type Triple } from "@/lib/core/versions/version";
import { seriesOf } from "../triple";
import type { Advisory, Component } from "./advisory";
import { ADVISORIES, NEWEST_REVIEWED } from "./table";

/** One version of one component, on one kind of operating system. */
export interface Build {
  readonly component: Component;
  readonly version: Triple;
  readonly windows: boolean;
}

/**
 * A branch that got no fix is affected if a later branch got one. A branch that began after all the fixes is not
 * affected.
 */
export function isBelowFix({ from, fixed }: Advisory, version: Triple): boolean {
  const start = onBranchOf(version, from) ?? from[0];
  if (start && compareTriples(version, start) < 0) return false;
  const fix = onBranchOf(version, fixed) ?? fixed.at(-1);
  return fix !== undefined && compareTriples(version, fix) < 0;
}

/** The advisories whose upstream fix a build lacks: the verified first, then the worst. */
export function advisoriesOf({ component, version, windows }: Build): Advisory[] {
  return ADVISORIES.filter(
    (advisory) =>
      advisory.component === component && (windows || !advisory.windowsOnly) && isBelowFix(advisory, version),
  ).sort(worstFirst);
}

/** Whether the build's branch was released after the table was last reviewed, so that its advisories are unknown. */
export function isNewerThanTable({ component, version: [major, minor] }: Build): boolean {
  return compareTriples([major, minor, 0], NEWEST_REVIEWED[component]) > 0;
}

type Rated = Pick<Advisory, "id" | "rating" | "verified">;

export function worstFirst(a: Rated, b: Rated): number {
  const byRating = RATINGS.indexOf(a.rating) - RATINGS.indexOf(b.rating);
  return Number(b.verified) - Number(a.verified) || byRating || compareText(b.id, a.id);
}

/** The first fix that a version can reach: on its own branch if that got one, or else on the next that did. */
export function nearestFix({ fixed }: Advisory, version: Triple): Triple | null {
  return fixed.find((fix) => compareTriples(fix, version) > 0) ?? null;
}

export interface BestPatch {
  readonly patch: Triple;
  /** The advisories that the patch does not clear, since only later branches got their fix. */
  readonly remaining: readonly Advisory[];
}

/** The oldest patch of a build's own branch that leaves the fewest advisories. Null if no patch clears any. */
export function bestPatch(build: Build): BestPatch | null {
  const open = advisoriesOf(build);
  // Every advisory's fix is tried, because a patch that clears one advisory can bring in another.
  const patches = ADVISORIES.filter(({ component }) => component === build.component)
    .flatMap(({ fixed }) => fixed.filter((fix) => seriesOf(fix) === seriesOf(build.version)))
    .filter((patch) => open.some((advisory) => !isBelowFix(advisory, patch)) && patch[2] > build.version[2])
    .map((patch) => ({ patch, left: advisoriesOf({ ...build, version: patch }) }));
  const best = least(patches, (a, b) => a.left.length - b.left.length || compareTriples(a.patch, b.patch));
  return best ? { patch: best.patch, remaining: open.filter((advisory) => best.left.includes(advisory)) } : null;
}

function onBranchOf(version: Triple, versions: readonly Triple[]): Triple | undefined {
  return versions.find(([major, minor]) => major === version[0] && minor === version[1]);
}
