import type { ReactNode } from "react";
import { useFleet } from "@/components/data/fleet";
import { hrefOf } from "@/components/data/url-state";
import { ConnectButton } from "@/components/fleet/connect";
import { ControlPlanePrompt } from "@/components/import/control-plane-prompt";
import { Badge } from "@/components/ui/badge";
import { Headline } from "@/components/ui/headline";
import { Notice } from "@/components/ui/notice";
import type { Problem } from "@/lib/core/common/problem";
import { unknownCluster } from "@/lib/core/common/problem";
import { plural } from "@/lib/core/common/text";
import { SKEW_UNKNOWN } from "@/lib/core/inventory/skew-unknown";
import type { ClusterStatus } from "@/lib/server/screens/fleet-status";
import { useAge } from "./age";
import { UnreadableBanner } from "./unreadable-banner";

/** The notices of more clusters than this would push the screen out of sight, so they fold into one. */
const MOST_UNFOLDED = 3;

export function StateBadge({ cluster }: { cluster: ClusterStatus }): ReactNode {
  const age = useAge(cluster);
  const { lost } = useFleet();
  const { state, source, error } = cluster;
  if (lost) return <Badge tone="neutral">unknown</Badge>;
  if (state === "stale") return <Badge tone="warning">stale, {age} old</Badge>;
  if (error) return <Badge tone="bad">{error.code.replaceAll("-", " ")}</Badge>;
  const words = state === "ready" ? source : state === "idle" ? "not connected" : "loading";
  return (
    <Badge tone={words === "live" ? "good" : "neutral"} quiet>
      {words}
    </Badge>
  );
}

/** The clusters that cannot be read, and what is unknown about those on screen. */
export function ClusterNotices({
  clusters,
  notes = true,
}: {
  clusters: readonly ClusterStatus[];
  notes?: boolean;
}): ReactNode {
  const general = useFleet().status?.notices ?? [];
  const each = clusters.map((cluster) => (
    <NoticesOf key={cluster.name} cluster={cluster} alone={clusters.length === 1} notes={notes} />
  ));
  const counts = [
    [clusters.filter(({ state }) => state === "loading").length, "still being read"],
    [clusters.filter(({ state, notices }) => state !== "loading" && notes && notices.length > 0).length, "with notes"],
  ] as const;
  const summary = counts.flatMap(([count, words]) => (count > 0 ? `${count} ${words}` : [])).join(", ");
  return (
    <>
      <UnreadableBanner onScreen={clusters} />
      {counts.reduce((sum, [count]) => sum + count, 0) <= MOST_UNFOLDED ? (
        each
      ) : (
        <Notice tone="neutral">
          <details>
            <summary className="font-semibold">
              Of {plural(clusters.length, "cluster")}: {summary}
            </summary>
            <div className="mt-2 grid gap-2">{each}</div>
          </details>
        </Notice>
      )}
      {notes &&
        general.map((text) => (
          <Notice key={text} tone="warning">
            {text}
          </Notice>
        ))}
    </>
  );
}

function NoticesOf({ cluster, alone, notes }: { cluster: ClusterStatus; alone: boolean; notes: boolean }): ReactNode {
  const { label, state, notices, digest, source } = cluster;
  const asksVersion = source === "file" && digest !== null;
  // The prompt for the control plane's version replaces this notice, which is worded for the command line.
  const worthTelling = notes ? notices.filter((text) => !(asksVersion && text.startsWith(SKEW_UNKNOWN))) : [];
  return (
    <>
      {state === "loading" && !alone && (
        <Notice tone="neutral" title={`${label} is still being read.`}>
          {cluster.progress}
        </Notice>
      )}
      {cluster.disconnected && (
        <Notice tone="neutral" title={alone ? "It was disconnected on the Fleet screen." : `${label} is disconnected.`}>
          <ConnectButton cluster={cluster.name} label={`Connect ${label} again`}>
            Connect again
          </ConnectButton>
        </Notice>
      )}
      {asksVersion && (alone || digest.current === null || digest.assumed) && (
        <ControlPlanePrompt cluster={cluster} digest={digest} />
      )}
      {worthTelling.length > 0 && (
        <Notice tone="neutral" title={alone ? undefined : `${label}:`}>
          {worthTelling.map((text) => (
            <span key={text} className="block">
              {text}
            </span>
          ))}
        </Notice>
      )}
    </>
  );
}

/** The whole screen while there is nothing to show: loading, a cluster that cannot be read, or a bad link. */
export function NoData({
  clusters,
  error,
  doing,
}: {
  clusters: readonly ClusterStatus[];
  error: Problem | null;
  doing?: string;
}): ReactNode {
  const [first] = clusters;
  const { named, gone } = useFleet();
  const problem = gone ? unknownCluster(named.join(", ")) : error;
  if (problem) {
    return (
      <>
        <Headline tone="bad">This view cannot be shown</Headline>
        <Notice tone="bad" title={problem.message}>
          {problem.hint}{" "}
          <a
            href={hrefOf(location.pathname, { cluster: problem.code === "unknown-cluster" ? null : named })}
            className="link"
          >
            Start over
          </a>
        </Notice>
      </>
    );
  }
  const subject = first && clusters.length === 1 ? first.label : "the clusters";
  const failed = clusters.length > 0 && clusters.every(({ state }) => state === "error");
  return (
    <>
      {failed ? (
        <Headline tone="bad" detail="Skewboard keeps trying, and this page fills in by itself.">
          {clusters.length === 1 ? `${subject} cannot be read` : "No cluster can be read"}
        </Headline>
      ) : first && clusters.every(({ disconnected }) => disconnected) ? (
        <Headline tone="neutral">
          {clusters.length === 1 ? `${subject} is` : "These clusters are"} not connected
        </Headline>
      ) : (
        <Headline tone="loading" detail={doing ?? (clusters.length === 1 ? first?.progress : null)}>
          {first ? `Reading ${subject}…` : "Loading…"}
        </Headline>
      )}
      <ClusterNotices clusters={clusters} />
    </>
  );
}
