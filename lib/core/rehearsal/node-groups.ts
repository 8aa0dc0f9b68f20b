// Matches Cluster Autoscaler's node groups to pools. Its status has the provider's names for them, and lists no nodes.
import { groupBy, least } from "@/lib/core/common/collections";
import { HOUR_MS } from "@/lib/core/common/durations";
import type { AutoscalerStatus, NodeGroup } from "@/lib/core/evidence/kinds/cluster-autoscaler";

/**
 * The node groups, if the status is recent. A running autoscaler writes it every few seconds, so an old status was left
 * by an autoscaler that is now off.
 */
export function currentNodeGroups([status]: readonly AutoscalerStatus[], now: string): readonly NodeGroup[] {
  return status?.writtenAt && Date.parse(now) - Date.parse(status.writtenAt) < HOUR_MS ? status.nodeGroups : [];
}

/**
 * `pools` gives the names of each pool's nodes. A pool is matched only if its groups' sizes add up to its own, since
 * names can be alike by chance.
 */
export function nodeGroupsByPool(
  groups: readonly NodeGroup[],
  pools: ReadonlyMap<string, readonly string[]>,
): Map<string, NodeGroup[]> {
  const named = groupBy(groups, (group) => poolNamedBy(group, pools));
  const addsUpTo = (some: readonly NodeGroup[], pool: string): boolean =>
    some.length > 0 && some.reduce((sum, { size }) => sum + size, 0) === pools.get(pool)?.length;
  // Self-managed nodes often have no label for their group, so the remaining groups can be matched only by size.
  const left = (named.get(undefined) ?? []).filter(({ size }) => size > 0);
  const [unlabelled, another] = [...pools.keys()].filter((pool) => !named.has(pool) && addsUpTo(left, pool));
  if (unlabelled !== undefined && another === undefined) named.set(unlabelled, left);
  return new Map([...named].flatMap(([pool, own]) => (pool !== undefined && addsUpTo(own, pool) ? [[pool, own]] : [])));
}

function poolNamedBy({ name }: NodeGroup, pools: ReadonlyMap<string, readonly string[]>): string | undefined {
  // GKE and AKS name a node after its group.
  const prefix = /([^/]+-)(?:grp|vmss)$/.exec(name)?.[1];
  const byNode = prefix && [...pools].find(([, nodes]) => nodes.some((node) => node.startsWith(prefix)));
  if (byNode) return byNode[0];
  const words = (text: string): string => `-${text.replace(/[^a-z0-9]/gi, "-")}-`;
  const contained = [...pools.keys()].filter((pool) => words(name).includes(words(pool)));
  return least(contained, (a, b) => b.length - a.length);
}
