import { groupBy } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { NewFinding } from "@/lib/core/model/finding";
import type { ClusterNode } from "@/lib/core/model/node";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import { isLocal } from "@/lib/core/rehearsal/obstacles";
import { isReplicated } from "@/lib/core/rehearsal/pods";
import type { Mishap } from "@/lib/core/rehearsal/rehearse";
import { rehearseOnce } from "@/lib/core/rehearsal/rehearse";
import type { Rule, RuleContext } from "../rule";
import { drainOrder, isEvictedByDrain, NO_DRAINS, nodesOf } from "./drains";
import { causeOf, remedyFor } from "./obstacle-wording";
import { retiredVolumes } from "./retired-volumes";

/** Why a mishap may not come true. One that is `likely` to prevent it leaves nothing to warn of. */
interface Doubt {
  readonly sentence: string;
  readonly likely?: boolean;
}

const AUTOSCALER_IMAGE = /(^|\/)(cluster-autoscaler[\w-]*|karpenter\/controller)[:@]/;

export const drainStranded: Rule<"pods" | "budgets" | "volumes" | "namespaces"> = {
  id: "drain-stranded",
  title: "Pod has nowhere to go",
  summary: "A pod that has nowhere to go when its node is drained.",
  source: "https://kubernetes.io/docs/concepts/scheduling-eviction/kube-scheduler/",
  needs: ["pods", "budgets", "volumes", "namespaces"],
  severities: ["blocker", "confirm", "warning", "info"],
  flagsNodes: false,
  check(context) {
    const { cluster, drained, read } = context;
    if (drained.size === 0) return NO_DRAINS;
    const { items: pods, state } = read("pods");
    if (pods.length === 0) return { findings: [] };
    const budgets = read("budgets").items;
    // Evidence that no pod refers to is not asked for, so that the lack of it is no gap.
    const volumes = pods.some(({ claims }) => claims.length > 0) ? read("volumes").items : [];
    const namespaces = pods.some(choosesNamespacesByLabel) ? read("namespaces").items : [];

    const mishaps = rehearseOnce({ cluster, order: drainOrder(context), pods, budgets, volumes, namespaces });
    const doubtAbout = doubter(context, pods, state === "complete");
    const losses = dataLosses(context, pods, volumes);
    const judged = mishaps.flatMap((mishap) => {
      const finding = findingOf(mishap, doubtAbout(mishap));
      // A pod that is stranded with its data is the loss of that data, unless it also stalls a drain.
      if (losses.has(mishap.workload) && !(mishap.kind === "stall" && finding?.severity === "blocker")) return [];
      losses.delete(mishap.workload);
      return finding ?? [];
    });
    return { findings: [...judged, ...losses.values(), ...retiredVolumes(context, pods, volumes)] };
  },
};

function choosesNamespacesByLabel({ placement: { podAffinity, podAntiAffinity } }: Pod): boolean {
  return [podAffinity, podAntiAffinity].some((terms) =>
    terms.some(({ namespaceSelector }) => namespaceSelector?.length),
  );
}

function doubter({ cluster }: RuleContext, pods: readonly Pod[], whole: boolean): (mishap: Mishap) => Doubt | null {
  const images = [...new Set(pods.map((pod) => pod.images))].flat();
  const hasAutoscaler =
    cluster.nodes.some(({ manager }) => manager?.replacesOnDrift) || images.some((each) => AUTOSCALER_IMAGE.test(each));
  return ({ pod, nodes, pinned, proved, obstacles }) => {
    const { scheduler } = pod.placement;
    const isReplaced = (node: ClusterNode): boolean => upgradeOf(node, cluster).replaces;
    if (!pinned && hasAutoscaler) {
      // It adds nodes like those that it manages, which says nothing of a node that is kept or that does not suit.
      const likely = nodes.every(isReplaced) && !obstacles.some(({ kind }) => kind === "selector" || kind === "taint");
      return { sentence: "The cluster's autoscaler may add a node for it.", likely };
    }
    if (!pinned && cluster.platform.hosted && nodes.some(({ manager }) => manager)) {
      return { sentence: "If the provider scales this pool, it may add a node for it." };
    }
    if (scheduler) return { sentence: `Its scheduler, ${scheduler}, may decide otherwise.` };
    if (!isReplicated(pod)) return { sentence: `Its ${pod.controller?.kind} may replace it with a different pod.` };
    if (!whole) return { sentence: "Only some of the pods were read." };
    if (obstacles[0]?.kind === "taint" && nodes.some(isReplaced)) return { sentence: "A new node may lack the taint." };
    return proved ? null : { sentence: "It depends on where the scheduler puts other pods." };
  };
}

