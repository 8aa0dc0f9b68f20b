// A roll takes every node of some pools out of service once, to give it a new image, OS or kernel.

import { unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { compareText, listOf } from "@/lib/core/common/text";
import type { Cluster } from "./cluster";
import { type ClusterNode, poolOrRole } from "./node";

/** The names of the pools to roll. Empty for no roll. */
export type Roll = readonly string[];

export const ALL_POOLS = "all";

/**
 * Sorts and deduplicates the pools' names, so that equal requests give equal rolls, which can be part of a cache key.
 */
export function parseRoll(given: readonly string[]): Roll {
  const names = given.map((name) => name.trim());
  if (names.includes("")) {
    throw new Problem("bad-roll", "A roll needs the name of a pool.", `Give a pool's name, or ${ALL_POOLS}.`);
  }
  return names.includes(ALL_POOLS) ? [ALL_POOLS] : unique(names).sort(compareText);
}

/** What to call a node's pool in a roll or in `poolOrder`: its name or, lacking one, the node's role. */
function poolNameOf(node: ClusterNode): string {
  return node.pool ?? poolOrRole(node).replace(/ \(no pool\)$/, "");
}

/**
 * Whether the node is in the named pool. The name shown on screen and the provider's own name for the pool both match.
 */
export function isInPool(node: ClusterNode, name: string): boolean {
  return name === poolNameOf(node) || name === node.providerPool || name === poolOrRole(node);
}

export function isRolled(node: ClusterNode, roll: Roll): boolean {
  return roll.some((name) => name === ALL_POOLS || isInPool(node, name));
}

export function poolNamesOf({ realNodes }: Cluster): string[] {
  return unique(realNodes.map(poolNameOf)).sort(compareText);
}

/** The names in the roll that match none of the cluster's nodes. */
export function absentPools(roll: Roll, { realNodes }: Cluster): string[] {
  return roll.filter((name) => name !== ALL_POOLS && !realNodes.some((node) => isInPool(node, name)));
}

/** Adds to a verdict's sentence the pools that it does not cover, since only other clusters have them. */
export function withAbsentPools(summary: string, absent: readonly string[]): string {
  return absent.length > 0 ? `${summary} This cluster has no pool called ${listOf(absent)}.` : summary;
}

/**
 * Throws for an unknown pool, since a misspelt name would drain nothing, and so give a false "ready". With several
 * clusters, it is enough that one has the pool.
 */
export function refuseUnknownPools(roll: Roll, clusters: readonly (Cluster | null | undefined)[]): void {
  const read = clusters.flatMap((cluster) => cluster ?? []);
  const unknown = read.reduce(absentPools, roll);
  if (read.length === 0 || unknown.length === 0) return;
  throw new Problem(
    "unknown-pool",
    `There is no pool called ${listOf(unknown.map((name) => `"${name}"`))}.`,
    `Choose among ${listOf(unique(read.flatMap(poolNamesOf)), 10)}, or give ${ALL_POOLS}.`,
  );
}
