// Finding a cluster in history by a name, for when the cluster itself cannot be asked.
import { listOf } from "@/lib/core/common/text";
import { formatPeriod } from "@/lib/core/history/coverage";
import type { StoredCluster } from "./database/clusters";

/** "lab#2", which no other cluster in this history has or will have. */
export function numberedName({ id, names }: StoredCluster): string {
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
