import { groupBy, least } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { compareNatural } from "@/lib/core/versions/version";
import type { RolledKey } from "./keys";
import { formatAim, type Standing, standingOf, type Target } from "./target";

/** Where a pool is heading. No provider is asked: it is the target, or is read from what nodes report. */
export interface Goal {
  readonly title: string;
  standingOf(node: ClusterNode): Standing;
}

type Nodes = readonly [ClusterNode, ...ClusterNode[]];

/** Gives the goal of the nodes of one pool and architecture. */
export function goalFinder(cluster: Cluster, key: RolledKey, target: Target | null): (pool: Nodes) => Goal {
  if (key !== "kubelet") return imageGoalFinder(cluster, key);
  if (!target) return () => ({ title: "unknown", standingOf: () => "unknown" });
  return () => ({ title: formatAim(target.nodes), standingOf: ({ kubelet }) => standingOf(kubelet, target.nodes) });
}

/** The newest version that the pool's distribution has anywhere in the cluster, so that an untouched pool is waiting. */
function imageGoalFinder({ realNodes }: Cluster, key: Exclude<RolledKey, "kubelet">): (pool: Nodes) => Goal {
  const versionOf = (node: ClusterNode): string => (key === "os" ? (node.os.version ?? node.os.raw) : node[key].raw);
  const lineOf = (node: ClusterNode): string =>
    (key === "os" ? node.os.version?.split(".")[0] : node[key].parts?.slice(0, 2).join(".")) ?? "";
  const familyOf = (node: ClusterNode): string => `${node.os.name} ${key === "runtime" ? node.runtime.name : ""}`;
  const newestFirst = (a: ClusterNode, b: ClusterNode): number =>
    a[key] === b[key] ? 0 : compareNatural(versionOf(b), versionOf(a));
  const leadersBy = (groupOf: (node: ClusterNode) => string): ((node: ClusterNode) => ClusterNode) => {
    const leaders = new Map([...groupBy(realNodes, groupOf)].map(([name, nodes]) => [name, least(nodes, newestFirst)]));
    return (node) => leaders.get(groupOf(node)) ?? node;
  };
  const leaderOfFamily = leadersBy(familyOf);
  const leaderOfArch = leadersBy((node) => `${familyOf(node)} ${node.arch}`);

  return (pool) => {
    // Versions of different distributions cannot be compared, so the youngest node shows which one the pool moves to.
    const { os } = least(pool, (a, b) => compareText(b.createdAt ?? "", a.createdAt ?? "")) ?? pool[0];
    const sameOs = pool.filter((node) => node.os.name === os.name);
    const ahead = least(sameOs, newestFirst) ?? pool[0];
    // Architectures have builds of their own, so another one leads only when it is on a later line.
    const [own, any] = [leaderOfArch(ahead), leaderOfFamily(ahead)];
    const leader = lineOf(own) === lineOf(any) ? own : any;
    return {
      title:
        (key === "os" && leader.os.name ? `${leader.os.name} ${leader.os.version ?? ""}`.trim() : leader[key].raw) ||
        "unknown",
      standingOf(node) {
        if (node[key].raw === "") return "unknown";
        return node.os.name === os.name && versionOf(node) === versionOf(leader) ? "reached" : "behind";
      },
    };
  };
}
