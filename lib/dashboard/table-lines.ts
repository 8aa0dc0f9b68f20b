import type { Row } from "@/lib/assess/assessment";
import type { Flag } from "@/lib/assess/run-rules";
import { countBy, groupBy, least, oncePer, unique } from "@/lib/common/collections";
import { commonestVersion, VERSION_KEYS, type VersionKey } from "@/lib/model/components";
import { compareSeverity, type Severity } from "@/lib/model/finding";
import type { KubeProxy } from "@/lib/model/kube-proxy";
import { poolOrRole } from "@/lib/model/node";
import type { Skew } from "@/lib/model/skew";
import type { Key } from "@/lib/query/key-names";
import { VERSION_READERS } from "@/lib/query/keys";
import { groupRows, type Sort, sortRows } from "@/lib/query/query";

export interface Flags {
  worst: { rule: string; severity: Severity } | null;
  /** The other rules that flag it. */
  others: string[];
}

export interface GroupLine extends Flags {
  type: "group";
  id: string;
  value: string;
  /** Set where groups of one name are kept apart by cluster. */
  cluster: string | null;
  count: number;
  open: boolean;
  skew: Skew;
  versions: Record<VersionKey, { usual: string; others: string[] }>;
}

export interface NodeLine extends Flags {
  type: "node";
  id: string;
  cluster: string;
  name: string;
  pool: string;
  role: string;
  zone: string;
  instanceType: string;
  arch: string;
  status: string;
  skew: Skew;
  virtual: boolean;
  kubeProxySource: KubeProxy["source"];
  versions: Record<VersionKey, string>;
  /** Where it differs from most of its group. */
  odd: VersionKey[];
}

export type Line = GroupLine | NodeLine;

export interface Group {
  readonly id: string;
  readonly value: string;
  readonly cluster: string | null;
  readonly rows: readonly Row[];
}

/** Two clusters' pools of one name have nothing to do with each other, so those groups stay apart. */
export function groupsOf(rows: readonly Row[], key: Key, sort: Sort | null, severalClusters: boolean): Group[] {
  const apart = severalClusters && (key === "pool" || key === "poolOrRole");
  const parts: [string | null, readonly Row[]][] = apart ? [...groupBy(rows, (row) => row.cluster)] : [[null, rows]];
  return parts.flatMap(([cluster, own]) => {
    const groups = groupRows(sortRows(own, sort), key);
    if (sort?.key === key && sort.descending) groups.reverse();
    return groups.map(([value, members]) => ({
      id: cluster === null ? value : `${cluster}/${value}`,
      value,
      cluster,
      rows: members,
    }));
  });
}

/** The lines from `offset` on of a table of group headers, each followed by its nodes if it is open. */
export function groupedLines(
  groups: readonly Group[],
  isOpen: (id: string) => boolean,
  offset: number,
  limit: number,
): { lines: Line[]; lineCount: number } {
  const lines: Line[] = [];
  let lineCount = 0;
  for (const group of groups) {
    const open = isOpen(group.id);
    const start = lineCount;
    lineCount += 1 + (open ? group.rows.length : 0);
    if (lineCount <= offset || lines.length >= limit) continue;
    const header = { ...groupLine(group), open };
    if (start >= offset) lines.push(header);
    const first = Math.max(0, offset - start - 1);
    if (open) lines.push(...group.rows.slice(first, first + limit - lines.length).map((row) => nodeLine(row, header)));
  }
  return { lines, lineCount };
}

function perVersion<T>(make: (key: VersionKey) => T): Record<VersionKey, T> {
  return {
    kubelet: make("kubelet"),
    kubeProxy: make("kubeProxy"),
    kernel: make("kernel"),
    os: make("os"),
    runtime: make("runtime"),
  };
}

function flagsOf(flags: readonly Flag[]): Flags {
  const counted = flags.filter(({ waiver }) => !waiver);
  const worst = least(counted, (a, b) => compareSeverity(a.severity, b.severity));
  return {
    worst: worst ? { rule: worst.rule, severity: worst.severity } : null,
    others: unique(counted.map(({ rule }) => rule).filter((rule) => rule !== worst?.rule)),
  };
}

const SKEW_WORST_FIRST: readonly Skew[] = ["too-old", "too-new", "unknown", "at-limit", "behind", "current"];

/** A header sums up a whole group, however little of it is in view. */
const groupLine = oncePer(({ id, value, cluster, rows }: Group): Omit<GroupLine, "open"> => {
  const skews = new Set(rows.filter(({ node }) => !node.virtual).map(({ skew }) => skew));
  const flags = new Set<Flag>();
  for (const row of rows) for (const flag of row.flags) flags.add(flag);
  return {
    type: "group",
    id,
    value,
    cluster,
    count: rows.length,
    skew: SKEW_WORST_FIRST.find((skew) => skews.has(skew)) ?? "unknown",
    versions: perVersion((key) => {
      const counts = countBy(rows, VERSION_READERS[key]);
      const usual = commonestVersion(counts) ?? "";
      return { usual, others: [...counts.keys()].filter((raw) => raw !== usual) };
    }),
    ...flagsOf([...flags]),
  };
});

export function nodeLine(row: Row, group: GroupLine | null): NodeLine {
  const { cluster, node, skew, kubeProxy } = row;
  const { worst, others } = flagsOf(row.flags);
  const versions = perVersion((key) => VERSION_READERS[key](row));
  return {
    type: "node",
    id: JSON.stringify([group?.id, cluster, node.name]),
    cluster,
    name: node.name,
    pool: poolOrRole(node),
    role: node.roles.join(", "),
    zone: node.zone ?? "",
    instanceType: node.instanceType ?? "",
    arch: node.arch ?? "",
    status: node.status,
    skew,
    virtual: node.virtual,
    kubeProxySource: kubeProxy.source,
    versions,
    odd: group ? VERSION_KEYS.filter((key) => versions[key] !== group.versions[key].usual) : [],
    worst,
    others,
  };
}
