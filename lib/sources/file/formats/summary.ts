import type { Labels } from "@/lib/core/model/labels";
import type { ReportedNode, RowCells } from "@/lib/core/model/node";

/** What a row of a table or a CSV says of a node. */
export interface Summary {
  readonly name: string;
  /** The STATUS column, as kubectl prints it. */
  readonly status: string;
  readonly cells: RowCells;
  readonly labels: Labels;
  readonly nodeInfo: Readonly<Record<string, string | undefined>>;
}

const STATUS = /^(?:Ready|NotReady|Unknown)(?:,SchedulingDisabled)?$/;

export function isStatus(text: string): boolean {
  return STATUS.test(text);
}

export function summarisedNode({ name, status, cells, labels, nodeInfo }: Summary): ReportedNode {
  const [readiness, cordon] = status.split(",");
  return {
    name,
    createdAt: null,
    labels,
    annotations: {},
    taints: [],
    nodeInfo: definedOf(nodeInfo),
    condition: readiness === "Ready" || readiness === "NotReady" ? readiness : "Unknown",
    cordoned: cordon === "SchedulingDisabled",
    cordonedAt: null,
    row: { ...definedOf(cells), roles: cells.roles },
  };
}

/** Drops the undefined fields, since a capture must be plain JSON. */
function definedOf<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>;
}

/** Splits "key=value". Without the separator, the value is empty. */
export function pairOf(text: string, separator: string): [key: string, value: string] {
  const at = text.indexOf(separator);
  return at < 0 ? [text, ""] : [text.slice(0, at), text.slice(at + separator.length).trim()];
}
