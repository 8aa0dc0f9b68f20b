import { type InstalledAddon, installedAddons } from "@/lib/core/addons/installed";
import { dated } from "@/lib/core/addons/wording";
import { isPresent } from "@/lib/core/common/collections";
import type { NewFinding } from "@/lib/core/model/finding";
import { endOfSupport, predates } from "@/lib/core/reference/addons/fit";
import { seriesOf } from "@/lib/core/reference/triple";
import type { Day } from "@/lib/core/reference/types";
import type { Rule } from "../rule";
import { subjectOf } from "./cohorts";

export const addonEol: Rule<"pods"> = {
  id: "addon-eol",
  title: "Add-on out of support",
  summary: "An add-on that is retired, or a release of one that is past its end of support.",
  source: "https://endoflife.date/",
  needs: ["pods"],
  severities: ["warning", "info"],
  flagsNodes: false,
  check({ cluster, addons, today, read }) {
    const found = installedAddons(read("pods").items, cluster.platform, addons)
      .map((addon) => retirement(addon, today) ?? endedRelease(addon, today))
      .filter(isPresent);
    // Several patches and namespaces can give the same finding.
    return { findings: [...new Map(found.map((each) => [`${each.subject} ${each.variant}`, each])).values()] };
  },
};

function retirement({ definition, provider }: InstalledAddon, today: Day): NewFinding | null {
  const { name, title, retired, source } = definition;
  if (!retired || retired.on >= today) return null;
  return {
    severity: provider === null ? "warning" : "info",
    subject: name,
    variant: provider ?? undefined,
    title: "Add-on retired",
    nodes: [],
    message: `${title} was retired by ${retired.on}. It keeps running, but its makers fix nothing, not even security faults.`,
    fix: provider === null ? retired.advice : `Ask how long ${provider} maintains its own build. ${retired.advice}`,
    source: source ?? undefined,
  };
}

function endedRelease(addon: InstalledAddon, today: Day): NewFinding | null {
  const { definition, parts, provider } = addon;
  const end = parts && provider === null ? endOfSupport(definition, parts) : null;
  if (!parts || !end || end.day >= today) return null;
  const next = definition.releases.find((release) => predates(parts, release) && (release.end ?? today) >= today);
  return {
    severity: "warning",
    subject: subjectOf(addon),
    nodes: [],
    message: dated(
      `Support for ${definition.title} ${seriesOf(parts)} ended ${end.exact ? "on" : "by"} ${end.day}.`,
      addon,
    ),
    fix: next
      ? `Upgrade it. ${next.since} is the oldest later release that is not known to have ended.`
      : "Upgrade it to a supported release.",
    source: definition.source ?? undefined,
  };
}
