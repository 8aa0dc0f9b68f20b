import { randomUUID } from "node:crypto";
import { clusterOf } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { MINUTE_MS } from "@/lib/core/common/durations";
import { isProblem } from "@/lib/core/common/problem";
import { sideFrom } from "@/lib/core/diff/side";
import { heldInstant, type Period, unprovenStartsBetween } from "@/lib/core/history/coverage";
import { isoOf } from "@/lib/core/history/time";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { serviceStateOf } from "@/lib/core/model/service";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { LOOK_BACK_MS, type Sample } from "@/lib/core/rollout/log";
import type { RollPace } from "@/lib/core/rollout/roll-pace";
import { type Tally, talliesBetween } from "@/lib/history/database/tallies";
import type { History } from "@/lib/history/history";
import { type Past, unprovenStartNote } from "@/lib/history/past";
import { rollPacesIn } from "@/lib/history/roll-paces";
import type { ClusterStore } from "../cluster-store";
import { idOf } from "../identity";
import { resultNow } from "../results";
import { NO_ROLLOUT, type Rollout, type SavedRollout, savedRolloutSchema } from "./saved-rollout";

const KEY = "rollout";
const MOST_EARLIER = 5;
const NOTHING_SAVED: SavedRollout = { ...NO_ROLLOUT, earlier: [] };
/** How long roll paces are cached. Working them out reads months of history, and they change only when a roll ends. */
const PACES_FRESH_MS = 10 * MINUTE_MS;
/** Recalling a node takes one query, and a cluster can have thousands of nodes out of service. */
const MOST_NODES_RECALLED = 200;

/** Stores one cluster's rollout in history, so that it survives a restart. Without history it is kept in memory. */
export class RolloutMemory {
  /** False while the rollout's target and baseline are only in memory, and would be lost in a restart. */
  isKept = true;
  private held: SavedRollout | null = null;
  private hasRecalled = false;

  constructor(
    private readonly store: ClusterStore,
    private readonly criteria: () => Criteria,
    private readonly history: History,
  ) {}

  get saved(): SavedRollout {
    this.held ??= this.ask((past) => savedRolloutSchema.safeParse(past.kept(KEY)).data ?? NOTHING_SAVED);
    return this.held ?? NOTHING_SAVED;
  }

  save(saved: SavedRollout): void {
    this.held = saved;
    this.isKept = this.ask((past) => past.keep(KEY, saved)) !== null;
  }

  /** Replaces the current rollout. The old one is kept in `earlier`, so that its baseline can be restored. */
  replace(next: Rollout): void {
    const { earlier, ...present } = this.saved;
    const others = [{ ...present, id: randomUUID() }, ...earlier].filter((each) => each.baseline && each !== next);
    this.save({ ...next, earlier: others.slice(0, MOST_EARLIER) });
  }

  /**
   * Loads into the cluster's log what earlier runs of the server recorded in the last day. Only the first call does
   * anything.
   */
  recall({ realNodes }: Cluster): void {
    const { log } = this.store;
    const until = log.samples[0]?.at;
    if (this.hasRecalled || until === undefined) return;
    this.ask((past) => {
      const periods = past.periods();
      // History from before a period with `isUnproven` may be of another cluster with the same name.
      const from = Math.max(Date.now() - LOOK_BACK_MS, ...unprovenStartsBetween(periods, 0, Number.POSITIVE_INFINITY));
      const isRecorded = heldInstant(periods, { best: from, earliest: from, latest: from }) !== null;
      const opening = isRecorded ? past.countsAt(from) : null;
      const tallies = [
        ...(opening ? [{ at: from, counts: opening }] : []),
        ...talliesBetween(past.tables, from + 1, until),
      ];
      const out = realNodes.filter((node) => log.outOfServiceSince(node) === until).slice(0, MOST_NODES_RECALLED);
      const samples = tallies.filter(({ at }) => at < until).map(sampleOf);
      const first = samples[0]?.at;
      log.recall(
        samples,
        first === undefined
          ? null
          : sideFrom(past.name, isoOf(first), clusterOf(past.captureAt(first), this.criteria())),
        new Map(out.map((node) => [node.name, Math.min(until, outOfServiceSince(past, node))])),
      );
      this.hasRecalled = true;
    });
  }

  /** The pace of each pool that history has seen roll. */
  async rollPaces(): Promise<RollPace[]> {
    await this.store.loaded();
    const subject = { key: ["roll paces", idOf(this.store)], owner: this.store, size: 0 };
    const revision = `${Math.floor(Date.now() / PACES_FRESH_MS)}`;
    const paces = this.ask((past) =>
      resultNow(subject, revision, () => rollPacesIn(past, this.criteria(), Date.now())),
    );
    return paces?.catch((error) => (isProblem(error) ? [] : Promise.reject(error))) ?? [];
  }

  /** The periods in which the cluster was followed. Without history, that is only the current run. */
  recordedPeriods(): Period[] {
    const thisRun = { since: this.store.log.samples[0]?.at ?? 0, until: Number.POSITIVE_INFINITY };
    const periods = this.ask((past) => past.periods()) ?? [];
    const last = periods.at(-1);
    if (!last) return [thisRun];
    return this.store.assessment().state === "ready" ? periods.with(-1, { ...last, until: thisRun.until }) : periods;
  }

  /** A notice if the context's name may have passed to another cluster since `time`. */
  noticesSince(time: string): string[] {
    const starts = this.ask((past) =>
      unprovenStartsBetween(past.periods(), Date.parse(time), Number.POSITIVE_INFINITY),
    );
    return (starts ?? []).slice(-1).map(unprovenStartNote);
  }

  /**
   * Null if history cannot answer. A sample's past is made up, and has nothing to do with the rollout that it plays.
   */
  private ask<Answer>(question: (past: Past) => Answer): Answer | null {
    if (this.store.source.kind !== "live" || this.history.lackOf(this.store)) return null;
    try {
      return question(this.history.pastOf(this.store));
    } catch (error) {
      if (isProblem(error)) return null;
      throw error;
    }
  }
}

function sampleOf({ at, counts: { kubelet, kernel, os, runtime } }: Tally): Sample {
  const counts = { kubelet: new Map(kubelet), kernel: new Map(kernel), os: new Map(os), runtime: new Map(runtime) };
  return { at, counts };
}

function outOfServiceSince(past: Past, node: ClusterNode): number {
  const states = past.livesOf(node.name).at(-1)?.states ?? [];
  const lastServing = states.findLastIndex((state) => serviceStateOf(nodeOf(state.node)) === "in-service");
  return states[lastServing + 1]?.at ?? Number.POSITIVE_INFINITY;
}
