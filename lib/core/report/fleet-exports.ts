import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { type CsvCell, csvText } from "./csv-text";
import { headline, paragraph, type Report, table } from "./document/model";
import { FLEET_COLUMNS, fleetHeadline, surchargeSentence, tagsOf } from "./fleet-wording";

/** Scripts read these by position: new columns go at the end. */
const CSV_COLUMNS: Record<string, (row: FleetRow) => CsvCell> = {
  cluster: (row) => publicName(row.cluster),
  alias: (row) => row.alias,
  tags: (row) => tagsOf(row).join(";"),
  platform: (row) => row.platform,
  state: (row) => row.state,
  current: (row) => row.current,
  nodes: (row) => row.nodes,
  out_of_skew: (row) => String(row.outOfSkew),
  support: (row) => row.support,
  standard_ends: (row) => row.standardEnds,
  extended_ends: (row) => row.extendedEnds,
  hops_to_support: (row) => row.hopsToSupport,
  drains_to_support: (row) => row.drainsToSupport,
  extended_cost_per_month_usd: (row) => row.extendedCostPerMonthUsd,
  target: (row) => row.target,
  verdict: (row) => row.verdict,
  summary: (row) => row.summary ?? row.error?.message,
  judged_at: (row) => row.judgedAt,
};

export function toFleetCsv(rows: readonly FleetRow[]): string {
  const readers = Object.values(CSV_COLUMNS);
  return csvText(Object.keys(CSV_COLUMNS), rows, (row) => readers.map((read) => read(row)));
}

export function fleetReport(rows: readonly FleetRow[], today: string): Report {
  const readers = Object.values(FLEET_COLUMNS);
  const { text, tone } = fleetHeadline(rows);
  return {
    title: `Fleet upgrade plan, ${today}`,
    blocks: [
      ...headline(`${text}.`, tone),
      ...paragraph(surchargeSentence(rows)),
      ...table(
        Object.keys(FLEET_COLUMNS),
        rows.map((row) => readers.map((read) => read(row) ?? "")),
      ),
    ],
  };
}
