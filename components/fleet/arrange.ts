// The URL holds the fleet's filters, groups and order.
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { type FleetView, rowsInView } from "@/lib/core/report/fleet-view";
import { compareNatural } from "@/lib/core/versions/version";

const VERDICT_ORDER: readonly FleetRow["verdict"][] = ["blocked", "unknown", "ready"];

/** A row without a value goes last, in either direction. */
const SORT_VALUES = {
  name: ({ label }) => label,
  minor: ({ current }) => current,
  support: ({ supportEnds }) => supportEnds,
  hops: ({ hopsToSupport }) => hopsToSupport,
  verdict: ({ verdict, summary }) => (summary === null ? null : VERDICT_ORDER.indexOf(verdict)),
  cost: ({ extendedCostPerMonthUsd }) => extendedCostPerMonthUsd,
} satisfies Record<string, (row: FleetRow) => string | number | null>;

export type SortKey = keyof typeof SORT_VALUES;

export function viewOf(url: URLSearchParams): FleetView {
  return {
    owner: url.get("owner") || undefined,
    tag: url.getAll("tag"),
    groupBy: url.get("groupBy") || undefined,
    search: url.get("q") ?? "",
    only: url.getAll("only"),
  };
}

/** The rows that the URL's filters select, ordered by `sort` or else with the most urgent first. */
export function shownRows(rows: readonly FleetRow[], url: URLSearchParams): FleetRow[] {
  const matching = rowsInView(rows, viewOf(url));
  const sort = url.get("sort") ?? "";
  const [, read] = Object.entries(SORT_VALUES).find(([key]) => key === sort.replace(/^-/, "")) ?? [];
  if (!read) return matching;
  return matching.sort((a, b) => {
    const [first, second] = [read(a), read(b)];
    if (first === null || second === null) return Number(first === null) - Number(second === null);
    return compareNatural(String(first), String(second)) * (sort.startsWith("-") ? -1 : 1);
  });
}
