"use client";

import type { ReactNode } from "react";
import { useScreenData } from "@/components/data/api";
import { useFleet, useOneCluster } from "@/components/data/fleet";
import { queryOf, useUrl } from "@/components/data/url-state";
import { VersionPicker, VersionsOverTime } from "@/components/history/versions-over-time";
import { ClusterNotices, NoData } from "@/components/shell/cluster-state";
import { Headline } from "@/components/ui/headline";
import { Notice } from "@/components/ui/notice";
import type { Tone } from "@/components/ui/tone";
import { formatNumber, plural } from "@/lib/core/common/text";
import { estimateSentence } from "@/lib/core/report/verification";
import { ROLLED_KEYS, type RolledKey } from "@/lib/core/rollout/keys";
import type { RolloutScreen as Screen } from "@/lib/server/screens/rollout-screen";
import { BeforeAndAfter } from "./before-and-after";
import { ChangeFeed } from "./change-feed";
import { Checklist, isOfVersions } from "./checklist";
import { OutOfService } from "./out-of-service";
import { PoolProgress } from "./pool-progress";
import { TargetForm } from "./target-form";

/** Pods are not watched, and a node comes to count as stuck as time passes. Neither sends an event. */
const POLL_MS = 5000;

export function RolloutScreen(): ReactNode {
  const { name, cluster } = useOneCluster();
  const { isCurrent, isCertain } = useFleet();
  const asked = useUrl().get("follow");
  const follow = ROLLED_KEYS.find((key) => key === asked) ?? "kubelet";
  const { data, error } = useScreenData("rollout", queryOf({ cluster: name ?? null, follow }), {
    enabled: name !== undefined,
    refetchInterval: POLL_MS,
  });
  if (!data || !cluster) return <NoData clusters={cluster ? [cluster] : []} error={error} />;

  // The wording uses `data.follow` and not the URL, since the last answer stays on screen when the next one fails.
  const { verification, progress, now } = data;
  const isSure = isCertain(cluster) && !error;
  const isFinished = verification.verdict === "done";
  // The nodes that are out of service go above the checks only if one is stuck. In a healthy rollout that list keeps
  // changing, and would move the checks up and down.
  const isStuck = verification.outOfService.some(({ stuck }) => stuck);
  const outOfService = <OutOfService screen={data} />;
  const report = <BeforeAndAfter screen={data} label={cluster.label} />;
  const remarks = [
    data.follow !== "kubelet" && !isFinished && verification.summary,
    progress.estimate && isCurrent(cluster) && estimateSentence(progress.estimate, now),
  ].filter(Boolean);
  const detail = remarks.length > 0 ? `${cluster.label} · ${remarks.join(" ")}` : cluster.label;
  return (
    <>
      <Headline tone={isSure ? toneOf(data) : "neutral"} detail={detail}>
        {!isCurrent(cluster) && "As last read: "}
        {sentenceOf(data)}
      </Headline>
      <ClusterNotices clusters={[cluster]} />
      {data.follow !== follow && (error || !isCurrent(cluster)) && (
        <Notice tone="warning" title={`These are still the ${nounOf(data.follow)} figures.`}>
          Those of the {nounOf(follow)} could not be read.
        </Notice>
      )}
      <div className="flex flex-wrap items-start justify-between gap-3">
        <TargetForm key={JSON.stringify([cluster.name, data.set])} cluster={cluster.name} screen={data} />
        <VersionPicker label="Follow" name="follow" value={follow} />
      </div>
      <PoolProgress screen={data} />
      {isStuck && outOfService}
      <Checklist verification={verification} isCertain={isSure} />
      {!isStuck && outOfService}
      {isFinished && report}
      <div className="grid grid-cols-1 gap-3.5 lg:grid-cols-[minmax(0,3fr)_minmax(0,2fr)]">
        <VersionsOverTime history={data.series} />
        <ChangeFeed changes={data.changes} />
      </div>
      {!isFinished && report}
    </>
  );
}

function nounOf(key: RolledKey): string {
  return key === "os" ? "OS" : key;
}

function sentenceOf({ follow, verification, progress: { done, total } }: Screen): string {
  if (follow === "kubelet") return verification.summary;
  if (total === 0) return "There are no nodes.";
  const some = done === total && total > 1 ? "All" : `${formatNumber(done)} of`;
  return `${some} ${plural(total, "node")} ${done === 1 || total === 1 ? "is" : "are"} in service on their newest ${nounOf(follow)}.`;
}

function toneOf({ verification, progress, isReadingPods }: Screen): Tone | "loading" {
  const { verdict, checks, outOfService } = verification;
  if (checks.some(({ id, state }) => state === "failed" && !isOfVersions(id))) return "bad";
  if (outOfService.some(({ stuck }) => stuck)) return "warning";
  if (verdict === "unknown") return isReadingPods ? "loading" : "confirm";
  return verdict === "done" && progress.done === progress.total ? "good" : "info";
}
