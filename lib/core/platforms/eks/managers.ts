import { IN_PLACE, SURGE } from "@/lib/core/model/node-upgrade";
import type { NodeManager } from "@/lib/core/model/platform";
import { poolsOf, providerPools } from "../commands/selection";
import { karpenter } from "../karpenter";
import { holdDrift, holdDriftAgain, releaseDrift } from "../karpenter/drift";

export const COMPUTE_TYPE = "eks.amazonaws.com/compute-type";

export const managedGroups: NodeManager = {
  title: "EKS",
  poolLabels: ["eks.amazonaws.com/nodegroup"],
  nodeUpgrade: SURGE,
};

export const eksctlGroups: NodeManager = {
  title: "eksctl",
  poolLabels: ["alpha.eksctl.io/nodegroup-name"],
  nodeUpgrade: SURGE,
};

/** The user's own machines, outside AWS, which nodeadm upgrades. */
export const hybrid: NodeManager = {
  title: "EKS Hybrid Nodes",
  claims: ({ labels }) => labels[COMPUTE_TYPE] === "hybrid",
  poolLabels: [],
  nodeUpgrade: { ...IN_PLACE, skipsMinors: "yes" },
};

export const fargate: NodeManager = {
  title: "Fargate",
  claims: ({ name, labels }) => labels[COMPUTE_TYPE] === "fargate" || name.startsWith("fargate-ip-"),
  poolLabels: [],
  onePodPerNode: true,
  nodeUpgrade: { ...SURGE, wholePool: false },
};

/** Leaves out Auto Mode's built-in NodePools, since users cannot edit their disruption budgets. */
function withoutBuiltIn(pools: readonly string[]): string[] {
  return pools.filter((pool) => pool !== "general-purpose" && pool !== "system");
}

/** EKS Auto Mode uses Karpenter's NodePools, so its nodes are paused and upgraded in the same way. */
export const autoMode: NodeManager = {
  title: "EKS Auto Mode",
  claims: ({ labels }) => labels[COMPUTE_TYPE] === "auto",
  poolLabels: karpenter.poolLabels,
  replacesOnDrift: true,
  nodeUpgrade: karpenter.nodeUpgrade,
  holdAgain: (move, context) => holdDriftAgain(move, withoutBuiltIn(providerPools(move.nodes)), context),
  playbook: {
    nodes: (move, context) =>
      releaseDrift(move, withoutBuiltIn(providerPools(move.nodes)), context, [
        "# EKS Auto Mode replaces these nodes by itself once the control plane has moved.",
      ]),
    notes: (context) => [
      {
        text: "EKS Auto Mode replaces its nodes after each control-plane upgrade. Your own NodePools can be held until their step, or until their nodes expire; the built-in general-purpose and system pools cannot.",
        commands: holdDrift(withoutBuiltIn(poolsOf(autoMode, context.cluster)), context),
      },
    ],
  },
};
