import { unique } from "@/lib/core/common/collections";
import { plural } from "@/lib/core/common/text";
import { formatCondition } from "@/lib/core/conditions/condition";
import type { Standard } from "@/lib/core/conditions/declared";
import { type Matches, nodesMeeting } from "@/lib/core/conditions/nodes";
import { isDecisive, type NewFinding, SEVERITIES } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { matchesSelector } from "@/lib/core/model/selector";
import { type Gap, notApplicable, type Rule, type RuleContext } from "../rule";

type Result = Standard & Matches;

export const standard: Rule<never> = {
  id: "standard",
  title: "Breaks a standard",
  summary: "Nodes that break one of the standards in your settings.",
  source: "https://kubernetes.io/docs/reference/node/node-status/#info",
  needs: [],
  severities: SEVERITIES,
  flagsNodes: true,

  check(context) {
    if (context.standards.length === 0) return notApplicable("The settings have no standard for this cluster.");
    const results = context.standards.map((each) => resultOf(each, context));
    return {
      findings: results.filter(({ matching }) => matching.length > 0).map(findingOf),
      gap: gapOf(results.filter(({ uncompared }) => uncompared.length > 0)),
    };
  },
};

function resultOf(given: Standard, { cluster, today }: RuleContext): Result {
  const { matching, uncompared } = nodesMeeting(given.forbid, cluster, today);
  if (given.selector.length === 0) return { ...given, matching, uncompared };
  const isSelected = (node: ClusterNode): boolean => node.hasAllLabels && matchesSelector(given.selector, node.labels);
  // Where labels are unknown, as in a CSV, the selector may or may not cover a node.
  const unlabelled = [...matching, ...uncompared].filter(({ hasAllLabels }) => !hasAllLabels);
  return {
    ...given,
    matching: matching.filter(isSelected),
    uncompared: [...uncompared.filter(isSelected), ...unlabelled],
  };
}

function findingOf({ name, forbid, severity, matching }: Result): NewFinding {
  return {
    severity,
    subject: name,
    title: `Breaks ${name}`,
    action: `replace or update the nodes that break ${name}`,
    nodes: matching,
    message: `The standard ${name} forbids ${formatCondition(forbid)}.`,
    fix: "Update these nodes, or replace them with ones from a newer or approved image.",
  };
}

function gapOf(results: readonly Result[]): Gap | undefined {
  if (results.length === 0) return undefined;
  const sentences = results.map(
    ({ name, forbid, uncompared }) =>
      `${plural(uncompared.length, "node")} could not be compared with the standard ${name} (${formatCondition(forbid)}).`,
  );
  return {
    cause: "no-input",
    reason: `${sentences.join(" ")} Use a standard's selector or tags to limit it to the nodes that report these values.`,
    nodes: unique(results.flatMap(({ uncompared }) => uncompared)),
    couldOnlyWarn: !results.some(({ severity }) => isDecisive(severity)),
  };
}
