import type { Lifecycle, Release } from "./types";

/**
 * Merges two sets of dates. The newer ones win, unless the older release is marked `corrected` or the newer one has no
 * end date.
 */
export function overlay(older: Lifecycle, newer: Lifecycle): Lifecycle {
  const products = { ...older.products };
  for (const [product, releases] of Object.entries(newer.products)) {
    const byCycle = new Map<string, Release>(older.products[product]?.map((release) => [release.cycle, release]));
    for (const release of releases) byCycle.set(release.cycle, merge(byCycle.get(release.cycle), release));
    products[product] = [...byCycle.values()];
  }
  return { asOf: newer.asOf, products };
}

function merge(older: Release | undefined, newer: Release): Release {
  if (!older) return newer;
  const latest = newer.latest ?? older.latest;
  // endoflife.date has no extended dates for some products whose bundled rows do.
  const dates =
    older.corrected || newer.end === null ? older : { ...newer, extendedEnd: newer.extendedEnd ?? older.extendedEnd };
  return latest === undefined ? dates : { ...dates, latest };
}
