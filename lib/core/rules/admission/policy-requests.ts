// The requests of a drain that a policy may refuse, and the server-side dry run that shows whether it does.
import { groupBy, oncePer } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { ObjectReference } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { REVISION_LABEL, type TemplateKind } from "@/lib/core/rehearsal/replacement";
import type { RuleContext } from "../rule";
import { creationOf, type RequestTarget, replacementPods, type UserInfo } from "./upgrade-requests";

/** The requests that one policy may refuse. */
export interface PolicyDoubt {
  readonly policy: ObjectReference;
  /** A sentence on why the policy may refuse them. */
  readonly reason: string;
  /** The pods whose replacements the policy may refuse. */
  readonly created?: readonly Pod[];
  readonly evicted?: readonly Pod[];
  /** The evicted pods that their kubelets may be unable to delete. */
  readonly deleted?: readonly Pod[];
  readonly cordoned?: readonly ClusterNode[];
}

/**
 * Stand-ins for the unknown user who drains: a person and a service account. A policy that matches only one named
 * account, as many do for a node agent, matches neither and is not reported.
 */
const DRAINERS: readonly UserInfo[] = [{ username: "drainer" }, { username: "system:serviceaccount:drainer:drainer" }];

/** An Eviction carries none of its pod's labels. */
export function evictionOf({ namespace }: Pod): RequestTarget {
  return { namespace, labels: {}, senders: DRAINERS };
}

export function cordonOf({ labels }: ClusterNode): RequestTarget {
  return { namespace: "", labels, senders: DRAINERS };
}

/** A key shared by the pods that one controller made from one template. */
export function templateKeyOf({ namespace, name, controller, labels, images }: Pod): string {
  const owner = controller ? `${controller.kind}/${controller.name}` : name;
  return `${namespace}/${owner} ${labels[REVISION_LABEL]} ${images}`;
}

/** Replicas with equal labels are replaced by equal requests, so each policy judges only the first. */
export const recreatedReplicas = oncePer(
  (context: RuleContext<"pods" | TemplateKind>): { first: Pod; all: readonly Pod[] }[] => {
    const groups = groupBy(replacementPods(context), (pod) => templateKeyOf(pod) + JSON.stringify(pod.labels));
    return [...groups.values()].flatMap((all) => (all[0] ? { first: all[0], all } : []));
  },
);

function onePerTemplate(pods: readonly Pod[]): Pod[] {
  return [...groupBy(pods, templateKeyOf).values()].flatMap(([first]) => first ?? []);
}

/** Phrases that complete the sentence "It may refuse to". */
export function refusalsIn({ created = [], evicted = [], deleted = [], cordoned = [] }: PolicyDoubt): string[] {
  const about = (verb: string, pods: readonly Pod[]): string[] =>
    pods.length > 0 ? [`${verb} the pods of ${listOf([...new Set(pods.map(workloadOf))].sort())}`] : [];
  return [
    ...(cordoned.length > 0 ? ["cordon nodes"] : []),
    ...about("evict", evicted),
    ...about("delete", deleted),
    ...about("replace", created),
  ];
}

/** Server-side dry runs of the doubted requests. Each fails if the real request would be refused. */
export function dryRunsOf({ created = [], evicted = [], deleted = [], cordoned = [] }: PolicyDoubt): string[] {
  const drainFlags = "--ignore-daemonsets --delete-emptydir-data --force --timeout=1m";
  return [
    // The node is patched instead of cordoned, because kubectl cordon exits 0 even if it is refused.
    ...cordoned.map(
      ({ name }) => `kubectl patch node ${shellQuote(name)} --dry-run=server --patch '{"spec":{"unschedulable":true}}'`,
    ),
    ...[...new Set(evicted.map(({ nodeName }) => nodeName ?? ""))].map(
      (node) => `kubectl drain ${shellQuote(node)} --dry-run=server ${drainFlags}`,
    ),
    ...onePerTemplate(deleted).map(
      (pod) =>
        `kubectl delete ${podArguments(pod)} --dry-run=server --as ${shellQuote(`system:node:${pod.nodeName}`)} --as-group system:nodes`,
    ),
    ...onePerTemplate(created).map(dryRunOfReplacement),
  ];
}

function podArguments({ namespace, name }: Pod): string {
  return `pod ${shellQuote(name)} --namespace ${shellQuote(namespace)}`;
}

/** Sends a copy of the pod as its controller would, since a policy may exempt the person who tries it. */
function dryRunOfReplacement(pod: Pod): string {
  const asNew = { metadata: { name: `${pod.name}-dry-run` }, spec: { nodeName: null, ephemeralContainers: null } };
  const sender = creationOf(pod).senders?.[0]?.username;
  return [
    `kubectl get ${podArguments(pod)} --output json`,
    `kubectl patch --local --filename - --type merge --patch ${shellQuote(JSON.stringify(asNew))} --output json`,
    `kubectl create --dry-run=server --filename -${sender ? ` --as ${sender}` : ""}`,
  ].join(" | ");
}
