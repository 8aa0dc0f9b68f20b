import { formatNumber, plural } from "@/lib/core/common/text";
import { evidenceOf } from "@/lib/core/evidence/capture";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { lackOf } from "@/lib/core/model/evidence";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import type { Baseline } from "../baseline";
import { readyPhrase, type Workload, whyUnready, workloadKey, workloadsIn } from "../workloads";
import { isAddon } from "./addons";
import { type Check, failed, type Issue, lacking, unknown } from "./check";

type Before = NonNullable<Baseline["workloads"]>[number];

export const workloadsCheck: Check = {
  id: "workloads",
  title: "Workloads",
  failure: "a workload has lost ready replicas",
  run({ cluster, capture, baseline, catalogue }) {
    const pods = evidenceOf(capture, "pods");
    // From some of the pods, a replica that is only out of sight would look lost.
    if (pods.state !== "complete") return { issues: lacking(lackOf(pods)?.reason), passed: "" };
    const workloads = workloadsIn(pods.items);
    const before = new Map(baseline?.workloads?.map((each) => [workloadKey(each), each]));
    const budgetsOf = budgetLookup(evidenceOf(capture, "budgets").items);
    const nodesBefore = baseline?.pools.reduce((sum, { nodes }) => sum + nodes, 0) ?? 0;
    const nodesLost = Math.max(0, nodesBefore - cluster.realNodes.length);

    const worse = [...before].flatMap(([key, was]) => {
      const now = workloads.get(key);
      if (!now) return goneIssues(was, nodesLost);
      // An add-on with a pod that is not ready is the other check's to report.
      if (now.ready < now.pods.length && isAddon(now, catalogue)) return [];
      return isAgent(was) ? agentIssues(was, now, nodesLost) : replicaIssues(was, now, budgetsOf);
    });
    const unexplained = [...workloads]
      .filter(([key, now]) => !before.has(key) && now.ready === 0 && now.kind !== "Pod" && !isAddon(now, catalogue))
      .map(([, now]) =>
        unknown(
          `${now.name} has ${readyPhrase(now)}, and no baseline shows that it was down before. ${whyUnready(now.pods)}`,
          now.name,
        ),
      );
    return {
      issues: [
        ...worse,
        ...unexplained,
        ...lacking(baseline?.podsLack && `The baseline lacks pods. ${baseline.podsLack}`),
      ],
      passed: baseline?.workloads
        ? `None has lost ready replicas, of ${plural(before.size, "workload")} in the baseline.`
        : "None is wholly down. Without a baseline, lost replicas do not show.",
    };
  },
};

/** It has a pod on each node, so its count follows theirs. */
function isAgent({ kind }: Before): boolean {
  return kind === "DaemonSet" || kind === "Node";
}

function goneIssues(was: Before, nodesLost: number): Issue[] {
  // A drain deletes a pod that has no owner for good, which readiness warns of beforehand.
  if (was.ready === 0 || was.kind === "Pod") return [];
  const issue = isAgent(was) && was.pods <= nodesLost ? unknown : failed;
  return [issue(`${was.name} has no pod, and had ${formatNumber(was.ready)} ready.`, was.name)];
}

function lossOf(was: Before, now: Workload): string {
  return `${now.name} has ${readyPhrase(now)}, and had ${formatNumber(was.ready)} ready. ${whyUnready(now.pods)}`.trim();
}

function agentIssues(was: Before, now: Workload, nodesLost: number): Issue[] {
  if (now.pods.length - now.ready > was.pods - was.ready) return [failed(lossOf(was, now), now.name)];
  if (now.pods.length >= was.pods - nodesLost) return [];
  return [unknown(`${lossOf(was, now)} Fewer nodes may match it, or some may lack its pod.`, now.name)];
}

function replicaIssues(was: Before, now: Workload, budgetsOf: (pod: Pod) => readonly Budget[]): Issue[] {
  if (now.ready >= was.ready) return [];
  if (now.ready < now.pods.length) return [failed(lossOf(was, now), now.name)];
  const wanted = replicasWanted(now, budgetsOf);
  if (wanted === now.ready) return [];
  if (wanted !== null) return [failed(`${lossOf(was, now)} It should have ${formatNumber(wanted)}.`, now.name)];
  return [unknown(`${lossOf(was, now)} It may have been scaled down, or be unable to make pods.`, now.name)];
}

/** Pods do not show how many there should be. A budget does, if it covers just these and reads their owner's scale. */
function replicasWanted({ pods: [pod], ready }: Workload, budgetsOf: (pod: Pod) => readonly Budget[]): number | null {
  const budget = (pod ? budgetsOf(pod) : []).find(
    ({ minAvailable, statusOutdated, currentHealthy, expectedPods }) =>
      typeof minAvailable !== "number" && !statusOutdated && currentHealthy === ready && expectedPods >= ready,
  );
  return budget?.expectedPods ?? null;
}
