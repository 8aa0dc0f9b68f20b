import { groupBy, least } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { formatMinor } from "@/lib/core/versions/kubernetes";
import { compareNatural, compareTriples } from "@/lib/core/versions/version";
import type { RolledKey } from "./history";

/** Where a pool is heading. No provider is asked: it is read from what nodes report. */
export interface Goal {
  readonly title: string;
  isMetBy(node: ClusterNode): boolean;
}

type Nodes = readonly [ClusterNode, ...ClusterNode[]];

/** Gives the goal of the nodes of one pool and architecture. */
export function goalFinder(cluster: Cluster, key: RolledKey): (pool: Nodes) => Goal {
  return key === "kubelet" ? (pool) => kubeletGoal(cluster, pool) : imageGoalFinder(cluster, key);
}

/** The control plane's minor, at the newest patch that the pool has of it. */
function kubeletGoal({ controlPlane }: Cluster, pool: Nodes): Goal {
  const kubelets = pool
    .map(({ kubelet }) => kubelet)
    .filter(({ minor }) => minor !== null && minor === (controlPlane?.newest ?? minor));
  const parts = least(
    kubelets.flatMap(({ parts }) => (parts ? [parts] : [])),
    (a, b) => compareTriples(b, a),
  );
  const goal = parts ?? (controlPlane ? ([1, controlPlane.newest, 0] as const) : null);
  return {
    title: parts?.join(".") ?? (goal ? formatMinor(goal[1]) : "unknown"),
    isMetBy: ({ kubelet }) => goal !== null && kubelet.parts !== null && compareTriples(kubelet.parts, goal) === 0,
  };
}

/** The newest version in the whole cluster of the pool's release line, so that an untouched pool counts as waiting. */
function imageGoalFinder({ realNodes }: Cluster, key: Exclude<RolledKey, "kubelet">): (pool: Nodes) => Goal {
  const versionOf = (node: ClusterNode): string => (key === "os" ? (node.os.version ?? node.os.raw) : node[key].raw);
  const lineOf = (node: ClusterNode): string => {
    const line = key === "os" ? node.os.version?.split(".")[0] : (node[key].parts?.slice(0, 2) ?? node[key].raw);
    return `${node.os.name} ${node.arch} ${key === "runtime" ? node.runtime.name : ""} ${line}`;
  };
  const newestFirst = (a: ClusterNode, b: ClusterNode): number =>
    a[key] === b[key] ? 0 : compareNatural(versionOf(b), versionOf(a));
  const lines = groupBy(realNodes, lineOf);
  const leaders = new Map([...lines].map(([line, nodes]) => [line, least(nodes, newestFirst)]));

  return (pool) => {
    // Versions of different distributions cannot be compared, so the youngest node shows which one the pool moves to.
    const { os } = least(pool, (a, b) => compareText(b.createdAt ?? "", a.createdAt ?? "")) ?? pool[0];
    const ahead =
      least(
        pool.filter((node) => node.os.name === os.name),
        newestFirst,
      ) ?? pool[0];
    const leader = leaders.get(lineOf(ahead)) ?? ahead;
    return {
      title:
        (key === "os" && leader.os.name ? `${leader.os.name} ${leader.os.version ?? ""}`.trim() : leader[key].raw) ||
        "unknown",
      isMetBy: (node) => node[key].raw !== "" && node.os.name === os.name && versionOf(node) === versionOf(leader),
    };
  };
}
