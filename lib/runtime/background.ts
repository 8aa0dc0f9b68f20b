import { setTimeout as sleep } from "node:timers/promises";
import type { KindName } from "@/lib/core/evidence/registry";
import { MAX_AGE_MS } from "./ages";
import type { ClusterStore } from "./cluster-store";
import { idOf } from "./identity";
import { inTurn } from "./limits";

/** The Fleet screen polls every few seconds. Once it has stopped for this long, the work that it queued is dropped. */
const ON_SCREEN_MS = 10_000;
/** How often to look for verdicts that an outage or a change of nodes has invalidated, when nobody is viewing them. */
const ROUND_MS = 60_000;

/** What a pass over the fleet does for each cluster. */
interface Task {
  /** A cluster runs one task of each name at a time. Later requests for that name share its result. */
  readonly name: string;
  /** Reads each cluster anew, whether it is due or not. */
  readonly again?: boolean;
  readonly keeps: "verdict" | "addons";
  isDue(results: ClusterStore["results"]): boolean;
}

/** Reads and judges many clusters, a few at a time, and frees each cluster's pods before taking the next. */
export class Background {
  private readonly underWay = new Map<string, Promise<void>>();
  private onScreenUntil = 0;

  /** Resolves once each cluster has a fresh verdict, or has turned out not to answer. */
  judge(clusters: readonly ClusterStore[], { again = false } = {}): Promise<void> {
    const isDue: Task["isDue"] = (results) => results.isVerdictDue(MAX_AGE_MS.summary, { afterCooldown: false });
    return this.sweep(clusters, { name: "verdict", keeps: "verdict", again, isDue });
  }

  /** Like `judge`, for a screen that polls. Work that has not started is dropped once the polling stops. */
  judgeWhileOnScreen(clusters: readonly ClusterStore[]): Promise<void> {
    this.onScreenUntil = Date.now() + ON_SCREEN_MS;
    const isDue: Task["isDue"] = (results) =>
      Date.now() <= this.onScreenUntil && results.isVerdictDue(MAX_AGE_MS.summary, { afterCooldown: true });
    return this.sweep(clusters, { name: "on screen", keeps: "verdict", isDue });
  }

  /** Until `signal` aborts, judges the clusters whose verdicts are older than `maxAgeMs`, one at a time. */
  async keepJudging(clusters: readonly ClusterStore[], maxAgeMs: number, signal: AbortSignal): Promise<void> {
    const isDue: Task["isDue"] = (results) => results.isVerdictDue(maxAgeMs, { afterCooldown: true });
    while (!signal.aborted) {
      for (const cluster of clusters) await this.sweep([cluster], { name: "on schedule", keeps: "verdict", isDue });
      await sleep(Math.min(maxAgeMs, ROUND_MS), undefined, { ref: false });
    }
  }

  /** Resolves once each cluster's add-ons are fresh, or it has turned out not to answer. */
  findAddons(clusters: readonly ClusterStore[], { again = false } = {}): Promise<void> {
    return this.sweep(clusters, { name: "addons", keeps: "addons", again, isDue: (results) => results.areAddonsDue });
  }

  private async sweep(clusters: readonly ClusterStore[], task: Task): Promise<void> {
    const join = (cluster: ClusterStore): Promise<void> => {
      const key = `${task.name} ${idOf(cluster)}`;
      const work = this.underWay.get(key) ?? perform(task, cluster).finally(() => this.underWay.delete(key));
      this.underWay.set(key, work);
      return work;
    };
    if (task.again) await Promise.all(clusters.map((cluster) => perform(task, cluster)));
    else await Promise.all(clusters.filter(({ results }) => task.isDue(results)).map(join));
  }
}

async function perform({ keeps, again = false, isDue }: Task, cluster: ClusterStore): Promise<void> {
  const { results } = cluster;
  const kinds: KindName[] = keeps === "verdict" ? results.verdictKinds : ["pods"];
  const isWanted = (): boolean => cluster.assessment().state === "ready" && (again || isDue(results));
  // Wait here, so that a cluster that is slow to connect or down does not take up a place in the lane.
  await cluster.loaded();
  if (!isWanted()) return;
  await inTurn("sweep", async () => {
    if (!isWanted()) return;
    const isViewed = cluster.holds(kinds);
    // Either call updates the list of add-ons, since both read the pods.
    await (keeps === "verdict" ? results.judgeVerdict({ again }) : cluster.assessmentWith(kinds, { again: true }));
    if (!isViewed) cluster.release(kinds);
  });
}
