import { osSupport } from "@/lib/core/model/support";
import type { Rule } from "../rule";
import { alike, type Cohort, judgeSupport } from "./end-of-support";

export const osEol: Rule<never> = {
  id: "os-eol",
  title: "OS support",
  summary: "A node OS whose standard support has ended, or ends within 90 days.",
  source: "https://endoflife.date/",
  needs: [],
  severities: ["warning", "info"],
  flagsNodes: true,
  check({ cluster, lifecycle, today }) {
    const groups = alike(
      cluster.realNodes,
      (node) => node.os,
      (node) => (node.manager?.onePodPerNode ? node.manager : node.platformHint),
    );
    const cohorts = groups.map((nodes): Cohort => {
      const [{ manager }] = nodes;
      const informOnly = manager?.onePodPerNode;
      const fix = informOnly
        ? `There is nothing to do: the provider picks and patches ${manager?.title}'s OS. Recreated pods get its latest.`
        : "Move the nodes to a supported release of the OS, or waive this if you pay for extended support.";
      return { support: osSupport(lifecycle, nodes[0]), nodes, fix, informOnly };
    });
    return judgeSupport("OS", cohorts, today);
  },
};
