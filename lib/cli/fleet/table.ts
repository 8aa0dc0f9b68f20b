import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { isPresent } from "@/lib/core/common/collections";
import { type FleetView, filterSentence, groupsOf } from "@/lib/core/report/fleet-view";
import {
  fleetHeadline,
  groupTotals,
  judgedWords,
  nodesWords,
  supportWords,
  surchargeSentence,
  surchargeWords,
  upgradeToSupportWords,
  verdictWords,
} from "@/lib/core/report/fleet-wording";
import { aligned } from "../aligned";
import type { Paint, Style } from "../terminal";

const STYLES: Partial<Record<FleetRow["support"], Style>> = { ended: "red", ending: "yellow" };

const COLUMNS: Readonly<Record<string, (row: FleetRow) => string | null>> = {
  CLUSTER: ({ label }) => label,
  PLATFORM: ({ platform }) => platform,
  MINOR: ({ current }) => current,
  NODES: nodesWords,
  SUPPORT: (row) => supportWords(row)[0],
  "BACK TO SUPPORT": (row) => upgradeToSupportWords(row).join(": "),
  SURCHARGE: (row) => surchargeWords(row).find(isPresent) ?? null,
  "AS OF": judgedWords,
  VERDICT: verdictWords,
};

export function fleetTable(rows: readonly FleetRow[], paint: Paint, view: FleetView = {}): string {
  const readers = Object.values(COLUMNS);
  const [head = "", ...lines] = aligned([Object.keys(COLUMNS), ...rows.map((row) => readers.map((read) => read(row)))]);
  const painted = new Map(rows.map((row, index) => [row, paint(lines[index] ?? "", STYLES[row.support])]));
  const groups = groupsOf(rows, view).filter((group) => group.rows.length > 0);
  return [
    paint(`${fleetHeadline(rows).text}.`, "bold"),
    ...[filterSentence(view), surchargeSentence(rows)].filter(isPresent).map((sentence) => paint(sentence)),
    ...groups.flatMap(({ title, rows: members }) => [
      "",
      ...(title === null ? [] : [`${paint(title, "bold")}: ${groupTotals(members)}`]),
      paint(head, "dim"),
      ...members.map((row) => painted.get(row)),
    ]),
    "",
  ].join("\n");
}
