import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { FLEET_COLUMNS, fleetHeadline, surchargeSentence } from "@/lib/core/report/fleet-wording";
import { aligned } from "../aligned";
import type { Paint, Style } from "../terminal";

const STYLES: Partial<Record<FleetRow["support"], Style>> = { ended: "red", ending: "yellow" };

export function fleetTable(rows: readonly FleetRow[], paint: Paint): string {
  const readers = Object.values(FLEET_COLUMNS);
  const [head = "", ...lines] = aligned([
    Object.keys(FLEET_COLUMNS).map((title) => title.toUpperCase()),
    ...rows.map((row) => readers.map((read) => read(row))),
  ]);
  return [
    `${paint(`${fleetHeadline(rows).text}.`, "bold")} ${surchargeSentence(rows) ?? ""}`.trim(),
    "",
    paint(head, "dim"),
    ...rows.map(({ support }, index) => paint(lines[index] ?? "", STYLES[support])),
    "",
  ].join("\n");
}
