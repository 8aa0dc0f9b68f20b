import type { Query, QueryClient } from "@tanstack/react-query";
import { isPacked } from "@/lib/core/inventory/cluster-set";
import type { FleetStatus } from "@/lib/server/screens/fleet-status";

/** The bandwidth that refreshing one answer may use. A page refreshes two: the fleet's status and its screen's data. */
const BYTES_PER_MS = 80;

/** The values of `cluster` that a read was made with. */
function clustersOf({ queryKey }: Query): string[] {
  return JSON.parse(String(queryKey[1])) as string[];
}

/**
 * A pause that grows with the size of answers about several clusters. The server limits how often each cluster sends
 * events, but a whole fleet can still send many.
 */
function restForSize(client: QueryClient, reads: readonly Query[]): number {
  const [[, status] = []] = client.getQueriesData<FleetStatus>({ queryKey: ["fleet"], type: "active" });
  const isFleet = (status?.clusters.filter(({ state }) => state !== "idle").length ?? 0) > 1;
  const ofSeveral = reads.filter((read) => {
    const clusters = clustersOf(read);
    return isFleet && (read.queryKey[0] === "fleet" || clusters.length !== 1 || clusters.some(isPacked));
  });
  return JSON.stringify(ofSeveral.map(({ state }) => state.data)).length / BYTES_PER_MS;
}

/**
 * Returns a function to call when a cluster has changed (null means any cluster). It reloads the screen's data, one
 * read at a time and at least `restMs` apart, and reads once more if another change came meanwhile.
 */
export function refresher(
  client: QueryClient,
  screen: string,
  restMs: number,
): (cluster: string | null) => Promise<void> {
  const queryKey = [screen];
  let running = false;
  let wanted = false;
  const reads = (): Query[] => client.getQueryCache().findAll({ queryKey, type: "active" });
  const concerns = (cluster: string): boolean =>
    reads()
      .map(clustersOf)
      .some(
        (clusters) =>
          screen === "fleet" || clusters.length === 0 || clusters.some((each) => each === cluster || isPacked(each)),
      );

  return async (cluster) => {
    wanted ||= cluster === null || concerns(cluster);
    if (running) return;
    running = true;
    while (wanted) {
      // A read that is already under way may have begun before the change, so another must follow it.
      wanted = client.isFetching({ queryKey }) > 0;
      await client.invalidateQueries({ queryKey }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, Math.max(restMs, restForSize(client, reads()))));
    }
    running = false;
  };
}
