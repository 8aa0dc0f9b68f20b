import { groupBy } from "@/lib/core/common/collections";
import { formatNumber } from "@/lib/core/common/text";
import type { Change, Comparison } from "@/lib/core/diff/schema";
import { comparisonCaveats, comparisonHeadline } from "@/lib/core/report/changes";

/** More than a person reads on a page. The exports have them all. */
const MOST_POOLS = 200;
const MOST_NODE_CHANGES = 2000;
const MOST_OTHERS = 500;

export interface PoolChanges {
  name: string;
  sums: Change[];
  /** The first of its nodes' changes. */
  nodes: Change[];
  /** How many of its nodes were added, removed and changed, in words. */
  counts: string;
  /** The changes of its nodes that are left out. */
  more: number;
}

export interface ChangesScreen extends Pick<Comparison, "from" | "to" | "byNode"> {
  headline: string;
  caveats: string[];
  total: number;
  pools: PoolChanges[];
  /** The changes to the control plane, add-ons and findings. */
  others: Change[];
  /** The changes that belong to no pool shown, and are not among `others`. */
  more: number;
}

export function changesScreen(comparison: Comparison): ChangesScreen {
  const { from, to, byNode, changes } = comparison;
  const byPool = groupBy(changes, ({ kind, name, pool }) => (kind === "pool" ? name : pool));
  const others = (byPool.get(null) ?? []).slice(0, MOST_OTHERS);
  const shown = [...byPool].flatMap(([name, all]) => (name === null ? [] : { name, all })).slice(0, MOST_POOLS);
  const share = Math.ceil(MOST_NODE_CHANGES / shown.length);
  const pools = shown.map(({ name, all }): PoolChanges => {
    const nodes = all.filter(({ kind }) => kind === "node");
    const counts = [...groupBy(nodes, ({ change }) => change)].map(
      ([change, alike]) => `${formatNumber(new Set(alike.map((node) => node.name)).size)} ${change}`,
    );
    return {
      name,
      sums: all.filter(({ kind }) => kind === "pool"),
      nodes: nodes.slice(0, share),
      counts: counts.join(", "),
      more: Math.max(0, nodes.length - share),
    };
  });
  return {
    from,
    to,
    byNode,
    headline: comparisonHeadline(comparison),
    caveats: comparisonCaveats(comparison),
    total: changes.length,
    pools,
    others,
    more: changes.length - others.length - shown.reduce((sum, { all }) => sum + all.length, 0),
  };
}
