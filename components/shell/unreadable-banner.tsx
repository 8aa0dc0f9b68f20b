import type { ReactNode } from "react";
import { useAge, useFleet } from "@/components/data/fleet";
import { FoldedNotice, Notice } from "@/components/ui/notice";
import { listOf, plural } from "@/lib/core/common/text";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";

/**
 * The clusters on screen that are stale or have failed, in one banner. If it is only one, its cause is told in full.
 * A screen that is about no cluster in particular passes none, and is told of the whole fleet.
 */
export function UnreadableBanner({ onScreen }: { onScreen: readonly ClusterStatus[] }): ReactNode {
  const fleet = useFleet().status?.clusters ?? [];
  const unreadable = (onScreen.length > 0 ? onScreen : fleet).filter(({ error }) => error !== null);
  const tone = unreadable.some(({ state }) => state === "error") ? "bad" : "warning";
  const causes = unreadable.map((cluster) => <Cause key={cluster.name} cluster={cluster} onScreen={onScreen} />);
  if (causes.length <= 1) return causes.length === 1 && <Notice tone={tone}>{causes}</Notice>;
  const names = listOf(unreadable.map(({ label }) => label));
  return (
    <FoldedNotice tone={tone} title={`${plural(causes.length, "cluster")} cannot be read: ${names}`}>
      {causes}
    </FoldedNotice>
  );
}

function Cause({ cluster, onScreen }: { cluster: ClusterStatus; onScreen: readonly ClusterStatus[] }): ReactNode {
  const age = useAge(cluster);
  const { label, state, error } = cluster;
  const isShown = onScreen.includes(cluster);
  const failure = isShown ? `${label} is left out:` : `${label} cannot be read:`;
  // If the screen is about this cluster alone, its headline has already named it.
  const isNamed = isShown && onScreen.length === 1 && state !== "stale";
  return (
    <p>
      <strong className="font-semibold">
        {isNamed ? error?.message : state === "stale" ? `${label} is stale: its data is ${age} old.` : failure}
      </strong>{" "}
      {!isNamed && error?.message} {error?.hint}
    </p>
  );
}
