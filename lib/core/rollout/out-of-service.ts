// The nodes that are out of service, each with the reasons why.
import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { compareText, formatNumber, listOf } from "@/lib/core/common/text";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import { lackOf } from "@/lib/core/model/evidence";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { drainTaintOf, serviceStateOf, startupTaintOf } from "@/lib/core/model/service";
import { DO_NOT_DISRUPT } from "@/lib/core/platforms/karpenter";
import { budgetLookup, evictionRefusal } from "@/lib/core/rehearsal/eviction";
import { isLive, staysOnNode } from "@/lib/core/rehearsal/pods";
import { hasDoNotDisrupt } from "@/lib/core/rules/workloads/drain-caution";
import { STUCK_AFTER_MINUTES } from "./keys";
import { whyUnready } from "./workloads";

export interface OutOfService {
  name: string;
  pool: string;
  /** "cordoned", "being deleted", "not ready" and the like. */
  state: string;
  /** When the node entered this state. Null if that is not known. */
  since: string | null;
  /** `since` is only when Skewboard first saw the node in this state, which may have begun earlier. */
  maybeLonger: boolean;
  /** The node has been in this state for longer than a drain and a reboot should take. */
  stuck: boolean;
  reasons: string[];
}

/** Many answers share one list of pods, so it is indexed only once. */
const podsByNode = oncePer((pods: readonly Pod[]) => groupBy(pods, ({ nodeName }) => nodeName));
const unreadyPods = oncePer((pods: readonly Pod[]) => pods.filter((pod) => isLive(pod) && !pod.ready));

/** The longest out of service come first. `firstSeen` supplies a time for a node that has no timestamp of its own. */
export function outOfService(
  { realNodes }: Cluster,
  capture: Capture,
  now: number,
  firstSeen: (node: ClusterNode) => number | null,
): OutOfService[] {
  const nodes = realNodes.filter((node) => serviceStateOf(node) !== "in-service");
  if (nodes.length === 0) return [];
  const drainReasons = drainExplainer(capture, new Date(now).toISOString());
  const entries = nodes.map((node): OutOfService => {
    const timestamps = [node.cordonedAt, node.notReadySince, node.deletion?.at, startupTaintOf(node) && node.createdAt];
    const times = timestamps.flatMap((time) => (time ? Date.parse(time) : []));
    const since = Math.min(...times, firstSeen(node) ?? Infinity);
    return {
      name: node.name,
      pool: poolOrRole(node),
      state: stateOf(node),
      since: Number.isFinite(since) ? new Date(since).toISOString() : null,
      maybeLonger: times.length === 0,
      stuck: now - since > STUCK_AFTER_MINUTES * 60_000,
      reasons: [...(serviceStateOf(node) === "draining" ? drainReasons(node) : []), ...ownReasons(node)],
    };
  });
  return entries.sort((a, b) => compareText(a.since ?? "~", b.since ?? "~"));
}

function stateOf(node: ClusterNode): string {
  const leaving = node.deletion ? "being deleted" : node.cordoned ? "cordoned" : drainTaintOf(node) && "draining";
  return [leaving, !node.ready && "not ready"].filter(Boolean).join(" and ") || "starting";
}

function ownReasons(node: ClusterNode): string[] {
  const { deletion, ready, notReadyReason } = node;
  const startup = startupTaintOf(node);
  return [
    deletion?.finalizers.length ? `Its deletion waits for the finalizer ${listOf(deletion.finalizers)}.` : [],
    ready
      ? []
      : notReadyReason
        ? `Its Ready condition says: ${notReadyReason.replace(/\.?$/, ".")}`
        : "Its kubelet does not report it as Ready.",
    startup ? `It still has the start-up taint ${startup}.` : [],
  ].flat();
}

function drainExplainer(capture: Capture, now: string): (node: ClusterNode) => string[] {
  const pods = evidenceOf(capture, "pods");
  const budgets = evidenceOf(capture, "budgets");
  const budgetsOf = budgetLookup(budgets.items);
  const lack = lackOf(pods) ?? lackOf(budgets);
  const budgetReason = oncePer((budget: Budget): string => {
    const { namespace, name, currentHealthy, desiredHealthy, syncFailure, statusOutdated } = budget;
    const waitedFor = unreadyPods(pods.items).filter(
      (pod) => pod.namespace === namespace && budgetsOf(pod).includes(budget),
    );
    const counts = `${formatNumber(currentHealthy)} healthy, and it needs ${formatNumber(desiredHealthy)}`;
    const cause = syncFailure ?? (statusOutdated ? "its status is out of date" : counts);
    return `The budget ${namespace}/${name} allows no eviction (${cause}). ${whyUnready(waitedFor)}`.trim();
  });

  const reasonsOfPod = (pod: Pod, node: ClusterNode): string[] => {
    const name = `${pod.namespace}/${pod.name}`;
    if (pod.terminating) {
      return [
        `The pod ${name} is terminating${pod.finalizers ? `, and waits for the finalizer ${listOf(pod.finalizers)}` : ""}.`,
      ];
    }
    if (!isLive(pod)) return [];
    const matching = budgetsOf(pod);
    const refusal = evictionRefusal(pod, matching);
    if (refusal === "several-budgets") {
      return [
        `${workloadOf(pod)} is under the budgets ${listOf(matching.map((each) => each.name))} at once, so it cannot be evicted.`,
      ];
    }
    return [
      ...(refusal ? matching.map(budgetReason) : []),
      ...(node.manager?.replacesOnDrift && hasDoNotDisrupt(pod, now)
        ? [`The pod ${name} is annotated ${DO_NOT_DISRUPT}.`]
        : []),
    ];
  };

  return (node) => {
    const toEvict = (podsByNode(pods.items).get(node.name) ?? []).filter((pod) => !staysOnNode(pod));
    const reasons = unique(toEvict.flatMap((pod) => reasonsOfPod(pod, node)));
    if (reasons.length > 0) return reasons;
    if (lack) return [`What blocks its drain is not known. ${lack.reason}`];
    const left = unique(toEvict.filter(isLive).map(workloadOf));
    if (left.length > 0) return [`It still runs ${listOf(left)}, whose eviction no PodDisruptionBudget blocks.`];
    return node.deletion ? [] : ["It is drained, and waits to be upgraded, removed or uncordoned."];
  };
}
