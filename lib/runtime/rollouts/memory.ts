import { clusterOf } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { isProblem } from "@/lib/core/common/problem";
import { gapsBetween, heldInstant, type Period, unprovenStartsBetween } from "@/lib/core/history/coverage";
import type { Cluster } from "@/lib/core/model/cluster";
import type { ClusterNode } from "@/lib/core/model/node";
import { serviceOf } from "@/lib/core/model/service";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { LOOK_BACK_MS, type Sample } from "@/lib/core/rollout/log";
import type { Tally } from "@/lib/history/database/tallies";
import type { History } from "@/lib/history/history";
import { type Past, unprovenStartNote } from "@/lib/history/past";
import type { ClusterStore } from "../cluster-store";
import { NOTHING_SAID, type Said, saidSchema } from "./said";

const KEY = "rollout";
/** Each takes a query, and a cluster can have thousands out of service. */
const MOST_NODES_RECALLED = 200;

/** What carries one cluster's rollout over a restart. With history off or failing, it lasts as long as the process. */
export class RolloutMemory {
  /** False while something that was said is only in memory. */
  isKept = true;
  private held: Said | null = null;
  private hasRecalled = false;

  constructor(
    private readonly tracked: ClusterStore,
    private readonly history: History,
  ) {}

  get said(): Said {
    this.held ??= this.ask((past) => saidSchema.safeParse(past.kept(KEY)).data ?? NOTHING_SAID);
    return this.held ?? NOTHING_SAID;
  }

  say(said: Said): void {
    this.held = said;
    const keep = (past: Past): true => {
      past.keep(KEY, said);
      return true;
    };
    this.isKept = this.ask(keep) ?? false;
  }

  /** Gives the cluster's own record what earlier runs saw in the last day. Only the first call does anything. */
  recall({ realNodes }: Cluster): void {
    const { log } = this.tracked;
    const until = log.samples[0]?.at;
    if (this.hasRecalled || until === undefined) return;
    this.ask((past) => {
      const watches = past.periods();
      // Before a fresh start, the name may have been another cluster's.
      const from = Math.max(Date.now() - LOOK_BACK_MS, ...unprovenStartsBetween(watches, 0, Number.POSITIVE_INFINITY));
      const isWatched = heldInstant(watches, { best: from, earliest: from, latest: from }) !== null;
      const opening = isWatched ? past.countsAt(from) : null;
      const tallies = [...(opening ? [{ at: from, counts: opening }] : []), ...past.talliesBetween(from + 1, until)];
      const out = realNodes.filter((node) => log.outOfServiceSince(node) === until).slice(0, MOST_NODES_RECALLED);
      log.recall(
        tallies.filter(({ at }) => at < until).map(sampleOf),
        new Map(out.map((node) => [node.name, Math.min(until, outOfServiceSince(past, node))])),
      );
      this.hasRecalled = true;
    });
  }

  clusterAt(at: number, criteria: Criteria): Cluster | null {
    return this.ask((past) => clusterOf(past.captureAt(at), criteria));
  }

  /** When the cluster was not watched since then, and whether its name may have passed to another meanwhile. */
  breaksSince(from: number): { gaps: Period[]; notices: string[] } {
    const watches = this.ask((past) => past.periods()) ?? [];
    const start = Math.max(from, watches[0]?.since ?? 0);
    return {
      gaps: gapsBetween(watches, start, watches.at(-1)?.until ?? 0),
      notices: unprovenStartsBetween(watches, from, Number.POSITIVE_INFINITY).slice(-1).map(unprovenStartNote),
    };
  }

  /** Null if history cannot answer. A sample's past is made up, and has nothing to do with the rollout that it plays. */
  private ask<Answer>(question: (past: Past) => Answer): Answer | null {
    if (this.tracked.source.kind !== "live" || this.history.lackOf(this.tracked)) return null;
    try {
      return question(this.history.pastOf(this.tracked));
    } catch (error) {
      if (isProblem(error)) return null;
      throw error;
    }
  }
}

function sampleOf({ at, counts: { kubelet, kernel, os, runtime } }: Tally): Sample {
  const counts = { kubelet: new Map(kubelet), kernel: new Map(kernel), os: new Map(os), runtime: new Map(runtime) };
  return { at, counts, pools: null, controlPlane: null };
}

function outOfServiceSince(past: Past, node: ClusterNode): number {
  const states = past.livesOf(node.name).at(-1)?.states ?? [];
  const lastServing = states.findLastIndex((state) => serviceOf(nodeOf(state.node)) === "in-service");
  return states[lastServing + 1]?.at ?? Number.POSITIVE_INFINITY;
}
