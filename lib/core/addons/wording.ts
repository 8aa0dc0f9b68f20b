import type { AddonDefinition, AddonRelease } from "@/lib/core/reference/addons/definition";
import { fitOf, releaseOf } from "@/lib/core/reference/addons/fit";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import type { InstalledAddon } from "./installed";

/** "Cilium 1.18.3". */
export function titleOf({ definition, version }: InstalledAddon): string {
  return version === null ? definition.title : `${definition.title} ${version}`;
}

/** "is tested on Kubernetes 1.30 to 1.33". It claims no more than the makers do. */
function rangeWords({ claim }: AddonDefinition, { min, max, failsAbove }: AddonRelease): string {
  if (failsAbove && max !== null) return `requires Kubernetes ${formatMinor(max)} or older`;
  const verb = `is ${claim} on`;
  if (min === null) return max === null ? "has no published bound" : `${verb} Kubernetes up to ${formatMinor(max)}`;
  if (max === null) return `${verb} Kubernetes ${formatMinor(min)} and later`;
  return `${verb} Kubernetes ${formatMinor(min)} ${min === max ? "alone" : `to ${formatMinor(max)}`}`;
}

/** A sentence that gives the add-on's published range, or says why it is not known for `minor`. */
export function fitSentence(addon: InstalledAddon, minor: Minor | null): string {
  const { definition, parts } = addon;
  const title = titleOf(addon);
  const fit = fitOf(definition, parts, minor ?? 0);
  if (fit === "no-range") return `No range of Kubernetes versions is known for ${definition.title}.`;
  if (!parts) return `The image of ${title} names no version, so its range is unknown.`;
  if (fit === "release-too-new") return `${title} is not in the data, so its range is unknown.`;

  const release = releaseOf(definition, parts);
  if (!release) {
    const [oldest] = definition.releases;
    return oldest && fit === "above-range"
      ? `${title} is older than any release that Skewboard knows. The oldest of those, ${oldest.since}, ${rangeWords(definition, oldest)}.`
      : `${title} is older than any release that Skewboard knows, so its range is unknown.`;
  }
  const doubt = release.unverified ? " (unverified)" : release.declared ? ", by your settings" : "";
  const beyond = minor !== null && fit === "minor-too-new" ? ` The data does not reach ${formatMinor(minor)}.` : "";
  return `${title} ${rangeWords(definition, release)}${doubt}.${beyond}`;
}

export function noSupportedRelease(minor: Minor): string {
  return `No release that is still supported is known to cover ${formatMinor(minor)}.`;
}

/** Ends a message with the date of the bundled data that it rests on. Ranges from the settings get no date. */
export function dated(message: string, { definition, parts }: InstalledAddon): string {
  const isDeclared = definition.asOf === null || (parts && releaseOf(definition, parts)?.declared);
  return isDeclared ? message : `${message} This is as of ${definition.asOf}.`;
}
