// Karpenter is a node manager and not a platform, since it runs on several platforms.

import { formatDestination, isWithinMinor, type NodeMove } from "@/lib/core/model/move";
import { SURGE } from "@/lib/core/model/node-upgrade";
import type { NodeManager } from "@/lib/core/model/platform";
import type { PlanContext } from "@/lib/core/model/playbook";
import { isBelowControlPlane } from "../commands/script";
import { poolsOf, providerPools } from "../commands/selection";
import { holdDrift, holdDriftAgain, NODE_POOL_LABEL, releaseDrift } from "./drift";

export const DO_NOT_DISRUPT = "karpenter.sh/do-not-disrupt";

export const karpenter: NodeManager = {
  title: "Karpenter",
  poolLabels: [NODE_POOL_LABEL, "karpenter.sh/provisioner-name"],
  replacesOnDrift: true,
  nodeUpgrade: { ...SURGE, followsControlPlane: true },
  holdAgain: (move, context) => holdDriftAgain(move, providerPools(move.nodes), context),
  playbook: {
    nodes: (move, context) =>
      releaseDrift(move, providerPools(move.nodes), context, [
        "# Karpenter replaces these nodes when their image drifts.",
        aboutNodeClass(move, context),
      ]),
    notes: (context) => [
      {
        text: "Karpenter replaces nodes after each control-plane upgrade, unless their node class pins an image. To keep to this plan, hold drift until each pool's step (Karpenter 1.0 or later). Nodes that expire or are added meanwhile still start at the new version.",
        commands: holdDrift(poolsOf(karpenter, context.cluster), context),
      },
    ],
  },
};

function aboutNodeClass(move: NodeMove, context: PlanContext): string {
  const version = formatDestination(move);
  if (isWithinMinor(move)) {
    return `# First point the node class at a newer image of ${version}. On AWS, that is the alias in amiSelectorTerms.`;
  }
  return isBelowControlPlane(move.to, context)
    ? `# First pin the node class to an image for ${version}: kube-proxy is too old for a newer one.`
    : `# If the node class pins an image, first point it at one for ${version}.`;
}
