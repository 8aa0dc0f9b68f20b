import { type ClusterView, isFlagged, type Row } from "@/lib/assess/assessment";
import { groupBy, oncePer } from "@/lib/common/collections";
import { VERSION_KEYS, type VersionKey } from "@/lib/model/components";
import type { SkewWindow } from "@/lib/model/skew";
import { type Headline, headlineOf } from "@/lib/query/headline";
import type { Key } from "@/lib/query/key-names";
import { stackOf } from "@/lib/query/keys";
import { type Criterion, filterRows } from "@/lib/query/query";
import { type FacetValue, facetOf, without } from "./facet";
import { type MinorCount, minorCounts, minorsByPool, type PoolMinors } from "./fleet-status";

/** Clusters that share a supported window share a chart. */
export interface KubeletChart {
  clusters: string[];
  window: SkewWindow | null;
  minors: MinorCount[];
}

export interface MatrixRow extends PoolMinors {
  cluster: string;
}

export interface InventorySummary {
  /** This and the three figures are of the whole scope, whatever is filtered. */
  headline: Headline;
  total: number;
  stacks: number;
  flagged: number;
  matched: number;
  spreads: { key: VersionKey; values: FacetValue[] }[];
  kubeletCharts: KubeletChart[];
  matrix: MatrixRow[];
  labelKeys: string[];
}

export function summaryOf(
  views: readonly ClusterView[],
  all: readonly Row[],
  matching: readonly Row[],
  criterion: Criterion,
): InventorySummary {
  const rowsWithout = (...keys: Key[]): readonly Row[] =>
    keys.some((key) => criterion.filters.has(key)) ? filterRows(all, without(criterion, ...keys)) : matching;
  return {
    ...scopeFigures(all),
    matched: matching.length,
    spreads: VERSION_KEYS.filter((key) => key !== "kubelet").map((key) => ({
      key,
      values: facetOf(rowsWithout(key), key),
    })),
    kubeletCharts: kubeletChartsOf(views, rowsWithout("kubeletMinor")),
    matrix: matrixOf(rowsWithout("kubeletMinor", "poolOrRole")),
  };
}

/** No filter changes these, so all viewers of a scope share them. */
const scopeFigures = oncePer(
  (all: readonly Row[]): Pick<InventorySummary, "headline" | "total" | "stacks" | "flagged" | "labelKeys"> => {
    const labelKeys = new Set<string>();
    for (const { node } of all) for (const key in node.labels) labelKeys.add(key);
    return {
      headline: headlineOf(all),
      total: all.length,
      stacks: new Set(all.map(stackOf)).size,
      flagged: all.filter(isFlagged).length,
      labelKeys: [...labelKeys].sort(),
    };
  },
);

function kubeletChartsOf(views: readonly ClusterView[], rows: readonly Row[]): KubeletChart[] {
  const read = views.flatMap(({ name, assessment }) => (assessment ? { name, window: assessment.facts.window } : []));
  return [...groupBy(read, ({ window }) => JSON.stringify(window)).values()].map((alike) => {
    const clusters = new Set(alike.map(({ name }) => name));
    return {
      clusters: [...clusters],
      window: alike[0]?.window ?? null,
      minors: minorCounts(rows.filter(({ cluster }) => clusters.has(cluster))),
    };
  });
}

function matrixOf(rows: readonly Row[]): MatrixRow[] {
  return [...groupBy(rows, (row) => row.cluster)].flatMap(([cluster, own]) =>
    minorsByPool(own).map((pool) => ({ cluster, ...pool })),
  );
}
