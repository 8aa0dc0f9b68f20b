import { groupBy, least } from "@/lib/core/common/collections";
import { compareText } from "@/lib/core/common/text";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { compareKernelBuilds, parseKernelBuild } from "@/lib/core/versions/kernel-build";
import { formatTargetVersion, type Standing, standingOf } from "@/lib/core/versions/target-version";
import { compareNatural } from "@/lib/core/versions/version";
import type { RolledKey } from "./keys";
import type { RollStandings } from "./roll";
import type { Target } from "./target";

/**
 * The version that a pool is moving to. It is the user's target, or is inferred from the nodes. No provider is asked.
 */
export interface Goal {
  readonly title: string;
  standingOf(node: ClusterNode): Standing;
}

type Nodes = readonly [ClusterNode, ...ClusterNode[]];

/** Returns the goal for the nodes of one pool and architecture, or null if they have none. */
export type GoalFinder = (pool: Nodes) => Goal | null;

/** The goals that the user set: the target, and a new image for the nodes of the rolled pools. */
export function askedGoals(target: Target | null, rollStandings: RollStandings): GoalFinder {
  return (pool) => {
    const isRolled = pool.some((node) => rollStandings.has(node));
    if (!target && !isRolled) return null;
    return {
      title: [target && formatTargetVersion(target.nodes), isRolled && "new image"].filter(Boolean).join(", "),
      standingOf(node) {
        const ofVersion = target ? standingOf(node.kubelet, target.nodes) : "reached";
        return ofVersion === "reached" ? (rollStandings.get(node) ?? "reached") : ofVersion;
      },
    };
  };
}

/**
 * Infers each pool's goal as the newest version of its OS distribution's builds in the whole cluster. That way a pool
 * whose roll has not begun shows as waiting, not as done.
 */
export function newestGoals({ realNodes }: Cluster, key: Exclude<RolledKey, "kubelet">): GoalFinder {
  const versionOf = (node: ClusterNode): string => (key === "os" ? (node.os.version ?? node.os.raw) : node[key].raw);
  const lineOf = (node: ClusterNode): string =>
    (key === "os" ? node.os.version?.split(".")[0] : node[key].parts?.slice(0, 2).join(".")) ?? "";
  // Only versions of one family can be compared: the same OS, and the same runtime or stream of kernel builds.
  const familyOf = ({ os, runtime, kernel }: ClusterNode): string =>
    `${os.name} ${{ os: "", runtime: runtime.name, kernel: parseKernelBuild(kernel.raw)?.stream }[key]}`;
  const newestFirst = (a: ClusterNode, b: ClusterNode): number => {
    if (a[key] === b[key]) return 0;
    if (key !== "kernel") return compareNatural(versionOf(b), versionOf(a));
    return compareKernelBuilds(b.kernel.raw, a.kernel.raw) ?? compareNatural(lineOf(b), lineOf(a));
  };
  const leadersBy = (groupOf: (node: ClusterNode) => string): ((node: ClusterNode) => ClusterNode) => {
    const leaders = new Map([...groupBy(realNodes, groupOf)].map(([name, nodes]) => [name, least(nodes, newestFirst)]));
    return (node) => leaders.get(groupOf(node)) ?? node;
  };
  const leaderOfFamily = leadersBy(familyOf);
  const leaderOfArch = leadersBy((node) => `${familyOf(node)} ${node.arch}`);

  return (pool) => {
    // Versions of different distributions cannot be compared, so the youngest node shows which one the pool moves to.
    const youngestFirst = pool.toSorted((a, b) => compareText(b.createdAt ?? "", a.createdAt ?? ""));
    const { os } = youngestFirst[0] ?? pool[0];
    const sameOs = youngestFirst.filter((node) => node.os.name === os.name);
    const ahead = least(sameOs, newestFirst) ?? pool[0];
    // Each architecture has its own builds. So a node of another architecture sets the goal only if it is on a later
    // release line, and not just on a later build.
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
