import type { AddonList, AddonRecord } from "@/lib/core/addons/schema";
import {
  headlineOf,
  rangeLabel,
  type Standing,
  standingOf,
  statusWords,
  supportWords,
} from "@/lib/core/addons/standing";
import type { Fit } from "@/lib/core/reference/addons/fit";
import { type Layout, proseWriter, type Style } from "../layout";
import { type Column, narrowOrWide, type TableFormat } from "../table";

const STYLES: Partial<Record<Standing, Style>> = { attention: "yellow", unjudged: "blue" };

const UNKNOWN_BECAUSE: Partial<Record<Fit, string>> = {
  "no-version": "no version in its tag",
  "release-too-new": "release not in the data",
  "release-too-old": "release older than the data",
  "minor-too-new": "minor newer than the data",
};

const COLUMNS: readonly Column<AddonRecord>[] = [
  { title: "Add-on", text: ({ name }) => name },
  { title: "Version", text: ({ version }) => version ?? "unknown" },
  { title: "Namespace", text: ({ namespace }) => namespace, wideOnly: true },
  { title: "Range", text: rangeLabel },
  { title: "At", text: ({ judgedAt }) => judgedAt },
  { title: "Status", text: statusWords },
  { title: "Notes", text: notesOf },
];

function notesOf(addon: AddonRecord): string {
  const { upgradeTo, provider, managed } = addon;
  const notes = [
    upgradeTo && `upgrade to ${upgradeTo}`,
    addon.fit && UNKNOWN_BECAUSE[addon.fit],
    supportWords(addon),
    provider && (managed ? `managed by ${provider}` : `${provider} build`),
  ];
  return notes.filter(Boolean).join("; ");
}

export function addonsTable(
  { addons, gaps, dataAsOf }: AddonList,
  labels: ReadonlyMap<string, string>,
  format: TableFormat,
  layout: Layout,
): string {
  const cluster: Column<AddonRecord> = {
    title: "Cluster",
    text: (addon) => labels.get(addon.cluster) ?? addon.cluster,
  };
  const columns = labels.size > 1 ? [cluster, ...COLUMNS] : COLUMNS;
  const prose = proseWriter(layout);
  return [
    ...narrowOrWide(format, columns, addons, layout, (addon) => STYLES[standingOf(addon)]),
    ...prose("", `${headlineOf(addons.map(standingOf), gaps.length > 0)}.`, "bold"),
    ...prose("", `The bundled ranges are as of ${dataAsOf}.`),
    "",
  ].join("\n");
}
