import type { Assessment } from "@/lib/core/assess/assessment";
import { maxTargetOf } from "@/lib/core/assess/target";
import { oncePer } from "@/lib/core/common/collections";
import type { Cluster } from "@/lib/core/model/cluster";

const versionsOf = oncePer((cluster: Cluster) => {
  const { oldest, newest, assumed } = cluster.controlPlane ?? {};
  return [oldest, newest, assumed, maxTargetOf(cluster)].join();
});

/** What a verdict rests on that is followed live. Null while the cluster's data is not current. */
export function basisOf({ state, cluster }: Assessment): string | null {
  return state === "ready" && cluster ? versionsOf(cluster) : null;
}
