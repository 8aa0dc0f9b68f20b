import { listOf, plural } from "@/lib/core/common/text";
import { type Check, failed, nodeIssues, unknown } from "./check";

export const rollCheck: Check = {
  id: "roll",
  title: "Roll",
  failure: "some nodes have not been rolled",
  appliesTo: ({ rolledPools }) => rolledPools.length > 0,
  run({ rollStandings, rolledPools }) {
    const inStanding = (wanted: string) => [...rollStandings].flatMap(([node, is]) => (is === wanted ? node : []));
    return {
      issues: [
        ...nodeIssues(inStanding("behind"), "neither replaced nor on a new kernel, OS or image", failed),
        ...nodeIssues(inStanding("unknown"), "not comparable with the baseline", unknown),
      ],
      passed: `In ${listOf(rolledPools)}, ${plural(rollStandings.size, "node is", "nodes are")} new, or on a new kernel, OS or image.`,
    };
  },
};
