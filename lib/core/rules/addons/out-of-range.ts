import { dated, fitSentence, noSupportedRelease } from "@/lib/core/addons/wording";
import { listOf } from "@/lib/core/common/text";
import type { NewFinding, AddonUpgrade as PlannedUpgrade } from "@/lib/core/model/finding";
import type { AddonDefinition } from "@/lib/core/reference/addons/definition";
import { fitOf, isOutOfRange, releaseOf } from "@/lib/core/reference/addons/fit";
import { type AddonUpgrade, oldestSupported } from "@/lib/core/reference/addons/upgrades";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { subjectOf, variantOf } from "./cohorts";
import type { AddonPath } from "./path";

/** An add-on that is this many minors beyond its range can no longer be assumed to work. */
const FAR_BEYOND = 3;

/** The finding for an add-on that is out of its range today or on the way to the target. */
export function outOfRange(path: AddonPath, drainsKarpenterNodes: boolean): NewFinding | null {
  const { addon, from, to, outAt, fitOnArrival } = path;
  const { definition, parts, provider } = addon;
  if (outAt === null || !parts) return null;

  // A version that is older than the data has at least the limits of the oldest known release.
  const { failsAbove, max } = releaseOf(definition, parts) ?? definition.releases[0] ?? {};
  const mayNotRoll =
    provider === null && drainsKarpenterNodes && definition.replacesNodes && from - (max ?? from) >= FAR_BEYOND;
  const fails = provider === null && failsAbove === true && to > (max ?? to);
  const warns = provider === null && fitOf(definition, parts, outAt) !== "minor-too-new";
  const when = outAt === from ? `${formatMinor(from)} is already` : `${formatMinor(outAt)} is`;
  const risk = mayNotRoll
    ? " This add-on replaces the nodes, and may fail to do so when it is this far out of range."
    : "";
  return {
    severity: fails ? "blocker" : mayNotRoll ? "confirm" : warns ? "warning" : "info",
    subject: subjectOf(addon),
    objects: addon.objects,
    variant: variantOf(addon),
    nodes: [],
    at: outAt,
    ...(fails && { blocks: "control-plane", action: `upgrade ${definition.title}` }),
    ...(mayNotRoll && { blocks: "nodes", action: `upgrade ${definition.title}` }),
    resolvedByPlan: provider === null && !isOutOfRange(fitOnArrival),
    message: dated(`${fitSentence(addon, outAt)} ${when} outside that range.${risk}`, addon),
    fix: fixOf(path),
    addonUpgrades: plannedUpgrades(path),
    source: definition.source ?? undefined,
  };
}

function fixOf({ addon, to, today, upgrades, fitToday }: AddonPath): string {
  const { definition, parts, provider, managed } = addon;
  if (provider !== null) {
    return managed
      ? `${provider} upgrades it, and decides which Kubernetes versions it runs on.`
      : `This is ${provider}'s build, so update it to the version that ${provider} lists for each minor.`;
  }
  if (upgrades.length > 0) {
    if (definition.followsKubernetes) return "Move it to the control plane's minor after each hop.";
    const known = upgrades.flatMap(({ release, when, hop }) =>
      release ? `to ${release.since} ${when} Kubernetes ${formatMinor(hop)}` : [],
    );
    const last = upgrades.at(-1);
    const sentences = [
      known.length > 0 && `Upgrade it ${known.join(", then ")}.`,
      last && (!last.release || last.ended) && noReleaseFor(definition, last.release ? to : last.hop),
    ];
    return sentences.filter(Boolean).join(" ");
  }
  if (fitToday === "below-range") return "Upgrade Kubernetes into its range, or run an older release until then.";
  const release = definition.followsKubernetes
    ? formatMinor(to)
    : parts && oldestSupported(definition, parts, to, to, today)?.since;
  return release ? `Upgrade it to ${release}.` : noReleaseFor(definition, to);
}

function noReleaseFor({ retired }: AddonDefinition, minor: number): string {
  return retired
    ? `It is retired, so no supported release will cover ${formatMinor(minor)}. ${retired.advice}`
    : `${noSupportedRelease(minor)} Look for a newer one.`;
}

/** An upgrade that works on today's minor is planned before the first hop, while the cluster is still unchanged. */
function plannedUpgrades({ addon: { definition }, from, upgrades }: AddonPath): PlannedUpgrade[] {
  const runsToday = ({ when, release }: AddonUpgrade): boolean => when === "before" && (release?.min ?? from) <= from;
  return upgrades.map((upgrade, index) => {
    const { hop, when, release } = upgrade;
    const goesFirst = release === null || upgrades.slice(0, index + 1).every(runsToday);
    const title = stepTitle(definition, upgrade);
    return { addon: definition.name, release: release?.since ?? null, title, when, hop: goesFirst ? from + 1 : hop };
  });
}

function stepTitle(
  { title, claim, retired, followsKubernetes }: AddonDefinition,
  { hop, when, release, through, ended }: AddonUpgrade,
): string {
  const minor = formatMinor(hop);
  if (!release) {
    return retired
      ? `Replace ${title}, which is retired, before ${minor}`
      : `Look for a release of ${title} that is ${claim} on ${minor}, since none is known`;
  }
  if (followsKubernetes) return `Upgrade ${title} to ${release.since}, to match the control plane`;
  const way = through.length > 0 ? `, by way of ${listOf(through, through.length)}` : "";
  const minors = when === "before" ? `both ${formatMinor(hop - 1)} and ${minor}` : minor;
  const doubt = release.unverified ? " (unverified)" : "";
  const upgrade = `Upgrade ${title} to ${release.since}${way}`;
  if (ended) return `${upgrade}, whose support has ended: no current release is ${claim} on ${minors}${doubt}`;
  return `${upgrade}: the oldest current release that is ${claim} on ${minors}${doubt}`;
}
