// What a rehearsal starts from, and the changes that can be tried on it.
import { oncePer } from "@/lib/core/common/collections";
import type { Budget } from "@/lib/core/evidence/kinds/budgets";
import type { Namespace } from "@/lib/core/evidence/kinds/namespaces";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Volume } from "@/lib/core/evidence/kinds/volumes";
import type { Workload } from "@/lib/core/evidence/kinds/workloads";
import { workloadLookup } from "@/lib/core/evidence/kinds/workloads";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import type { Placement } from "@/lib/core/model/placement";

export interface RehearsalInput {
  readonly cluster: Cluster;
  /** The nodes to drain, one after the other. */
  readonly order: readonly ClusterNode[];
  readonly pods: readonly Pod[];
  readonly budgets: readonly Budget[];
  readonly volumes: readonly Volume[];
  readonly namespaces: readonly Namespace[];
  readonly workloads: readonly Workload[];
}

/** Something that a person can change about one workload. */
export interface WorkloadChange {
  /** What to do, as the start of a sentence in lower case: "make its anti-affinity preferred". */
  readonly advice: string;
  pod?(pod: Pod): Pod;
  volume?(volume: Volume): Volume;
  controller?(controller: Workload): Workload;
}

export function placementChange(advice: string, change: (placement: Placement) => Partial<Placement>): WorkloadChange {
  const changed = oncePer((placement: Placement): Placement => ({ ...placement, ...change(placement) }));
  return { advice, pod: (pod) => ({ ...pod, placement: changed(pod.placement) }) };
}

export function withWorkloadChange(input: RehearsalInput, workload: string, change: WorkloadChange): RehearsalInput {
  const pods = new Set(input.pods.filter((pod) => workloadOf(pod) === workload));
  const claims = new Set([...pods].flatMap((pod) => pod.claims.map((claim) => `${pod.namespace}/${claim}`)));
  const controllers = new Set([...pods].map(workloadLookup(input.workloads)));
  return {
    ...input,
    pods: input.pods.map((pod) => (pods.has(pod) && change.pod?.(pod)) || pod),
    volumes: input.volumes.map((volume) => (claims.has(volume.claim) && change.volume?.(volume)) || volume),
    workloads: input.workloads.map((each) => (controllers.has(each) && change.controller?.(each)) || each),
  };
}

export function withNodeChange(input: RehearsalInput, change: (node: ClusterNode) => ClusterNode): RehearsalInput {
  return { ...input, cluster: { ...input.cluster, nodes: input.cluster.nodes.map(change) } };
}
