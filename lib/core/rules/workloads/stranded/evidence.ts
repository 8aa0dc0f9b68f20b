// Reads what the rehearsal needs. A kind is read only if some pod could be affected by it, so that lacking it otherwise
// gives no gap.
import { groupBy, unique } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { RehearsalInput } from "@/lib/core/rehearsal/input";
import { isLive, ordinalOf } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../../rule";
import { drainOrder, isEvictedByDrain } from "../drains";

type TemplateKind = "deployments" | "replicaSets" | "statefulSets";
export type RehearsalKind = "pods" | "budgets" | "volumes" | "namespaces" | TemplateKind;

export function readForRehearsal(context: RuleContext<RehearsalKind>): RehearsalInput {
  const { cluster, drained, read, has } = context;
  const pods = read("pods").items;
  const mountsVolume = (pod: Pod): boolean =>
    pod.claims.length > 0 && (pod.nodeName === null || isEvictedByDrain(pod, drained));
  // Without its StatefulSet a pod is taken to be OrderedReady, which is the default.
  const templates = unique([
    ...templatesThatMatter(pods, drained),
    ...(has("statefulSets") ? ["statefulSets" as const] : []),
  ]);
  return {
    cluster,
    order: drainOrder(context),
    pods,
    budgets: read("budgets").items,
    volumes: pods.some(mountsVolume) ? read("volumes").items : [],
    namespaces: pods.some(choosesNamespacesByLabel) ? read("namespaces").items : [],
    workloads: templates.flatMap((kind) => read(kind).items),
  };
}

function choosesNamespacesByLabel({ placement: { podAffinity, podAntiAffinity } }: Pod): boolean {
  return [podAffinity, podAntiAffinity].some((terms) =>
    terms.some(({ namespaceSelector }) => namespaceSelector?.length),
  );
}

/**
 * The kinds of workload whose templates must be read. A template can set nodeName only if all its pods are on one node,
 * and a StatefulSet's order matters only if it has an unready pod.
 */
function templatesThatMatter(pods: readonly Pod[], drained: RuleContext["drained"]): TemplateKind[] {
  const templated = pods.filter((pod) => templateKindOf(pod) && isLive(pod));
  const byController = groupBy(templated, ({ namespace, controller }) => `${namespace}/${controller?.name}`);
  const kinds = [...byController.values()].flatMap((members) => {
    const evicted = members.find((pod) => isEvictedByDrain(pod, drained));
    const matters =
      evicted && (members.every(({ nodeName }) => nodeName === evicted.nodeName) || hasUnreadyPredecessor(members));
    return (matters && templateKindOf(evicted)) || [];
  });
  return unique(kinds).sort();
}

function templateKindOf({ controller, labels }: Pod): TemplateKind | null {
  if (!controller || controller.group !== undefined) return null;
  if (controller.kind === "StatefulSet") return "statefulSets";
  if (controller.kind !== "ReplicaSet") return null;
  return labels["pod-template-hash"] === undefined ? "replicaSets" : "deployments";
}

function hasUnreadyPredecessor(members: readonly Pod[]): boolean {
  if (members[0]?.controller?.kind !== "StatefulSet") return false;
  const firstUnready = members.reduce((first, pod) => (pod.ready ? first : Math.min(first, ordinalOf(pod))), Infinity);
  return members.some((pod) => pod.ready && ordinalOf(pod) > firstUnready);
}
