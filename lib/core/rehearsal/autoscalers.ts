// Which autoscalers run, and which nodes they could add.
import { groupBy, least, oncePer } from "@/lib/core/common/collections";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { workloadOf } from "@/lib/core/evidence/workload-of";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { isServer, upgradeOf } from "@/lib/core/model/node-upgrade";
import { isLive } from "./pods";
import { amountsOf } from "./resources";

export interface Autoscaler {
  /**
   * The workload of the autoscaler's own pods, which must be running for it to act. Null if the provider runs it
   * outside the cluster.
   */
  readonly workload: string | null;
  /** It can add more nodes like each of these. */
  readonly templates: readonly ClusterNode[];
}

const CLUSTER_AUTOSCALER = /(^|\/)cluster-autoscaler[\w-]*[:@]/;
const KARPENTER = /(^|\/)karpenter\/controller[:@]/;

/** Those that have a ready pod, or that the provider runs. */
export function runningAutoscalers(cluster: Cluster, pods: readonly Pod[]): Autoscaler[] {
  const podsWith = (image: RegExp): Pod[] => {
    const hasImage = oncePer((images: readonly string[]) => images.some((each) => image.test(each)));
    return pods.filter(({ images }) => hasImage(images));
  };
  const runBy = (own: readonly Pod[], nodes: readonly ClusterNode[]): Autoscaler[] => {
    const ready = own.find((pod) => pod.ready && isLive(pod));
    return ready ? [{ workload: workloadOf(ready), templates: templatesAmong(nodes) }] : [];
  };
  const workers = cluster.realNodes.filter((node) => !isServer(node, cluster) && !node.manager?.onePodPerNode);
  const karpenters = workers.filter(({ manager }) => manager?.replacesOnDrift);
  // A node that nothing manages and that is upgraded in place is probably not in a group that can grow.
  const inGroups = workers.filter(
    (node) => !node.manager?.replacesOnDrift && (node.manager !== null || upgradeOf(node, cluster).replaces),
  );
  const karpenterPods = podsWith(KARPENTER);
  const isProviders = karpenters.length > 0 && karpenterPods.length === 0 && cluster.platform.hosted;
  return [
    ...(isProviders ? [{ workload: null, templates: templatesAmong(karpenters) }] : runBy(karpenterPods, karpenters)),
    ...runBy(podsWith(CLUSTER_AUTOSCALER), inGroups),
  ];
}

/** The largest node of each pool, zone and architecture. */
function templatesAmong(nodes: readonly ClusterNode[]): ClusterNode[] {
  const cpuOf = ({ allocatable = {} }: ClusterNode): number => amountsOf(allocatable).get("cpu") ?? 0;
  const alike = groupBy(nodes, ({ pool, zone, arch }) => JSON.stringify([pool, zone, arch]));
  return [...alike.values()].flatMap((group) => least(group, (a, b) => cpuOf(b) - cpuOf(a)) ?? []);
}
