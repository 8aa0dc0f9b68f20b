import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectsOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import { isReplicated, staysOnNode } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../rule";
import { nodesOf } from "../workloads/drains";

/** The pods that the plan makes anew, by namespace. */
export type RecreatedPods = ReadonlyMap<string, readonly Pod[]>;

interface Refusal extends Omit<NewFinding, "severity" | "nodes"> {
  /** Why it may not come true, as a sentence. */
  readonly doubt?: string | null;
}

/** A refused pod stays missing for good, which blocks unless something may prevent the refusal. */
export function refusalOf(
  pods: readonly Pod[],
  { doubt: given, ...finding }: Refusal,
  { drained }: RuleContext,
): NewFinding {
  const doubt = given ?? doubtAboutController(pods);
  return {
    objects: workloadObjectsOf(pods),
    ...finding,
    severity: doubt ? "confirm" : "blocker",
    nodes: nodesOf(pods, drained),
    blocks: "nodes",
    message: doubt ? `${finding.message} ${doubt}` : finding.message,
  };
}

function doubtAboutController(pods: readonly Pod[]): string | null {
  if (pods.some((pod) => isReplicated(pod) || staysOnNode(pod))) return null;
  const kind = pods[0]?.controller?.kind;
  return kind === "Job" ? "Its Job may finish before the drain." : `Its ${kind} may replace it with a different pod.`;
}
