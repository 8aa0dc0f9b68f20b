import { compareNatural } from "@/lib/core/versions/version";
import type { RolledKey } from "./keys";
import type { Sample } from "./log";

/** Nodes by version over time, for a chart. */
export interface Series {
  /** Oldest first. Null stands for all the rest, when there are more versions than the chart has colours. */
  versions: (string | null)[];
  /** Counts in the order of `versions`. */
  samples: { at: number; counts: number[] }[];
}

const MOST_VERSIONS = 8;

export function seriesOf(samples: readonly Sample[], key: RolledKey): Series {
  const peaks = new Map<string, number>();
  for (const { counts } of samples) {
    for (const [version, count] of counts[key]) peaks.set(version, Math.max(count, peaks.get(version) ?? 0));
  }
  const present = (version: string): number => samples.at(-1)?.counts[key].get(version) ?? 0;
  const ranked = [...peaks].sort((a, b) => present(b[0]) - present(a[0]) || b[1] - a[1]).map(([version]) => version);
  const shown = ranked.slice(0, MOST_VERSIONS).sort(compareNatural);
  const others = ranked.slice(MOST_VERSIONS);
  const bands = [...(others.length > 0 ? [others] : []), ...shown.map((version) => [version])];
  return {
    versions: others.length > 0 ? [null, ...shown] : shown,
    samples: samples.map(({ at, counts }) => ({
      at,
      counts: bands.map((band) => band.reduce((sum, version) => sum + (counts[key].get(version) ?? 0), 0)),
    })),
  };
}
