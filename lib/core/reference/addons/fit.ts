// Whether a version of an add-on fits a Kubernetes minor, by what its makers publish.
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import { compareTriples, type Triple } from "@/lib/core/versions/version";
import { tripleOf } from "../triple";
import type { Day } from "../types";
import type { AddonDefinition, AddonRelease } from "./definition";

/** The first three are real answers. The rest say why there is no answer, and never count as a pass. */
export const FITS = [
  "in-range",
  "above-range",
  "below-range",
  "no-range",
  "no-version",
  "release-too-new",
  "release-too-old",
  "minor-too-new",
] as const;
export type Fit = (typeof FITS)[number];

export function fitOf(definition: AddonDefinition, version: Triple | null, minor: Minor): Fit {
  const { releases, followsKubernetes, reviewedThrough } = definition;
  const [oldest] = releases;
  if (!oldest && !followsKubernetes) return "no-range";
  if (!version) return "no-version";

  const release = releaseOf(definition, version);
  if (!release) {
    if (!oldest || !predates(version, oldest)) return "release-too-new";
    // A version older than the oldest known release cannot support a later Kubernetes than that release does.
    return oldest.max !== null && minor > oldest.max ? "above-range" : "release-too-old";
  }
  if (release.min !== null && minor < release.min) return "below-range";
  // If the range reached the newest minor known when it was read, its makers may have extended it since.
  const isBeyondData = reviewedThrough !== null && minor > reviewedThrough && !release.declared;
  if (isBeyondData && (release.max ?? reviewedThrough) >= reviewedThrough) return "minor-too-new";
  return release.max !== null && minor > release.max ? "above-range" : "in-range";
}

export function isOutOfRange(fit: Fit | null): boolean {
  return fit === "above-range" || fit === "below-range";
}

/** Null for a version that is older or newer than the data. */
export function releaseOf(definition: AddonDefinition, version: Triple): AddonRelease | null {
  const { releases, followsKubernetes, newestSeries } = definition;
  if (followsKubernetes) return version[0] === 1 ? releaseFor(version[1]) : null;
  const release = releases.findLast((each) => !predates(version, each));
  if (!release) return null;
  // A bundled release applies until the next bundled one. The last one, and any from the settings, apply only to their
  // own series.
  const isLast = release === releases.findLast(({ declared }) => !declared);
  if (!isLast && !release.declared) return release;
  const [major, minor] = isLast && newestSeries ? tripleOf(newestSeries) : release.parts;
  return compareTriples(version, [major, minor + 1, 0]) < 0 ? release : null;
}

/** The release made for this Kubernetes minor, of an add-on with `followsKubernetes`. */
export function releaseFor(minor: Minor): AddonRelease {
  return { since: formatMinor(minor), parts: [1, minor, 0], min: minor, max: minor };
}

export function predates(version: Triple, release: AddonRelease): boolean {
  return compareTriples(version, release.parts) < 0;
}

/**
 * The last day of a version's support. For a version older than the data, it is the oldest known release's last day.
 */
export function endOfSupport(definition: AddonDefinition, version: Triple): { day: Day; exact: boolean } | null {
  const [oldest] = definition.releases;
  const exact = !oldest || !predates(version, oldest);
  const day = (exact ? releaseOf(definition, version) : oldest)?.end;
  return day ? { day, exact } : null;
}
