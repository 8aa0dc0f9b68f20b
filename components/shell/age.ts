import { useFleet } from "@/components/data/fleet";
import { formatDuration } from "@/lib/core/common/text";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";

/** How old a cluster's data is, by the server's clock. */
export function useAge({ observedAt }: ClusterStatus): string {
  const now = useFleet().status?.now ?? 0;
  return observedAt ? formatDuration(now - Date.parse(observedAt)) : "unknown";
}
