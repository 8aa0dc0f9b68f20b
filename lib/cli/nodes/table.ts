import type { Assessment } from "@/lib/core/assess/assessment";
import type { Row } from "@/lib/core/assess/rows";
import { unique } from "@/lib/core/common/collections";
import { plural } from "@/lib/core/common/text";
import { urgentPoolsFirst, urgentRowsFirst } from "@/lib/core/inventory/attention";
import { textsOf } from "@/lib/core/inventory/column";
import { type CommonFinding, commonFindings, findingsBeyond, onAllNodes } from "@/lib/core/inventory/common-findings";
import { headlineOf } from "@/lib/core/inventory/headline";
import { rowsOf } from "@/lib/core/inventory/inventory";
import { columnOf, type FixedKey, type Key, keysWith } from "@/lib/core/inventory/key-names";
import { filterRows, groupRows, type Query, sortRows } from "@/lib/core/inventory/query";
import { tallyFor } from "@/lib/core/inventory/tally";
import { SEVERITY_TONES } from "@/lib/core/report/tones";
import { type Layout, proseWriter, type Style, TONE_STYLES } from "../layout";
import { type Column, type TableFormat, tableOf, unlimited } from "../table";

const SKEW_STYLES: Partial<Record<Row["skew"], Style>> = {
  "too-old": "red",
  "too-new": "red",
  "at-limit": "yellow",
  unknown: "dim",
};

const STYLES: Partial<Record<FixedKey, (row: Row) => Style | undefined>> = {
  skew: ({ skew }) => SKEW_STYLES[skew],
  rule: ({ worst }) => (worst ? TONE_STYLES[SEVERITY_TONES[worst]] : undefined),
};

function terminalColumn(key: FixedKey): Column<Row> {
  const column = columnOf(key);
  const text = (row: Row): string => {
    const note = column.note?.(row);
    return textsOf(column, row).join(",") + (note ? ` (${note})` : "");
  };
  return { title: column.terminal ?? "", text, style: STYLES[key] };
}

/** Shows a node's worst finding and counts the rest. The `common` findings are printed below the table instead. */
function worstFindingColumn(common: readonly CommonFinding[]): Column<Row> {
  return {
    title: "FINDINGS",
    text: ({ profile }) => {
      const [worst = "", ...others] = unique(findingsBeyond(profile, common).map(({ rule }) => rule));
      return others.length > 0 ? `${worst} +${others.length}` : worst;
    },
    style: ({ profile }) => {
      const [worst] = findingsBeyond(profile, common);
      return worst && TONE_STYLES[SEVERITY_TONES[worst.severity]];
    },
  };
}

const NARROW_KEYS: readonly FixedKey[] = ["name", "skew", "kubelet"];
const MORE_IN_WIDE = "Add -o wide for the pool, status, kube-proxy, kernel, OS image, runtime and all findings.";

function groupName(key: Key, value: string, members: readonly Row[]): string {
  const column = columnOf(key);
  const note = tallyFor(column, members).noteOf(column);
  return (value || "(none)") + (note ? ` (${note})` : "");
}

export function nodesTable(
  assessments: readonly Assessment[],
  query: Query,
  format: TableFormat,
  layout: Layout,
): string {
  const { paint } = layout;
  const all = rowsOf(assessments);
  const matching = filterRows(all, query);
  const shared = commonFindings(matching);
  const rows = query.sort ? sortRows(matching, query.sort) : urgentRowsFirst(matching, shared);
  const matches = rows.length < all.length ? ` ${plural(rows.length, "node matches", "nodes match")}.` : "";
  const summary = `${paint(`${headlineOf(all).text}.`, "bold")}${matches}\n`;
  if (rows.length === 0) return summary;

  const common = format === "wide" ? [] : shared;
  const ofNodes =
    format === "wide"
      ? keysWith("terminal").map(terminalColumn)
      : [...NARROW_KEYS.map(terminalColumn), worstFindingColumn(common)];
  const labelled = assessments.length > 1 || assessments[0]?.kind === "sample";
  const columns: readonly Column<Row>[] = labelled
    ? [{ title: "CLUSTER", text: ({ cluster }) => query.clusterLabels?.get(cluster) ?? cluster }, ...ofNodes]
    : ofNodes;
  const { head, linesOf } = tableOf(columns, rows, format === "wide" ? unlimited(layout) : layout);

  const { groupBy } = query;
  const groups = groupBy ? groupRows(rows, groupBy).map(([value, members]) => ({ value, rows: members })) : [];
  const byUrgency = !query.sort && (groupBy === "pool" || groupBy === "poolOrRole");
  const body = groupBy
    ? (byUrgency ? urgentPoolsFirst(groups, shared) : groups).flatMap(({ value, rows: members }) => [
        "",
        paint(`${groupBy} ${groupName(groupBy, value, members)}: ${plural(members.length, "node")}`, "bold"),
        ...members.flatMap(linesOf),
      ])
    : rows.flatMap(linesOf);
  const prose = proseWriter(layout);
  const notes = common.flatMap((finding) =>
    prose(
      "",
      `${onAllNodes(rows.length)} above: ${finding.title} (${finding.rule}).`,
      TONE_STYLES[SEVERITY_TONES[finding.severity]],
    ),
  );
  if (format === "table") notes.push(...prose("", MORE_IN_WIDE, "dim"));
  return [head, ...body, "", ...notes, summary].join("\n");
}
