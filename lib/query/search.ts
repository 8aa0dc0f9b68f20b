import type { Row } from "@/lib/assess/assessment";
import { oncePer } from "@/lib/common/collections";
import type { ClusterNode } from "@/lib/model/node";

/** A node's own columns as one text. It lasts until that node changes, while rows are made anew on every change. */
const textOf = oncePer((node: ClusterNode): string => {
  const { name, pool, roles, zone, instanceType, arch, status, kubelet, kernel, os, runtime } = node;
  const versions = [kubelet, kernel, os, runtime].map(({ raw }) => raw);
  return [name, pool, ...roles, zone, instanceType, arch, status, ...versions].join(" ").toLowerCase();
});

/** A test for each word: it must occur in one of the row's columns, in any case. */
export function searchTests(search: string): ((row: Row) => boolean)[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  return words.map((word) => {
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
    return ({ node, cluster, kubeProxy, skew, flags }) =>
      textOf(node).includes(word) ||
      isIn(cluster) ||
      isIn(kubeProxy.version.raw) ||
      isIn(skew) ||
      flags.some(({ rule, waiver }) => !waiver && isIn(rule));
  });
}
