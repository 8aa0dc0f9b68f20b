import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { formatNumber, listOf } from "@/lib/core/common/text";
import { publicName } from "@/lib/core/platforms/cluster-name";
import { type CsvCell, csvText } from "./csv-text";
import {
  type Block,
  badge,
  bar,
  headline,
  type Inline,
  muted,
  paragraph,
  type Report,
  section,
  type Text,
  table,
} from "./document/model";
import { type FleetView, filterSentence, groupsOf } from "./fleet-view";
import {
  blockersSentence,
  fleetHeadline,
  groupTotals,
  judgedWords,
  nodesWords,
  sizeSentence,
  supportWords,
  surchargeSentence,
  surchargeWords,
  tagsOf,
  upgradeToSupportWords,
  verdictWords,
} from "./fleet-wording";
import { SUPPORT_TONES, VERDICT_TONES } from "./tones";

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
  owners: (row) => row.owners.join(";"),
  supported_minor: (row) => row.supportedMinor,
  coming_cost_per_month_usd: (row) => row.comingCostPerMonthUsd,
  blockers: (row) => row.blockers.join(";"),
};

/** With `groupBy`, the rows of each group are listed together. */
export function toFleetCsv(rows: readonly FleetRow[], view: FleetView = {}): string {
  const readers = Object.values(CSV_COLUMNS);
  const ordered = groupsOf(rows, view).flatMap((group) => group.rows);
  return csvText(Object.keys(CSV_COLUMNS), ordered, (row) => readers.map((read) => read(row)));
}

function withAside([main, aside]: readonly [Inline?, string?]): Text {
  if (!aside) return main ?? "";
  return main ? [main, muted(`(${aside})`)] : muted(aside);
}

/** The summary's first word is the verdict. */
function nextUpgrade(row: FleetRow): Text {
  if (row.summary === null) return verdictWords(row) ?? "";
  const [verdict = "", ...rest] = row.summary.split(" ");
  const judged = judgedWords(row);
  return [
    badge(verdict, VERDICT_TONES[row.verdict]),
    rest.join(" "),
    blockersSentence(row) ?? "",
    judged ? muted(`As of ${judged}.`) : "",
  ];
}

const REPORT_COLUMNS: Readonly<Record<string, (row: FleetRow) => Text>> = {
  Cluster: (row) => withAside([row.label, tagsOf(row).join(", ")]),
  Platform: ({ platform }) => platform ?? "",
  Minor: ({ current }) => current ?? "",
  Nodes: (row) => nodesWords(row) ?? "",
  Support: (row) => {
    const [counted, other] = supportWords(row);
    return withAside([badge(counted, SUPPORT_TONES[row.support]), other]);
  },
  "Back to support": (row) => withAside(upgradeToSupportWords(row)),
  Surcharge: (row) => withAside(surchargeWords(row)),
  "Next upgrade": nextUpgrade,
};

function supportBar(rows: readonly FleetRow[]): Inline | null {
  const states = [
    ["ended", "out of support"],
    ["ending", "ending within 90 days"],
    ["supported", "in support"],
    ["unknown", "not known"],
  ] as const;
  const parts = states
    .map(([state, words]) => ({
      words,
      tone: SUPPORT_TONES[state],
      size: rows.filter(({ support }) => support === state).length,
    }))
    .filter(({ size }) => size > 0);
  const text = listOf(
    parts.map(({ size, words }) => `${formatNumber(size)} ${words}`),
    parts.length,
  );
  return rows.length > 1 ? bar(`Support: ${text}.`, parts) : null;
}

/** `rows` must already be filtered by the view. All totals count only these rows. */
export function fleetReport(rows: readonly FleetRow[], today: string, view: FleetView = {}): Report {
  const readers = Object.values(REPORT_COLUMNS);
  const tableOf = (members: readonly FleetRow[]): Block[] =>
    table(
      Object.keys(REPORT_COLUMNS),
      members.map((row) => readers.map((read) => read(row))),
    );
  const { text, tone } = fleetHeadline(rows);
  return {
    title: `Fleet upgrade plan${view.owner ? ` for ${view.owner}` : ""}, ${today}`,
    blocks: [
      ...headline(`${text}.`, tone),
      ...paragraph(filterSentence(view), surchargeSentence(rows), sizeSentence(rows)),
      ...paragraph(supportBar(rows)),
      ...groupsOf(rows, view).flatMap(({ title, rows: members }) =>
        title === null
          ? tableOf(members)
          : section(title, [...paragraph(`${groupTotals(members)}.`), ...tableOf(members)]),
      ),
    ],
  };
}
