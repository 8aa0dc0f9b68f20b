import type { Row } from "@/lib/assess/assessment";
import { oncePer } from "@/lib/common/collections";
import type { ClusterNode } from "@/lib/model/node";

/** A node's own columns as one text. It lasts until that node changes, while rows are made anew on every change. */
const textOf = oncePer((node: ClusterNode): string => {
  const { name, pool, roles, zone, instanceType, arch, status, kubelet, kernel, os, runtime } = node;
  const versions = [kubelet, kernel, os, runtime].map(({ raw }) => raw);
  return [name, pool, ...roles, zone, instanceType, arch, status, ...versions].join(" ").toLowerCase();
});

/** Several viewers search the same rows after every change. The other columns have few distinct values. */
const indexOf = oncePer((rows: readonly Row[]): { texts: string[]; otherValues: string[] } => {
  const others = new Set<string>();
  for (const { cluster, kubeProxy, skew, flags } of rows) {
    others.add(cluster).add(kubeProxy.version.raw).add(skew);
    for (const { rule } of flags) others.add(rule);
  }
  return { texts: rows.map(({ node }) => textOf(node)), otherValues: [...others] };
});

/** The rows that have every word in one of their columns, in any case. */
export function searchRows(rows: readonly Row[], search: string): readonly Row[] {
  return search.toLowerCase().split(/\s+/).filter(Boolean).reduce(rowsWith, rows);
}

function rowsWith(rows: readonly Row[], word: string): Row[] {
  const { texts, otherValues } = indexOf(rows);
  const found = new Set(otherValues.filter((value) => value.toLowerCase().includes(word)));
  const hasFound = ({ cluster, kubeProxy, skew, flags }: Row): boolean =>
    found.has(cluster) ||
    found.has(kubeProxy.version.raw) ||
    found.has(skew) ||
    flags.some(({ rule, waiver }) => !waiver && found.has(rule));
  return rows.filter((row, index) => texts[index]?.includes(word) || (found.size > 0 && hasFound(row)));
}
