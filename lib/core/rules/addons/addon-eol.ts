import { type InstalledAddon, installedAddons } from "@/lib/core/addons/installed";
import { dated, noSupportedRelease } from "@/lib/core/addons/wording";
import { groupBy, isPresent } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import type { AddonRelease } from "@/lib/core/reference/addons/definition";
import { endOfSupport } from "@/lib/core/reference/addons/fit";
import { oldestSupported } from "@/lib/core/reference/addons/upgrades";
import { seriesOf } from "@/lib/core/reference/triple";
import type { Day } from "@/lib/core/reference/types";
import { formatMinor, type Minor } from "@/lib/core/versions/kubernetes";
import type { Rule } from "../rule";
import { objectsOf, subjectOf } from "./cohorts";

export const addonEol: Rule<"pods"> = {
  id: "addon-eol",
  title: "Add-on out of support",
  summary: "An add-on that is retired, or a release of one that is past its end of support.",
  source: "https://endoflife.date/",
  needs: ["pods"],
  severities: ["warning", "info"],
  flagsNodes: false,
  check({ cluster, target, addons, today, read }) {
    const minor = target ?? cluster.controlPlane?.oldest ?? null;
    const found = installedAddons(read("pods").items, cluster.platform, addons)
      .map((addon) => retirement(addon, today) ?? endedRelease(addon, minor, today))
      .filter(isPresent);
    // Several patches and namespaces can give the same finding.
    const alike = [...groupBy(found, ({ subject, variant }) => `${subject} ${variant}`).values()];
    return { findings: alike.flatMap((all) => all.slice(-1).map((last) => ({ ...last, objects: objectsOf(all) }))) };
  },
};

function retirement({ definition, provider, objects }: InstalledAddon, today: Day): NewFinding | null {
  const { name, title, retired, source } = definition;
  if (!retired || retired.on >= today) return null;
  return {
    severity: provider === null ? "warning" : "info",
    subject: name,
    objects,
    variant: provider ?? undefined,
    title: "Add-on retired",
    nodes: [],
    message: `${title} was retired by ${retired.on}. It keeps running, but gets no more fixes, not even for security.`,
    fix: provider === null ? retired.advice : `Ask how long ${provider} maintains its own build. ${retired.advice}`,
    source: source ?? undefined,
  };
}

function endedRelease(addon: InstalledAddon, minor: Minor | null, today: Day): NewFinding | null {
  const { definition, parts, provider } = addon;
  const end = parts && provider === null ? endOfSupport(definition, parts) : null;
  if (!parts || !end || end.day >= today) return null;
  return {
    severity: "warning",
    subject: subjectOf(addon),
    objects: addon.objects,
    nodes: [],
    message: dated(
      `Support for ${definition.title} ${seriesOf(parts)} ended ${end.exact ? "on" : "by"} ${end.day}.`,
      addon,
    ),
    fix:
      minor === null
        ? "Upgrade it to a supported release."
        : adviceAt(minor, oldestSupported(definition, parts, minor, minor, today)),
    source: definition.source ?? undefined,
  };
}

function adviceAt(minor: Minor, next: AddonRelease | null): string {
  return next
    ? `Upgrade it to ${next.since}, the oldest release that is still supported and covers ${formatMinor(minor)}.`
    : `${noSupportedRelease(minor)} Look for a newer one, or upgrade it together with Kubernetes.`;
}
