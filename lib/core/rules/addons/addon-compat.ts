import { type InstalledAddon, installedAddons } from "@/lib/core/addons/installed";
import { dated, fitSentence, titleOf } from "@/lib/core/addons/wording";
import { groupBy, isPresent, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { NewFinding } from "@/lib/core/model/finding";
import { ADDONS_AS_OF } from "@/lib/core/reference/addons/catalogue";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { naming } from "../naming";
import { type Gap, type Rule, unchecked } from "../rule";
import { objectsOf, onePerCause, subjectOf, variantOf } from "./cohorts";
import { kernelFindings, withoutKernel } from "./kernels";
import { outOfRange } from "./out-of-range";
import { type AddonPath, addonPathOf } from "./path";
import { unjudgedOperators } from "./unjudged-operators";

const NO_MINOR: Gap = {
  cause: "no-input",
  reason: "Add-ons cannot be judged without the control plane's version or a target.",
};

export const addonCompat: Rule<"pods"> = {
  id: "addon-compat",
  title: "Add-on outside its range",
  summary: "An add-on that is outside its published range at some hop, or on too old a kernel.",
  source: "https://kubernetes.io/docs/concepts/cluster-administration/addons/",
  needs: ["pods"],
  severities: ["blocker", "confirm", "warning", "info"],
  flagsNodes: false,
  check({ cluster, target, drained, addons, today, read }) {
    const from = cluster.controlPlane?.oldest ?? target;
    if (from === null) return unchecked(NO_MINOR);
    const pods = read("pods").items;
    const installed = onePerCause(installedAddons(pods, cluster.platform, addons));
    const paths = installed.map((addon) => addonPathOf(addon, from, target ?? from, today));
    const drainsKarpenterNodes = [...drained.values()].some(({ manager }) => manager?.replacesOnDrift);
    const findings = [
      ...paths.map((path) => outOfRange(path, drainsKarpenterNodes) ?? unknownRelease(path)),
      ...paths.flatMap((path) => kernelFindings(path, cluster.realNodes)),
      targetNewerThanData(paths),
      ...((target ?? from) > from ? [...notUpgradedByProvider(installed), unjudgedOperators(pods, addons)] : []),
    ].filter(isPresent);

    const nodes = withoutKernel(paths, cluster.realNodes);
    if (nodes.length === 0) return { findings };
    const reason = "Some nodes' kernel is not known, and an add-on here has a minimum. Give the nodes as JSON.";
    return { findings, gap: { cause: "no-input", reason, nodes } };
  },
};

function unknownRelease({ addon, to, fitToday }: AddonPath): NewFinding | null {
  if (fitToday !== "no-version" && fitToday !== "release-too-new" && fitToday !== "release-too-old") return null;
  const isOutdated = fitToday === "release-too-old" && addon.provider === null && !addon.managed;
  return {
    severity: isOutdated ? "warning" : "info",
    subject: subjectOf(addon),
    objects: addon.objects,
    variant: variantOf(addon),
    title: "Add-on's range unknown",
    nodes: [],
    message: dated(fitSentence(addon, to), addon),
    fix: isOutdated
      ? "Upgrade it, or look up its range and declare that under addons in the settings."
      : howToFindRange(addon),
    source: addon.definition.source ?? undefined,
  };
}

function howToFindRange({ definition, parts, provider }: InstalledAddon): string {
  if (provider !== null) return `${provider} maintains this build, so follow its guidance.`;
  if (!parts && definition.versionInTag) return "Look up which Kubernetes versions this build supports.";
  return parts
    ? "Look up its range, and declare it under addons in the settings."
    : "Add a version tag to its image. A digest can follow the tag, as in name:1.2.3@sha256:...";
}

/**
 * One finding for all add-ons whose known ranges stop before the target, since they share a cause: the data is older.
 */
function targetNewerThanData(paths: readonly AddonPath[]): NewFinding | null {
  const beyond = paths.filter(({ fitOnArrival }) => fitOnArrival === "minor-too-new");
  const [first] = beyond;
  if (!first) return null;
  const target = formatMinor(first.to);
  const titleAtTarget = ({ addon, upgrades }: typeof first): string => {
    const planned = upgrades.at(-1)?.release;
    return planned ? `${addon.definition.title} ${planned.since}` : titleOf(addon);
  };
  return {
    severity: "info",
    subject: `Kubernetes ${target}`,
    title: "Add-on support for the target unknown",
    nodes: [],
    ...naming(
      beyond,
      ({ addon }) => objectsOf([addon]),
      (some) => ({
        message: `The ranges known on ${ADDONS_AS_OF} do not reach ${target} for ${listOf(unique(some.map(titleAtTarget)), some.length)}.`,
      }),
    ),
    fix: `Look up whether they now support ${target}. You can declare their ranges under addons in the settings.`,
  };
}

/** A note for add-ons that a provider builds but does not upgrade, since users tend to assume that it does. */
function notUpgradedByProvider(installed: readonly InstalledAddon[]): NewFinding[] {
  const unmanaged = installed.filter(({ builder }) => builder?.upgrades === false);
  return [...groupBy(unmanaged, ({ builder }) => builder?.title)].map(([provider, addons]) => {
    return {
      severity: "info",
      subject: `${provider} builds`,
      title: "Add-ons that the provider does not upgrade",
      nodes: [],
      ...naming(
        addons,
        (addon) => objectsOf([addon]),
        (some) => ({
          message: `${provider} does not upgrade its builds of ${listOf(unique(some.map(({ definition }) => definition.title)), some.length)} with the control plane.`,
        }),
      ),
      fix: `At each minor, update them to the versions that ${provider} lists for it.`,
    };
  });
}
