import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { Notice } from "@/components/ui/notice";
import { Scroller } from "@/components/ui/panel";
import { listOf, plural } from "@/lib/core/common/text";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import { useAge } from "./age";

/**
 * Every cluster that is stale or has failed, in one banner, however many they are and whichever the screen is about.
 * If one alone concerns the screen, its cause is told in full.
 */
export function UnreadableBanner({ onScreen }: { onScreen: readonly ClusterStatus[] }): ReactNode {
  const unreadable = useFleet().status?.clusters.filter(({ error }) => error !== null) ?? [];
  if (unreadable.length === 0) return null;
  const here = unreadable.filter((cluster) => onScreen.includes(cluster));
  const [told] = [here, unreadable].find(({ length }) => length === 1) ?? [];
  const folded = unreadable.filter((cluster) => cluster !== told);
  return (
    <Notice tone={here.some(({ state }) => state === "error") ? "bad" : "warning"}>
      {told && <Cause cluster={told} onScreen={onScreen} />}
      {folded.length > 0 && (
        <details>
          <summary>
            <strong className="font-semibold">
              {plural(folded.length, told ? "other cluster" : "cluster")} cannot be read:
            </strong>{" "}
            {listOf(folded.map(({ label }) => label))}
          </summary>
          <Scroller label="Why they cannot be read" className="mt-1.5 max-h-64 space-y-1">
            {folded.map((cluster) => (
              <Cause key={cluster.name} cluster={cluster} onScreen={onScreen} />
            ))}
          </Scroller>
        </details>
      )}
    </Notice>
  );
}

function Cause({ cluster, onScreen }: { cluster: ClusterStatus; onScreen: readonly ClusterStatus[] }): ReactNode {
  const age = useAge(cluster);
  const { label, state, error } = cluster;
  const isShown = onScreen.includes(cluster);
  const failure = isShown ? `${label} is left out:` : `${label} cannot be read:`;
  // Where it is the screen's one cluster, the headline has named it.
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
