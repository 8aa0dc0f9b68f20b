// What the rules about a node's runtime, OS and kernel have in common.

import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { isManaged } from "@/lib/core/model/node-upgrade";
import type { Platform } from "@/lib/core/model/platform";
import type { Minor } from "@/lib/core/versions/kubernetes";
import type { Gap, Outcome, RuleContext } from "../rule";

export const NO_TARGET: Gap = {
  cause: "no-input",
  reason: "There is no target to judge. Give the control plane's version, or a target.",
};

/** True if the plan changes no Kubernetes version, as when it only rolls pools to a new image. */
export function keepsVersions({ cluster, moves }: Pick<RuleContext, "cluster" | "moves">): boolean {
  return cluster.window !== null && moves.every((move) => move.action === "nodes" && move.keepsVersion);
}

/** The nodes that end at the target. */
export function nodesBoundForTarget(context: Pick<RuleContext, "cluster" | "moves">): readonly ClusterNode[] {
  return keepsVersions(context) ? [] : context.cluster.realNodes;
}

/**
 * Whether the node's kubelet is below `limit` today, and reaches it on the way to the target. False for an unreadable
 * version, since the rule kubelet-skew already keeps such a cluster from being "ready".
 */
export function crosses({ kubelet }: ClusterNode, limit: Minor, target: Minor): boolean {
  return kubelet.minor !== null && kubelet.minor < limit && limit <= target;
}

/** The runtime comes with the node image or the distribution, so upgrading the node replaces it. */
export function hasBundledRuntime(node: ClusterNode, platform: Platform): boolean {
  return node.platformHint?.shipsRuntime || node.os.name === "Bottlerocket" || isManaged(node, platform);
}

/** True if the field is absent from the input, or is kubectl's placeholder for an empty value. */
export function isBlank({ raw }: { readonly raw: string }): boolean {
  return ["", "<unknown>", "unknown"].includes(raw.trim().toLowerCase());
}

const FIELD_TITLES = { os: "OS image", runtime: "container runtime", kernel: "kernel version" } as const;

/**
 * Returns the findings, with a gap for `nodes`, whose `field` is missing or unreadable. `question` says what it was
 * needed for.
 */
export function withUnjudged(
  findings: readonly NewFinding[],
  nodes: readonly ClusterNode[],
  field: keyof typeof FIELD_TITLES,
  question: string,
): Outcome {
  if (nodes.length === 0) return { findings };
  const needed = `The ${FIELD_TITLES[field]} is needed to tell ${question}`;
  const gap: Gap = nodes.every((node) => isBlank(node[field]))
    ? { cause: "no-input", reason: `${needed}. Give the output of kubectl get nodes -o wide, or -o json.`, nodes }
    : { cause: "failed", reason: `${needed}, and cannot be read. Check it on the node, then waive the rule.`, nodes };
  return { findings, gap };
}
