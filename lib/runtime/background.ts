import { setTimeout as sleep } from "node:timers/promises";
import type { KindName } from "@/lib/core/evidence/registry";
import { MAX_AGE_MS } from "./ages";
import type { ClusterStore } from "./cluster-store";
import { idOf } from "./identity";
import { inTurn } from "./limits";
import { SharedCache } from "./shared-cache";

/** The Fleet screen polls every few seconds. Once it has stopped for this long, the work that it queued is dropped. */
const ON_SCREEN_MS = 10_000;
/** How often to look for verdicts that an outage or a change of nodes has invalidated, when nobody is viewing them. */
const ROUND_MS = 60_000;
const MOST_WAITING = 10_000;

/** One cluster's part in a pass over the fleet. */
interface Task {
  /** Tasks with the same name for the same cluster run only once. A task without a name is never shared. */
  readonly name: string | null;
  readonly kinds: readonly KindName[];
  isDue(): boolean;
  run(): Promise<unknown>;
}

/** Work that covers many clusters. It takes a few at a time, and lets go of each one's pods before the next. */
export class Background {
  private readonly underWay = new SharedCache({ max: MOST_WAITING });
  private onScreenUntil = 0;

  /** Resolves once each cluster has a fresh verdict, or has turned out not to answer. */
  async judge(clusters: readonly ClusterStore[], { again = false } = {}): Promise<void> {
    const isDue = ({ results }: ClusterStore): boolean =>
      again || results.isVerdictDue(MAX_AGE_MS.summary, { afterCooldown: false });
    await Promise.all(clusters.map((cluster) => this.judgeIf(isDue, cluster, again ? null : "verdict", again)));
  }

  /** Like `judge`, for a screen that polls. Work that has not started is dropped once the polling stops. */
  async judgeWhileOnScreen(clusters: readonly ClusterStore[]): Promise<void> {
    this.onScreenUntil = Date.now() + ON_SCREEN_MS;
    const isDue = ({ results }: ClusterStore): boolean =>
      Date.now() <= this.onScreenUntil && results.isVerdictDue(MAX_AGE_MS.summary, { afterCooldown: true });
    await Promise.all(clusters.map((cluster) => this.judgeIf(isDue, cluster, "verdict on screen")));
  }

  /**
   * Until `signal` aborts, judges each reachable cluster again, one at a time, whenever its verdict is older than
   * `maxAgeMs`.
   */
  async keepJudging(clusters: readonly ClusterStore[], maxAgeMs: number, signal: AbortSignal): Promise<void> {
    const isDue = ({ results }: ClusterStore): boolean => results.isVerdictDue(maxAgeMs, { afterCooldown: true });
    while (!signal.aborted) {
      for (const cluster of clusters) await this.judgeIf(isDue, cluster, "verdict on schedule");
      await sleep(Math.min(maxAgeMs, ROUND_MS), undefined, { ref: false });
    }
  }

  /** Resolves once each cluster's add-ons are fresh, or it has turned out not to answer. */
  async findAddons(clusters: readonly ClusterStore[], { again = false } = {}): Promise<void> {
    const taskFor = (cluster: ClusterStore): Task => ({
      name: again ? null : "add-ons",
      kinds: ["pods"],
      isDue: () => again || cluster.results.areAddonsDue,
      run: () => cluster.evidenceWith(["pods"], { again: true }),
    });
    await Promise.all(clusters.map((cluster) => this.perform(taskFor(cluster), cluster)));
  }

  private judgeIf(
    isDue: (cluster: ClusterStore) => boolean,
    cluster: ClusterStore,
    name: string | null,
    again = false,
  ): Promise<void> {
    const { results } = cluster;
    const run = (): Promise<void> => results.judgeVerdict({ again });
    return this.perform({ name, kinds: results.verdictKinds, isDue: () => isDue(cluster), run }, cluster);
  }

  private async perform({ name, kinds, isDue, run }: Task, cluster: ClusterStore): Promise<void> {
    const isWanted = (): boolean => cluster.assessment().state === "ready" && isDue();
    const work = async (): Promise<void> => {
      // Wait here, so that a cluster that is slow to connect or down does not take up a place in the lane.
      await cluster.loaded();
      if (!isWanted()) return;
      await inTurn("sweep", async () => {
        if (!isWanted()) return;
        const isViewed = cluster.holds(kinds);
        await run();
        if (!isViewed) cluster.release(kinds);
      });
    };
    if (isDue()) await (name === null ? work() : this.underWay.share(`${name} ${idOf(cluster)}`, work));
  }
}
