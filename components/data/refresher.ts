import type { Query, QueryClient } from "@tanstack/react-query";
import { isPacked } from "@/lib/core/inventory/cluster-set";
import type { FleetStatus } from "@/lib/server/screens/fleet-status";

/** A page follows two answers at a time, the fleet's status and its screen's, and each may take this much. */
const BYTES_PER_MS = 80;

/** The values of `cluster` that a read was made with. */
function clustersOf({ queryKey }: Query): string[] {
  return JSON.parse(String(queryKey[1])) as string[];
}

/** The server spaces out each cluster's events, but not those of a fleet, whose answers are also the largest. */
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
 * Gives a function to call when a cluster, or with null any, has changed. It reads the screen again, one read at a
 * time with at least `restMs` between them, and once more if a change came meanwhile.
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
      // A read already under way may have begun before the change.
      wanted = client.isFetching({ queryKey }) > 0;
      await client.invalidateQueries({ queryKey }, { cancelRefetch: false });
      await new Promise((resolve) => setTimeout(resolve, Math.max(restMs, restForSize(client, reads()))));
    }
    running = false;
  };
}
