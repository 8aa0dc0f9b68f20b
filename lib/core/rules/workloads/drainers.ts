// Who drains each node. The same pod can block one drainer and not another.
import { oncePer } from "@/lib/core/common/collections";
import type { NodeClaim } from "@/lib/core/evidence/kinds/karpenter";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import type { RuleContext } from "../rule";
import { isKarpenterNode } from "./drains";

/**
 * `kubectl` is the plan's own drain command, and a `provider` rolls a whole pool. Both cordon a node first. Karpenter
 * does not.
 */
export type Drainer = "kubectl" | "provider" | "karpenter";

/** Null if the plan does not drain the pod's node. */
export function drainerOf(pod: Pod, { cluster, drained }: Pick<RuleContext, "cluster" | "drained">): Drainer | null {
  const node = drained.get(pod.nodeName ?? "");
  if (!node) return null;
  if (isKarpenterNode(node)) return "karpenter";
  return upgradeOf(node, cluster).wholePool ? "provider" : "kubectl";
}

const gracePeriodsIn = oncePer(
  (claims: readonly NodeClaim[]) => new Map(claims.map((claim) => [claim.nodeName, claim.terminationGracePeriod])),
);

/**
 * The NodeClaim's terminationGracePeriod, after which Karpenter deletes even a protected pod. Null if there is none.
 */
export function gracePeriodOf(pod: Pod, context: RuleContext<"nodeClaims">): string | null {
  if (drainerOf(pod, context) !== "karpenter") return null;
  return gracePeriodsIn(context.read("nodeClaims").items).get(pod.nodeName ?? "") ?? null;
}
