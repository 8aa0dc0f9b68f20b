import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { clusterOf } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { compare } from "@/lib/core/diff/compare";
import { type Candidate, isOneCluster } from "@/lib/core/diff/same-cluster";
import type { Comparison } from "@/lib/core/diff/schema";
import type { Side } from "@/lib/core/diff/side";
import type { Capture } from "@/lib/core/evidence/capture";
import type { Reading } from "@/lib/core/evidence/reading";
import { freshStartsBetween, gapsBetween, heldInstant, notHeld, type Watch } from "@/lib/core/history/coverage";
import { formatTime, isoOf, type Moment } from "@/lib/core/history/time";
import { type TimelineEntry, timelineOf } from "@/lib/core/history/timeline";
import type { HistoryStore } from "./database/store";

const POLL_MS = 100;

/** What history holds of one cluster, for the server and the command line alike. */
export class Past {
  constructor(
    readonly store: HistoryStore,
    readonly name: string,
  ) {}

  watches(): Watch[] {
    return this.store.watchesOf(this.name);
  }

  /** The watched instant that a moment stands for. With no moment, the latest. */
  async instantOf(moment: Moment | undefined): Promise<number> {
    const now = Date.now();
    const asked = moment ?? { best: now, earliest: 0, latest: now };
    for (;;) {
      const watches = this.watches();
      const instant = heldInstant(watches, asked);
      if (instant !== null) return instant;
      // A server vouches for the last few seconds only when it next extends its watch.
      const isAhead = asked.earliest <= now && asked.earliest > (watches.at(-1)?.until ?? now);
      if (!isAhead || !this.store.isBeingWatched(this.name, Date.now())) throw notHeld(this.name, watches, asked);
      await sleep(POLL_MS);
    }
  }

  readingAt(at: number): Reading & { readonly capture: Capture } {
    const since = freshStartsBetween(this.watches(), at, Number.POSITIVE_INFINITY).map(freshStartNote);
    const capture = { ...this.store.captureAt(this.name, at), notices: since.slice(0, 1) };
    return { state: "ready", capture, observedAt: isoOf(at), error: null };
  }

  async sideAt(moment: Moment | undefined, criteria: Criteria): Promise<Side> {
    const { store, name } = this;
    const at = await this.instantOf(moment);
    // A large cluster takes a tenth of a second to load, so other requests get their turn between two sides.
    await nextTurn();
    // What was learnt of an earlier cluster of this name says nothing of this one.
    const since = freshStartsBetween(this.watches(), 0, at).at(-1) ?? 0;
    return {
      name,
      at: isoOf(at),
      cluster: clusterOf(store.captureAt(name, at), criteria),
      addons: store.learntBy(name, "addons", since, at),
      upgrade: store.learntBy(name, "upgrade", since, at),
      doubts: [],
    };
  }

  /** Compares two sides that are both of this name, and adds what history knows of the time between them. */
  compare(before: Side, after: Side): Comparison {
    const watches = this.watches();
    const times = [Date.parse(before.at), Date.parse(after.at)];
    const [from, to] = [Math.min(...times), Math.max(...times)];
    const freshStarts = freshStartsBetween(watches, from, to);
    const candidateOf = ({ name, cluster }: Side): Candidate => ({ name, nodes: cluster.nodes });
    const byNode = freshStarts.length === 0 || isOneCluster(candidateOf(before), candidateOf(after));
    const comparison = compare(before, after, byNode);
    return {
      ...comparison,
      notes: [...freshStarts.slice(-1).map(freshStartNote), ...comparison.notes],
      gaps: gapsBetween(watches, from, to).map(({ since, until }) => ({ since: isoOf(since), until: isoOf(until) })),
    };
  }

  timelineOf(node: string): TimelineEntry[] {
    return timelineOf(this.store.livesOf(this.name, node), this.watches());
  }
}

export function freshStartNote(at: number): string {
  return `From ${formatTime(at)} on, this name may be another cluster's: none of the nodes from before was there.`;
}
