import { formatNumber, plural } from "@/lib/core/common/text";
import { realNodesOf, type WorkloadCount } from "@/lib/core/diff/side";
import { evidenceOf } from "@/lib/core/evidence/capture";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { lackOf } from "@/lib/core/model/evidence";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import { followsNodes, readyPhrase, type Workload, whyUnready, workloadKey, workloadsIn } from "../workloads";
import { isAddon } from "./addons";
import { type Check, failed, type Issue, lacking, unknown } from "./check";

export const workloadsCheck: Check = {
  id: "workloads",
  title: "Workloads",
  failure: "a workload has lost ready replicas",
  run({ cluster, capture, baseline, catalogue }) {
    const pods = evidenceOf(capture, "pods");
    // With only some of the pods, a replica that was not read would look lost.
    if (pods.state !== "complete") return { issues: lacking(lackOf(pods)?.reason), passed: "" };
    const workloads = workloadsIn(pods.items);
    const counted = baseline?.workloads;
    const before = new Map(counted?.items.map((each) => [workloadKey(each), each]));
    const budgetsOf = budgetLookup(evidenceOf(capture, "budgets").items);
    const nodesBefore = baseline ? realNodesOf(baseline).length : 0;
    const nodesLost = Math.max(0, nodesBefore - cluster.realNodes.length);

    const worse = [...before].flatMap(([key, was]) => {
      const now = workloads.get(key);
      if (!now) return goneIssues(was, nodesLost);
      // The add-ons check reports an add-on with a pod that is not ready, so it is skipped here.
      if (now.ready < now.pods.length && isAddon(now, catalogue)) return [];
      return followsNodes(was) ? perNodeIssues(was, now, nodesLost) : replicaIssues(was, now, budgetsOf);
    });
    const unexplained = [...workloads]
      .filter(([key, now]) => !before.has(key) && now.ready === 0 && now.kind !== "Pod" && !isAddon(now, catalogue))
      .map(([, now]) =>
        unknown(
          `${now.name} has ${readyPhrase(now)}, and no baseline shows that it was down before. ${whyUnready(now.pods)}`,
          now,
        ),
      );
    return {
      issues: [...worse, ...unexplained, ...lacking(counted?.lack && `The baseline lacks pods. ${counted.lack}`)],
      passed: counted
        ? passedText(counted, before.size)
        : "No workload is completely down. Without a baseline, it is not known whether any has lost replicas.",
    };
  },
};

function passedText({ countedLate }: { countedLate: boolean }, count: number): string {
  return countedLate
    ? "None has lost ready replicas since the target was set. Some nodes had been upgraded by then, so earlier losses would not show."
    : `None has lost ready replicas, of ${plural(count, "workload")} in the baseline.`;
}

function goneIssues(was: WorkloadCount, nodesLost: number): Issue[] {
  // A pod without a controller is expected to be gone after a drain, and the readiness check warned of that.
  if (was.ready === 0 || was.kind === "Pod") return [];
  const issue = followsNodes(was) && was.pods <= nodesLost ? unknown : failed;
  return [issue(`${was.name} has no pod, and had ${formatNumber(was.ready)} ready.`, { name: was.name, ready: 0 })];
}

function lossOf(was: WorkloadCount, now: Workload): string {
  return `${now.name} has ${readyPhrase(now)}, and had ${formatNumber(was.ready)} ready. ${whyUnready(now.pods)}`.trim();
}

function perNodeIssues(was: WorkloadCount, now: Workload, nodesLost: number): Issue[] {
  if (now.pods.length - now.ready > was.pods - was.ready) return [failed(lossOf(was, now), now)];
  if (now.pods.length >= was.pods - nodesLost) return [];
  return [unknown(`${lossOf(was, now)} Fewer nodes may match it, or some may lack its pod.`, now)];
}

function replicaIssues(was: WorkloadCount, now: Workload, budgetsOf: (pod: Pod) => readonly Budget[]): Issue[] {
  if (now.ready >= was.ready) return [];
  if (now.ready < now.pods.length) return [failed(lossOf(was, now), now)];
  const wanted = replicasWanted(now, budgetsOf);
  if (wanted === now.ready) return [];
  if (wanted !== null) return [failed(`${lossOf(was, now)} It should have ${formatNumber(wanted)}.`, now)];
  return [unknown(`${lossOf(was, now)} It may have been scaled down, or be unable to make pods.`, now)];
}

/**
 * How many replicas a workload should have. Pods do not say, but a budget's expectedPods does, if the budget covers
 * only these pods and takes that number from their owner's scale.
 */
function replicasWanted({ pods: [pod], ready }: Workload, budgetsOf: (pod: Pod) => readonly Budget[]): number | null {
  const budget = (pod ? budgetsOf(pod) : []).find(
    ({ minAvailable, statusOutdated, currentHealthy, expectedPods }) =>
      typeof minAvailable !== "number" && !statusOutdated && currentHealthy === ready && expectedPods >= ready,
  );
  return budget?.expectedPods ?? null;
}
