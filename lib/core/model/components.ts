import { least } from "@/lib/core/common/collections";
import { compareNatural } from "@/lib/core/versions/version";

/** The five versions that a node runs, by their keys in queries. */
export const VERSION_KEYS = ["kubelet", "kubeProxy", "kernel", "os", "runtime"] as const;
export type VersionKey = (typeof VERSION_KEYS)[number];

/**
 * The version that most nodes run. A tie goes to the newer version, so that the older one is reported as the exception.
 */
export function commonestVersion(
  counts: ReadonlyMap<string, number>,
  order: (a: string, b: string) => number = compareNatural,
): string | undefined {
  return least(counts, (a, b) => b[1] - a[1] || order(b[0], a[0]))?.[0];
}
