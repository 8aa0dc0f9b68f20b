import { groupBy, increment, isPresent } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { fieldInWords, NODE_FIELD_KEYS, NODE_FIELDS, type NodeField } from "@/lib/core/history/node-fields";
import type { Cluster } from "@/lib/core/model/cluster";
import { type ClusterNode, poolOrRole } from "@/lib/core/model/node";
import { type Difference, differenceOf, type Found, joined, paired } from "./change";

/** Some of the nodes of one side. */
interface Members {
  readonly cluster: Cluster;
  readonly nodes: readonly ClusterNode[];
}

/** Pool by pool. Within one cluster, each pool's sums are followed by the nodes that make them up. */
export function nodeDifferences(before: Cluster, after: Cluster, byNode: boolean): Found {
  const [earlier, later] = [byName(before), byName(after)];
  // A table without labels shows no pool, which must not look like a move out of one.
  const poolIn = (other: ReadonlyMap<string, ClusterNode>) => (node: ClusterNode) =>
    poolOrRole((byNode && !showsPool(node) && other.get(node.name)) || node);
  const [poolBefore, poolAfter] = [poolIn(later), poolIn(earlier)];

  const ofNode = (pool: string, old: ClusterNode | undefined, node: ClusterNode): Difference[] => {
    const { name } = node;
    if (!old) return [{ kind: "node", name, pool, change: "added", to: node.kubelet.raw }];
    const changed = (field: string, from: string | null, to: string | null): Difference[] =>
      from === null || to === null || from === to
        ? []
        : [{ kind: "node", name, pool, change: "changed", field, from, to }];
    return [
      ...(showsPool(old) && showsPool(node) ? changed("pool", poolOrRole(old), pool) : []),
      ...NODE_FIELD_KEYS.flatMap((key) => changed(key, NODE_FIELDS[key](old, before), NODE_FIELDS[key](node, after))),
    ];
  };

  const pools = paired(groupBy(before.nodes, poolBefore), groupBy(after.nodes, poolAfter));
  const differences = pools.flatMap(([pool, old = [], nodes = []]): Difference[] => {
    const sums = poolDifferences(pool, { cluster: before, nodes: old }, { cluster: after, nodes }, byNode);
    if (!byNode) return sums;
    const removed = old
      .filter(({ name }) => !later.has(name))
      .map(({ name, kubelet }): Difference => ({ kind: "node", name, pool, change: "removed", from: kubelet.raw }));
    return sums.concat(
      removed,
      nodes.flatMap((node) => ofNode(pool, earlier.get(node.name), node)),
    );
  });
  return { differences, notes: unsharedFields(before, after) };
}

function byName({ nodes }: Cluster): Map<string, ClusterNode> {
  return new Map(nodes.map((node) => [node.name, node]));
}

function showsPool({ pool, hasAllLabels }: ClusterNode): boolean {
  return hasAllLabels || pool !== null;
}

function poolDifferences(name: string, before: Members, after: Members, byNode: boolean): Difference[] {
  const pool = { kind: "pool", name } as const;
  const [from, to] = [before.nodes.length, after.nodes.length];
  if (from === 0 || to === 0) {
    const kubelets = ({ nodes }: Members): string | undefined =>
      nodes.length > 0 ? joined(nodes.map(({ kubelet }) => kubelet.raw)) : undefined;
    return differenceOf({ ...pool, nodes: from + to }, "kubelet", kubelets(before), kubelets(after));
  }
  const versions = NODE_FIELD_KEYS.flatMap((field) => {
    const [old, counts] = [countsOf(before, field), countsOf(after, field)];
    if (old.size === 0 || counts.size === 0) return [];
    if (!byNode) return differenceOf(pool, field, joined(old.keys()), joined(counts.keys()));
    const [lost, gained] = [surplusOf(old, counts), surplusOf(counts, old)];
    const nodes = Math.min(lost.total, gained.total);
    return nodes > 0 ? differenceOf({ ...pool, nodes }, field, lost.versions, gained.versions) : [];
  });
  // Two clusters are seldom the same size, and that is no difference in what they run.
  return byNode ? [...versions, ...differenceOf(pool, "nodes", String(from), String(to))] : versions;
}

function countsOf({ cluster, nodes }: Members, field: NodeField): Map<string, number> {
  const counts = new Map<string, number>();
  for (const node of nodes) {
    const value = NODE_FIELDS[field](node, cluster);
    if (value !== null) increment(counts, value);
  }
  return counts;
}

/** The versions of which `counts` has more than `other`, and how many more in all. */
function surplusOf(
  counts: ReadonlyMap<string, number>,
  other: ReadonlyMap<string, number>,
): { versions: string; total: number } {
  const extra = [...counts].map(([version, count]) => [version, count - (other.get(version) ?? 0)] as const);
  const more = extra.filter(([, count]) => count > 0);
  return { versions: joined(more.map(([version]) => version)), total: more.reduce((sum, [, count]) => sum + count, 0) };
}

function unsharedFields(before: Cluster, after: Cluster): string[] {
  if (before.nodes.length === 0 || after.nodes.length === 0) return [];
  const shows = (cluster: Cluster, field: NodeField): boolean =>
    cluster.nodes.some((node) => isPresent(NODE_FIELDS[field](node, cluster)));
  // Many platforms report no node image, so it is missed only where one side has it.
  const fields = NODE_FIELD_KEYS.filter((field) => {
    const [old, now] = [shows(before, field), shows(after, field)];
    return field === "nodeImage" ? old !== now : !old || !now;
  });
  if (fields.length === 0) return [];
  return [`Not compared, since a side does not show it: ${listOf(fields.map(fieldInWords), fields.length)}.`];
}
