import { unique } from "@/lib/core/common/collections";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { Triple } from "@/lib/core/versions/version";
import { seriesOf } from "../triple";
import type { Day } from "../types";
import type { AddonDefinition, AddonRelease } from "./definition";
import { fitOf, predates, releaseFor } from "./fit";

/** A change of an add-on's version that one hop of the control plane calls for. */
export interface AddonUpgrade {
  /** The minor that the control plane moves to. */
  readonly hop: Minor;
  /** "after" only if no release supports both the minor before the hop and the minor after it. */
  readonly when: "before" | "after";
  /** The oldest release whose range covers the hop, preferring one that is still supported. Null if none is known. */
  readonly release: AddonRelease | null;
  /** The series to install on the way to `release`, for an add-on that must not skip any. */
  readonly through: readonly string[];
  /** `release` is out of support, because no supported release covers this hop. */
  readonly ended?: boolean;
}

/** The upgrades that keep an add-on in range while the control plane goes from one minor to another. */
export function upgradesOf(
  definition: AddonDefinition,
  installed: Triple,
  from: Minor,
  to: Minor,
  today: Day,
): AddonUpgrade[] {
  const upgrades: AddonUpgrade[] = [];
  let version = installed;
  for (let hop = from + 1; hop <= to; hop++) {
    const upgrade = upgradeAt(definition, version, hop, today);
    if (!upgrade) continue;
    upgrades.push(upgrade);
    if (!upgrade.release) break;
    version = upgrade.release.parts;
  }
  // If the last upgrade ends on a release that is out of support, add one more to a supported release that covers the
  // target.
  const release = upgrades.at(-1)?.ended ? oldestSupported(definition, version, to, to, today) : null;
  if (release) upgrades.push({ hop: to, when: "after", release, through: seriesBetween(definition, version, release) });
  return upgrades;
}

function upgradeAt(definition: AddonDefinition, version: Triple, hop: Minor, today: Day): AddonUpgrade | null {
  if (definition.followsKubernetes) {
    const release = releaseFor(hop);
    return predates(version, release) ? { hop, when: "after", release, through: [] } : null;
  }
  if (fitOf(definition, version, hop) !== "above-range") return null;
  if (isRetired(definition, today)) return { hop, when: "before", release: null, through: [] };
  const covering = (low: Minor): AddonRelease | null =>
    oldestSupported(definition, version, low, hop, today) ?? laterCovering(definition, version, low, hop)[0] ?? null;
  const spanning = covering(hop - 1);
  const release = spanning ?? covering(hop);
  if (!release) return { hop, when: "before", release, through: [] };
  const through = seriesBetween(definition, version, release);
  return { hop, when: spanning ? "before" : "after", release, through, ended: hasEnded(release, today) };
}

/**
 * The oldest release after `version` that is still supported, and whose range holds every minor from `low` to `high`.
 */
export function oldestSupported(
  definition: AddonDefinition,
  version: Triple,
  low: Minor,
  high: Minor,
  today: Day,
): AddonRelease | null {
  if (isRetired(definition, today)) return null;
  return laterCovering(definition, version, low, high).find((release) => !hasEnded(release, today)) ?? null;
}

function isRetired({ retired }: AddonDefinition, today: Day): boolean {
  return retired !== undefined && retired.on < today;
}

function hasEnded({ end }: AddonRelease, today: Day): boolean {
  return end !== undefined && end < today;
}

function laterCovering({ releases }: AddonDefinition, version: Triple, low: Minor, high: Minor): AddonRelease[] {
  const covers = ({ min, max }: AddonRelease): boolean => (min ?? low) <= low && high <= (max ?? high);
  return releases.filter((release) => predates(version, release) && covers(release));
}

function seriesBetween({ releases, stepwise }: AddonDefinition, version: Triple, goal: AddonRelease): string[] {
  if (!stepwise) return [];
  const passed = releases.filter((release) => predates(version, release) && predates(release.parts, goal));
  const ends = [seriesOf(version), seriesOf(goal.parts)];
  return unique(passed.map(({ parts }) => seriesOf(parts))).filter((series) => !ends.includes(series));
}
