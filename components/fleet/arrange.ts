// Searching, sorting and grouping the fleet's rows. The URL holds each choice.
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { groupBy } from "@/lib/core/common/collections";
import { CONCERNS, type Concern, tagsOf } from "@/lib/core/report/fleet-wording";
import { compareNatural } from "@/lib/core/versions/version";

const VERDICT_ORDER: readonly FleetRow["verdict"][] = ["blocked", "unknown", "ready"];

/** A row without a value goes last, in either direction. */
export const SORT_VALUES = {
  name: ({ label }) => label,
  minor: ({ current }) => current,
  support: ({ supportEnds }) => supportEnds,
  hops: ({ hopsToSupport }) => hopsToSupport,
  verdict: ({ verdict, summary }) => (summary === null ? null : VERDICT_ORDER.indexOf(verdict)),
  cost: ({ extendedCostPerMonthUsd }) => extendedCostPerMonthUsd,
} satisfies Record<string, (row: FleetRow) => string | number | null>;

export type SortKey = keyof typeof SORT_VALUES;

/** The count in the headline that was clicked. */
export function chosenConcern(url: URLSearchParams): Concern | undefined {
  return Object.entries(CONCERNS).find(([id]) => id === url.get("only"))?.[1];
}

/** The rows that have the chosen concern, every word of `q` and every `tag`, by `sort` or else most urgent first. */
export function shownRows(rows: readonly FleetRow[], url: URLSearchParams): FleetRow[] {
  const words = (url.get("q") ?? "").toLowerCase().split(/\s+/);
  const concern = chosenConcern(url);
  const matching = rows.filter((row) => {
    if (concern && !concern.holds(row)) return false;
    const tags = tagsOf(row);
    const text = [row.label, row.platform, row.current, row.summary, row.error?.message, ...tags].join(" ");
    return (
      words.every((word) => text.toLowerCase().includes(word)) && url.getAll("tag").every((tag) => tags.includes(tag))
    );
  });
  const sort = url.get("sort") ?? "";
  const [, read] = Object.entries(SORT_VALUES).find(([key]) => key === sort.replace(/^-/, "")) ?? [];
  if (!read) return matching;
  return matching.sort((a, b) => {
    const [first, second] = [read(a), read(b)];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return compareNatural(String(first), String(second)) * (sort.startsWith("-") ? -1 : 1);
  });
}

/** By the value of one tag, in the order of each group's first row. Without a tag, one group with no title. */
export function groupedRows(rows: readonly FleetRow[], tag: string | null): [string | null, FleetRow[]][] {
  const titleOf = (row: FleetRow): string | null =>
    tag === null ? null : (tagsOf(row).find((each) => each.startsWith(`${tag}=`)) ?? `No ${tag}`);
  return [...groupBy(rows, titleOf)];
}
