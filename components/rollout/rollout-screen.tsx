"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useScreenData } from "@/components/data/api";
import { useFleet, useOneCluster } from "@/components/data/fleet";
import { changeUrl, hrefOf, queryOf, useUrl } from "@/components/data/url-state";
import { ClusterNotices, NoData } from "@/components/shell/cluster-state";
import { Headline } from "@/components/ui/headline";
import { Notice } from "@/components/ui/notice";
import { Segmented } from "@/components/ui/segmented";
import { formatDuration, formatNumber, plural } from "@/lib/core/common/text";
import { ROLLED_KEYS, type RolledKey } from "@/lib/core/rollout/history";
import { STUCK_AFTER_MINUTES } from "@/lib/core/rollout/progress";
import { ChangeFeed } from "./change-feed";
import { PoolProgress } from "./pool-progress";
import { VersionsChart } from "./versions-chart";

const TITLES: Record<RolledKey, string> = { kubelet: "Kubelet", kernel: "Kernel", os: "OS", runtime: "Runtime" };
const MOST_STUCK_NAMED = 8;
/** A node comes to count as stuck as time passes, which sends no event, so the screen also polls. */
const CLOCK_TICK_MS = 10_000;

export function RolloutScreen(): ReactNode {
  const { name, cluster } = useOneCluster();
  const { isCurrent, isCertain } = useFleet();
  const asked = useUrl().get("follow");
  const follow = ROLLED_KEYS.find((key) => key === asked) ?? "kubelet";
  const { data, error } = useScreenData("rollout", queryOf({ cluster: name ?? null, follow }), {
    enabled: name !== undefined,
    refetchInterval: CLOCK_TICK_MS,
  });
  if (!data || !cluster) return <NoData clusters={cluster ? [cluster] : []} error={error} />;

  const { pools, stuck, now } = data;
  const total = pools.reduce((sum, pool) => sum + pool.total, 0);
  const done = pools.reduce((sum, pool) => sum + pool.done, 0);
  const goal =
    follow === "kubelet" && cluster.digest?.current
      ? "the control plane's minor"
      : `their newest ${follow === "os" ? "OS" : follow}`;
  return (
    <>
      <div className="flex flex-wrap items-start justify-between gap-3">
        <Headline
          tone={!isCertain(cluster) || total === 0 ? "neutral" : done === total ? "good" : "info"}
          detail={`${cluster.label}. Progress comes from what nodes report, whether they are upgraded in place or replaced.`}
        >
          {total === 0
            ? "There are no nodes"
            : `${done === total && total > 1 ? "All" : `${formatNumber(done)} of`} ${plural(total, "node")} ${done === 1 ? "is" : "are"} in service on ${goal}`}
          {!isCurrent(cluster) && ", as last read"}
        </Headline>
        <Segmented
          label="Follow"
          options={TITLES}
          value={follow}
          onChange={(key) => changeUrl({ follow: key === "kubelet" ? null : key })}
        />
      </div>
      <ClusterNotices clusters={[cluster]} notes={false} />
      {stuck.length > 0 && (
        <Notice
          tone="warning"
          title={`${plural(stuck.length, "node has", "nodes have")} been cordoned for over ${STUCK_AFTER_MINUTES} minutes.`}
        >
          A disruption budget may be holding the drain; Readiness names it.
          <ul className="mt-1 flex flex-wrap gap-x-5 leading-6">
            {stuck.slice(0, MOST_STUCK_NAMED).map((node) => (
              <li key={node.name}>
                <Link prefetch={false} href={hrefOf("/", { cluster: cluster.name, node: node.name })} className="link">
                  {node.name}
                </Link>{" "}
                for {formatDuration(now - node.since)}
              </li>
            ))}
            {stuck.length > MOST_STUCK_NAMED && <li>and {formatNumber(stuck.length - MOST_STUCK_NAMED)} more</li>}
          </ul>
        </Notice>
      )}
      <PoolProgress pools={pools} cluster={cluster.name} />
      <div className="grid grid-cols-1 gap-3.5 lg:grid-cols-5">
        <VersionsChart rollout={data} />
        <ChangeFeed changes={data.changes} />
      </div>
    </>
  );
}
