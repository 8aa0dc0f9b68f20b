// Finds clusters in history by name, for when a cluster cannot be reached and so cannot be identified.
import type { Criteria } from "@/lib/core/assess/criteria";
import { compareText, listOf } from "@/lib/core/common/text";
import { formatPeriod } from "@/lib/core/history/coverage";
import type { HistoryRecord } from "@/lib/core/history/schema";
import { isoOf } from "@/lib/core/history/time";
import { clustersCalled } from "@/lib/core/platforms/cluster-name";
import type { StoredCluster } from "./database/clusters";

/** The latest name plus the cluster's id, as in "lab#2". It is unique, since ids are never reused. */
function numberedName({ id, names }: StoredCluster): string {
  return `${names[0]}#${id}`;
}

/** The clusters whose latest name this is or, if there are none, those that once had this name. */
export function storedAs(clusters: readonly StoredCluster[], given: string): StoredCluster[] {
  const latest = clusters.filter(({ names }) => names[0] === given);
  if (latest.length > 0) return latest;
  return clusters.filter(({ id, names }) => names.some((name) => given === name || given === `${name}#${id}`));
}

export function namesakesHint(clusters: readonly StoredCluster[]): string {
  const choices = clusters.map((cluster) => `${numberedName(cluster)} (${formatPeriod(cluster)})`);
  return `History holds these clusters under this name: ${listOf(choices, 5)}. Give one of these names instead of the context's name.`;
}

interface Context {
  readonly name: string;
  /** The id in history of the context's cluster. Null if history lacks it, and undefined if it has not been read. */
  readonly id: number | null | undefined;
}

/**
 * Gives each stored cluster a name by which it can be asked for: its context's name, else its stored name, else that
 * name with a number.
 */
export function listingOf(
  stored: readonly StoredCluster[],
  contexts: readonly Context[],
  settings: Criteria["clusters"],
): HistoryRecord[] {
  const soleIdOf = (name: string): number | null => {
    const [only, ...others] = storedAs(stored, name);
    return only && others.length === 0 ? only.id : null;
  };
  const contextOf = new Map(
    contexts.toReversed().map(({ name, id }) => [id === undefined ? soleIdOf(name) : id, name]),
  );
  const contextNames = contexts.map(({ name }) => name);
  const ownNameOf = (cluster: StoredCluster): string => {
    const [name = ""] = cluster.names;
    const isFree = soleIdOf(name) === cluster.id && clustersCalled(name, contextNames, settings).length === 0;
    return isFree ? name : numberedName(cluster);
  };
  const records = stored.map((cluster) => ({
    name: contextOf.get(cluster.id) ?? ownNameOf(cluster),
    names: [...cluster.names],
    retired: !contextOf.has(cluster.id),
    since: isoOf(cluster.since),
    until: isoOf(cluster.until),
  }));
  return records.sort((a, b) => compareText(a.name, b.name));
}
