import type { Assessment } from "@/lib/core/assess/assessment";
import type { Row } from "@/lib/core/assess/rows";
import { oncePer, unique } from "@/lib/core/common/collections";
import { textsOf } from "@/lib/core/inventory/column";
import { type CommonFinding, commonFindings } from "@/lib/core/inventory/common-findings";
import type { Count } from "@/lib/core/inventory/count";
import { flaggedOf, type Headline, headlineOf, pastSupportOf } from "@/lib/core/inventory/headline";
import { columnOf, type FixedKey, type Key, keysWith } from "@/lib/core/inventory/key-names";
import type { Selection } from "@/lib/core/inventory/matching";
import { type Criterion, filterRows } from "@/lib/core/inventory/query";
import { tallyFor, tallyOf } from "@/lib/core/inventory/tally";
import type { SkewWindow } from "@/lib/core/model/skew";
import { type FacetValue, valuesOf, without } from "./facet";
import { RULE_TITLES } from "./labels";
import {
  CLUSTER_MATRIX_KEYS,
  clusterMatrix,
  type Matrix,
  type MinorCell,
  minorCells,
  POOL_MATRIX_KEYS,
  poolMatrix,
} from "./matrix";

/** What holds for the whole scope, whatever is filtered. */
interface ScopeFigures {
  headline: Headline;
  total: number;
  flagged: Count;
  pastSupport: Count;
  labelKeys: string[];
  /** Each table column's longest text, by which the page sizes the column before its rows are in view. */
  longest: Partial<Record<FixedKey, string>>;
  ruleTitles: [id: string, title: string][];
}

export interface KubeletChart {
  window: SkewWindow | null;
  bars: MinorCell[];
}

export interface Spread {
  key: FixedKey;
  /** The chosen values and the commonest. */
  bars: FacetValue[];
  /** How many other values there are. */
  unlisted: number;
}

export interface InventorySummary extends ScopeFigures {
  matched: number;
  /** The findings that all matching nodes have. The rows leave these out. */
  commonFindings: CommonFinding[];
  uncompared: number;
  caveats: readonly string[];
  spreads: Spread[];
  /** Null for several clusters, which get only the matrix. */
  kubeletChart: KubeletChart | null;
  /** One cluster's pools, or several clusters, by kubelet minor. */
  matrix: Matrix;
}

const SPREAD_KEYS: readonly FixedKey[] = ["kernel", "os", "runtime", "kubeProxy"];
const MOST_BARS = 6;

export function summaryOf(
  assessments: readonly Assessment[],
  all: readonly Row[],
  { matching, uncompared, caveats }: Selection,
  criterion: Criterion,
): InventorySummary {
  const rowsWithout = (...keys: Key[]): readonly Row[] =>
    keys.some((key) => criterion.filters.has(key)) ? filterRows(all, without(criterion, ...keys)) : matching;
  const several = assessments.length > 1;
  const window = assessments[0]?.cluster?.window ?? null;
  return {
    ...scopeFigures(all),
    matched: matching.length,
    commonFindings: commonFindings(matching),
    uncompared,
    caveats,
    spreads: SPREAD_KEYS.map((key) => spreadOf(key, valuesOf(rowsWithout(key), key, criterion.filters.get(key)))),
    kubeletChart: several ? null : { window, bars: minorCells(tallyOf(rowsWithout("kubeletMinor"))) },
    matrix: several
      ? clusterMatrix(tallyOf(rowsWithout(...CLUSTER_MATRIX_KEYS)), assessments)
      : poolMatrix(tallyOf(rowsWithout(...POOL_MATRIX_KEYS)), window),
  };
}

/** Where not all values fit, the last line says how many are left. */
function spreadOf(key: FixedKey, values: readonly FacetValue[]): Spread {
  const shown = values.slice(0, values.length > MOST_BARS ? MOST_BARS - 1 : MOST_BARS);
  return { key, bars: shown.sort((a, b) => b.count - a.count), unlisted: values.length - shown.length };
}

/** No filter changes these, so all viewers of a scope share them. */
const scopeFigures = oncePer((all: readonly Row[]): ScopeFigures => {
  const tally = tallyOf(all);
  return {
    headline: headlineOf(all),
    total: all.length,
    flagged: flaggedOf(tally),
    pastSupport: pastSupportOf(tally),
    labelKeys: unique(tally.profiles.flatMap(({ traits }) => traits.labelKeys)).sort(),
    longest: Object.fromEntries(keysWith("table").map((key) => [key, longestText(all, key)])),
    ruleTitles: [...RULE_TITLES],
  };
});

function longestText(rows: readonly Row[], key: FixedKey): string {
  const column = columnOf(key);
  return tallyFor(column, rows).rows.reduce((longest, row) => {
    const [text = ""] = textsOf(column, row);
    return text.length > longest.length ? text : longest;
  }, "");
}
