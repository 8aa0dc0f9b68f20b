import { endOfSupport, fitOf, isOutOfRange, releaseOf } from "@/lib/core/reference/addons/fit";
import { oldestSupported } from "@/lib/core/reference/addons/upgrades";
import type { Day } from "@/lib/core/reference/types";
import { formatMinor, formatMinorOrNull, type Minor } from "@/lib/core/versions/kubernetes";
import type { InstalledAddon } from "./installed";
import type { AddonRecord } from "./schema";
import { fitSentence, noSupportedRelease } from "./wording";

/** An add-on as the API, the command line, the metrics and the page give it, judged at one minor. */
export function toAddonRecord(cluster: string, addon: InstalledAddon, minor: Minor | null, today: Day): AddonRecord {
  const { definition, version, parts, namespace, image, managed, provider } = addon;
  const release = parts && releaseOf(definition, parts);
  const fit = minor === null ? null : fitOf(definition, parts, minor);
  // The makers' end of support does not apply to a provider's build.
  const end = parts && provider === null ? endOfSupport(definition, parts) : null;
  const supportEnds = definition.retired?.on ?? end?.day ?? null;
  const ended = supportEnds !== null && supportEnds < today;
  const needsUpgrade = minor !== null && provider === null && (fit === "above-range" || ended);
  const upgradeTo = needsUpgrade ? upgradeFor(addon, minor, today) : null;
  const noUpgrade = needsUpgrade && upgradeTo === null ? ` ${noSupportedRelease(minor)}` : "";
  return {
    cluster,
    name: definition.name,
    version,
    namespace,
    image,
    managed,
    range: release && { min: formatMinorOrNull(release.min), max: formatMinorOrNull(release.max) },
    status: fit === "in-range" ? "in-range" : isOutOfRange(fit) ? "out-of-range" : "unknown",
    title: definition.title,
    judgedAt: formatMinorOrNull(minor),
    fit,
    knownThrough: release?.declared ? null : formatMinorOrNull(definition.reviewedThrough),
    explanation: fitSentence(addon, minor) + noUpgrade,
    upgradeTo,
    provider,
    supportEnds,
    ended,
    retired: definition.retired !== undefined,
    source: definition.source,
    dataAsOf: definition.asOf,
  };
}

function upgradeFor({ definition, parts }: InstalledAddon, minor: Minor, today: Day): string | null {
  if (!parts) return null;
  if (definition.followsKubernetes) return formatMinor(minor);
  return oldestSupported(definition, parts, minor, minor, today)?.since ?? null;
}
