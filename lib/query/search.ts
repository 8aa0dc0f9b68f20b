import type { Row } from "@/lib/assess/assessment";
import type { Flag } from "@/lib/assess/run-rules";
import { oncePer } from "@/lib/common/collections";
import type { ClusterNode } from "@/lib/model/node";

/** A node's own columns as one text. It lasts until that node changes, while rows are made anew on every change. */
const textOf = oncePer((node: ClusterNode): string => {
  const { name, pool, roles, zone, instanceType, arch, status, kubelet, kernel, os, runtime } = node;
  const versions = [kubelet, kernel, os, runtime].map(({ raw }) => raw);
  return [name, pool, ...roles, zone, instanceType, arch, status, ...versions].join(" ").toLowerCase();
});

/** Several viewers search the same rows after every change, and looking a text up costs more than searching it. */
const textsOf = oncePer((rows: readonly Row[]): string[] => rows.map(({ node }) => textOf(node)));

/** The rows that have every word in one of their columns, in any case. */
export function searchRows(rows: readonly Row[], search: string): readonly Row[] {
  return search.toLowerCase().split(/\s+/).filter(Boolean).reduce(rowsWith, rows);
}

function rowsWith(rows: readonly Row[], word: string): Row[] {
  const texts = textsOf(rows);
  // The other columns have few distinct values.
  const answers = new Map<string, boolean>();
  const isIn = (text: string): boolean => {
    let answer = answers.get(text);
    if (answer === undefined) {
      answer = text.toLowerCase().includes(word);
      answers.set(text, answer);
    }
    return answer;
  };
  const flagHasIt = ({ rule, waiver }: Flag): boolean => !waiver && isIn(rule);
  return rows.filter(
    ({ cluster, kubeProxy, skew, flags }, index) =>
      texts[index]?.includes(word) ||
      isIn(cluster) ||
      isIn(kubeProxy.version.raw) ||
      isIn(skew) ||
      flags.some(flagHasIt),
  );
}
