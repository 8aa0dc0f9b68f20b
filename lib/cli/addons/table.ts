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
import { aligned } from "../aligned";
import type { Paint, Style } from "../terminal";

type Column = readonly [title: string, text: (addon: AddonRecord) => string | null];

const STYLES: Partial<Record<Standing, Style>> = { attention: "yellow", unjudged: "blue" };

const UNKNOWN_BECAUSE: Partial<Record<Fit, string>> = {
  "no-version": "no version in its tag",
  "release-too-new": "release not in the data",
  "release-too-old": "release older than the data",
  "minor-too-new": "minor newer than the data",
};

const COLUMNS: readonly Column[] = [
  ["ADD-ON", ({ name }) => name],
  ["VERSION", ({ version }) => version ?? "unknown"],
  ["NAMESPACE", ({ namespace }) => namespace],
  ["RANGE", rangeLabel],
  ["AT", ({ judgedAt }) => judgedAt],
  ["STATUS", statusWords],
  ["NOTES", notesOf],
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
  paint: Paint,
): string {
  const headline = headlineOf(addons.map(standingOf), gaps.length > 0);
  const summary = `${paint(`${headline}.`, "bold")} The bundled ranges are as of ${dataAsOf}.\n`;
  if (addons.length === 0) return summary;

  const columns: readonly Column[] =
    labels.size > 1 ? [["CLUSTER", ({ cluster }) => labels.get(cluster) ?? cluster], ...COLUMNS] : COLUMNS;
  const [head = "", ...lines] = aligned([
    columns.map(([title]) => title),
    ...addons.map((addon) => columns.map(([, text]) => text(addon))),
  ]);
  const body = addons.map((addon, index) => paint(lines[index] ?? "", STYLES[standingOf(addon)]));
  return [paint(head, "dim"), ...body, "", summary].join("\n");
}