function findingOf(mishap: Mishap, doubt: Doubt | null): NewFinding | null {
  const { kind, workload, budget, pod, nodes } = mishap;
  const cause = causeOf(mishap);
  const remedy = remedyFor(mishap);
  const common = { subject: workload, nodes, blocks: "nodes", action: remedy.action, fix: remedy.fix } as const;
  const severity = doubt === null ? "blocker" : doubt.likely ? "info" : "warning";
  const caveat = doubt ? ` ${doubt.sentence}` : "";

  if (kind === "stall") {
    return {
      ...common,
      severity,
      title: doubt ? "Drain may stall" : "Drain will stall",
      message: `An evicted replica of ${workload} ${doubt ? "may find" : "has"} nowhere to go: ${cause}. While it is Pending, the budget ${budget?.namespace}/${budget?.name} refuses the next eviction.${caveat}`,
      fix: `${remedy.fix} Or loosen the budget, and accept fewer replicas meanwhile.`,
    };
  }
  // A Job's pod may be meant for that one node and time, and another scheduler's filters are not known.
  if (pod.controller?.kind === "Job" || pod.placement.scheduler !== null) return null;
  if (kind === "homeless" || kind === "stuck") {
    return {
      ...common,
      severity,
      title: doubt ? "Pod may not run again" : "Pod cannot run again",
      message: `Once evicted, a pod of ${workload} ${doubt ? "may stay" : "stays"} Pending for good: ${cause}.${caveat}`,
    };
  }
  const isOutage = kind === "outage";
  return {
    ...common,
    severity: isOutage && !doubt?.likely ? "warning" : "info",
    title: isOutage ? "Workload down during a drain" : "Replica waits for its node",
    message: `In the rehearsal, ${isOutage ? `no replica of ${workload} runs` : `a replica of ${workload} is Pending`} until the drained node is back: ${cause}.${doubt?.likely ? caveat : ""}`,
  };
}

/** By workload: volumes on the disks of nodes that are thrown away. */
function dataLosses(
  { cluster, drained }: RuleContext,
  pods: readonly Pod[],
  volumes: readonly Volume[],
): Map<string, NewFinding> {
  const volumeOf = new Map(volumes.map((volume) => [volume.claim, volume]));
  const losesData = (pod: Pod): boolean => {
    const node = pod.claims.length > 0 ? drained.get(pod.nodeName ?? "") : undefined;
    if (!node || !isEvictedByDrain(pod, drained) || !upgradeOf(node, cluster).replaces) return false;
    const mounted = pod.claims.flatMap((claim) => volumeOf.get(`${pod.namespace}/${claim}`) ?? []);
    return mounted.some((volume) => volume.type === "hostPath" || isLocal(volume, node));
  };
  return new Map(
    [...groupBy(pods.filter(losesData), workloadOf)].map(([workload, members]) => [
      workload,
      {
        severity: "confirm",
        subject: workload,
        variant: "local-data",
        title: "Data on a replaced node",
        action: `move the data of ${workload} off its nodes`,
        nodes: nodesOf(members, drained),
        blocks: "nodes",
        message: `${workload} keeps a volume on its node's own disk, and the upgrade replaces the node. The data is lost, and a pod whose volume is pinned there stays Pending until its claim is deleted.`,
        fix: "Move the data to network storage. If the application rebuilds a replica from the others, delete each claim after its drain, and waive this.",
      },
    ]),
  );
}
