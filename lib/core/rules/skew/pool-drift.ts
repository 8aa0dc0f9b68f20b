import { countBy, groupBy, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { commonestVersion } from "@/lib/core/model/components";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { compareKernelBuilds, sortOrderOfKernels } from "@/lib/core/versions/kernel-build";
import type { Rule, RuleContext } from "../rule";

const COMPARED = [
  ["kubelet", (node: ClusterNode): string => node.kubelet.raw],
  ["kernel", (node: ClusterNode): string => node.kernel.raw],
  ["OS", (node: ClusterNode): string => node.os.raw],
  ["runtime", (node: ClusterNode): string => node.runtime.raw],
  ["node image", (node: ClusterNode): string => node.nodeImage ?? ""],
] as const;

export const poolDrift: Rule<never> = {
  id: "pool-drift",
  title: "Pool has mixed versions",
  summary: "Nodes of one pool and architecture differ in kubelet, kernel, OS, runtime or node image.",
  source: "https://kubernetes.io/docs/reference/node/node-status/#info",
  needs: [],
  severities: ["warning", "info"],
  flagsNodes: true,

  check(context) {
    const findings = [...groupBy(context.cluster.realNodes, (node) => node.pool)].flatMap(([pool, members]) =>
      pool === null
        ? []
        : [...groupBy(members, (node) => node.arch).values()].flatMap((alike) => driftOf(pool, alike, context)),
    );
    return { findings };
  },
};

function driftOf(pool: string, nodes: readonly ClusterNode[], { drained }: RuleContext): NewFinding[] {
  const differences = COMPARED.flatMap(([title, read]) => {
    const counts = countBy(nodes, read);
    counts.delete("");
    if (counts.size < 2) return [];
    const usual = commonestVersion(counts, title === "kernel" ? sortOrderOfKernels : undefined) ?? "";
    const odd = [...counts.keys()].filter((value) => value !== usual);
    const isOdd = (node: ClusterNode): boolean => read(node) !== usual && read(node) !== "";
    return [
      {
        isOdd,
        text: `${title} ${listOf(odd, 2)} ${title === "kernel" ? kernelRelation(odd, usual) : "against"} ${usual}`,
      },
    ];
  });
  if (differences.length === 0) return [];

  const minority = nodes.filter((node) => differences.some(({ isOdd }) => isOdd(node)));
  const minors = countBy(nodes, (node) => node.kubelet.minor);
  minors.delete(null);
  return [
    {
      severity: minors.size > 1 ? "warning" : "info",
      subject: pool,
      variant: nodes[0]?.arch ?? undefined,
      nodes: minority,
      resolvedByPlan: nodes.every((node) => drained.has(node.name)),
      message: `Some nodes of ${pool} differ from the rest: ${differences.map(({ text }) => text).join("; ")}.`,
      fix: "Finish the rollout, or replace the nodes that it left behind.",
    },
  ];
}

function kernelRelation(odd: readonly string[], usual: string): string {
  const signs = unique(odd.map((build) => Math.sign(compareKernelBuilds(build, usual) ?? 0)));
  if (signs.length > 1 || signs[0] === 0) return "against";
  return signs[0] === 1 ? "ahead of" : "behind";
}
