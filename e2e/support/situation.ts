import { clusterOf } from "@/lib/core/assess/cluster-of";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
import { planMoves } from "@/lib/core/plan/moves";
import { BUNDLED_LIFECYCLE } from "@/lib/core/platforms/bundled-dates";
import { evaluateCel } from "@/lib/core/rules/admission/cel";
import type { Situation } from "@/lib/core/rules/rule";
import { TODAY } from "@/lib/testing/clusters";
import type { TestCluster } from "./cluster";
import { ignoreProgress, sourceOf } from "./sources";

/** What a rule judges when the product reads this cluster, and a plan drains every node. */
export async function readSituation({ kubeconfig }: TestCluster, target: number): Promise<Situation> {
  const capture = await sourceOf(kubeconfig).readKinds(KIND_NAMES, ignoreProgress);
  const cluster = clusterOf(capture, { poolLabels: [], policy: "auto" });
  const drained = new Map(cluster.realNodes.map((node) => [node.name, node]));
  return {
    capture,
    cluster,
    target,
    moves: planMoves(cluster, target, "lockstep"),
    drained,
    lifecycle: BUNDLED_LIFECYCLE,
    today: TODAY,
    evaluateCel,
  };
}
