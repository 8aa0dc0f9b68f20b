import { groupBy, oncePer } from "@/lib/core/common/collections";
import type { Admission } from "@/lib/core/evidence/admission";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadObjectsOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import type { Placement } from "@/lib/core/model/placement";
import { isReplicated, staysOnNode } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../rule";
import { nodesOf } from "../workloads/drains";

/** The pods that their controllers must create again during the upgrade, by namespace. */
export type RecreatedPods = ReadonlyMap<string, readonly Pod[]>;

const byNamespace = oncePer((items: readonly { namespace: string }[]) => groupBy(items, ({ namespace }) => namespace));

export function inNamespace<Item extends { namespace: string }>(items: readonly Item[], namespace: string): Item[] {
  return (byNamespace(items).get(namespace) ?? []) as Item[];
}

/**
 * Runs `judge` once for all replicas of a template. Pods from older snapshots have no `admission`, and get `unknown`.
 */
export function oncePerTemplate<Result>(
  judge: (pod: Pod, admission: Admission) => Result,
  unknown: Result,
): (pod: Pod) => Result {
  const known = oncePer((_: Placement) => new Map<Admission, Result>());
  return (pod) => {
    const { admission, placement } = pod;
    if (!admission) return unknown;
    const result = known(placement).get(admission) ?? judge(pod, admission);
    known(placement).set(admission, result);
    return result;
  };
}

interface Refusal extends Omit<NewFinding, "severity" | "nodes"> {
  /** A sentence on why the refusal may not happen. */
  readonly doubt?: string | null;
}

/** The finding for refused pods. They would never be replaced, so it is a blocker unless the refusal is in doubt. */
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
