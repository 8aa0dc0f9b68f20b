// What the rules about pods have in common.
import { unique } from "@/lib/common/collections";
import type { ClusterNode } from "@/lib/model/node";
import type { Evidence } from "@/lib/model/snapshot";
import type { Pod } from "@/lib/model/workloads";
import type { Gap, RuleContext } from "./rule";

type Drained = RuleContext["drained"];

/** Why there is no drain to judge; null when there is one. */
export function noDrains({ cluster, drained }: RuleContext): Gap | null {
  if (drained.size > 0) return null;
  return cluster.controlPlane
    ? { cause: "not-applicable", reason: "The plan drains no node." }
    : { cause: "no-input", reason: "Which nodes are drained is not known without the control plane's version." };
}

/** One gap for all that is missing, so that nobody grants one permission only to be asked for the next. */
export function gapOf(...evidence: readonly Evidence<unknown>[]): Gap {
  const lacking = evidence.filter((each) => !each.ok);
  return {
    cause: lacking.some(({ cause }) => cause === "failed") ? "failed" : "no-input",
    reason: unique(lacking.map(({ reason }) => reason)).join(" "),
  };
}

export function isFinished({ phase }: Pod): boolean {
  return phase === "Succeeded" || phase === "Failed";
}

/** A drain leaves DaemonSet and mirror pods alone, and loses nothing with one that is over. */
export function isEvictedByDrain(pod: Pod, drained: Drained): boolean {
  const stays = pod.mirror || pod.controller?.kind === "DaemonSet";
  return pod.nodeName !== null && drained.has(pod.nodeName) && !stays && !isFinished(pod) && !pod.terminating;
}

export function nodesOf(pods: readonly Pod[], drained: Drained): ClusterNode[] {
  return unique(pods.map((pod) => pod.nodeName ?? "")).flatMap((name) => drained.get(name) ?? []);
}

export function qualifiedName({ namespace, name }: { namespace: string; name: string }): string {
  return `${namespace}/${name}`;
}
