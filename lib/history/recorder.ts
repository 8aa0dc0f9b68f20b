import { setImmediate as nextTurn } from "node:timers/promises";
import type { Survey } from "@/lib/core/addons/survey";
import type { BriefVerdict } from "@/lib/core/assess/next-verdict";
import { DAY_MS } from "@/lib/core/common/durations";
import { isProblem, type Problem } from "@/lib/core/common/problem";
import { addonsOf, upgradeOf } from "@/lib/core/diff/side";
import type { Capture } from "@/lib/core/evidence/capture";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import { mayPass } from "./database/problems";
import type { Recording } from "./database/recording";
import { EXTEND_EVERY_MS, type HistoryStore } from "./database/store";

/** A pause this long between rounds means that the machine slept, and nothing was watched meanwhile. */
const ASLEEP_MS = 30_000;
const RETRY_MS = 10_000;

/** A cluster's recording, and what it has been given so far. */
interface Followed {
  readonly recording: Recording;
  capture: Capture;
  survey: Survey | null;
  verdict: BriefVerdict | null;
  observedAt: number;
}

export interface RecorderOptions {
  readonly store: HistoryStore;
  readonly days: number;
  readonly verdictOf: (cluster: ClusterStore) => BriefVerdict | null;
  /** Told when recording stops, and with null when it goes on again. */
  readonly onFailure: (failure: Problem | null) => void;
}

/** Writes what the server already knows to history. It reads nothing from a cluster. */
export class Recorder {
  private readonly followed = new Map<ClusterStore, Followed>();
  /** Those that a later server has taken over. They are recorded again once it has stopped. */
  private readonly yielded = new Set<ClusterStore>();
  private roundAt = Date.now();
  private extendedAt = 0;
  private prunedAt = 0;
  private pausedUntil = 0;

  constructor(private readonly options: RecorderOptions) {}

  /** Call it every second. Requests are answered between one cluster's write and the next. */
  async round(clusters: readonly ClusterStore[]): Promise<void> {
    for (const cluster of clusters) {
      if (this.attempt(() => this.update(cluster))) await nextTurn();
    }
    const now = Date.now();
    if (now - this.extendedAt >= EXTEND_EVERY_MS) {
      this.extendedAt = now;
      this.attempt(() => this.extend([...this.followed.keys()]));
    }
    if (now - this.prunedAt >= DAY_MS) {
      this.prunedAt = now;
      this.attempt(() => this.options.store.prune(now, this.options.days));
    }
  }

  /** A watch's first write is its longest, so it is made as the cluster loads, and not once people are using it. */
  begin(cluster: ClusterStore): void {
    if (!this.followed.has(cluster)) this.attempt(() => this.update(cluster));
  }

  /** Brings one cluster's history up to this instant, for a question that may be about now. */
  flush(cluster: ClusterStore): void {
    this.attempt(() => {
      this.update(cluster);
      this.extend([cluster]);
    });
  }

  stop(): void {
    for (const cluster of [...this.followed.keys()]) this.flush(cluster);
    this.attempt(() => {
      for (const cluster of [...this.followed.keys()]) this.end(cluster, Date.now());
      this.options.store.close();
    });
    this.pausedUntil = Number.POSITIVE_INFINITY;
  }

  private attempt<Result>(work: () => Result): Result | undefined {
    const now = Date.now();
    if (now < this.pausedUntil) return undefined;
    // The watches are left as they were last extended, so the time since then becomes a gap.
    if (now - this.roundAt > ASLEEP_MS) this.followed.clear();
    this.roundAt = now;
    try {
      return work();
    } catch (error) {
      if (!isProblem(error)) throw error;
      this.followed.clear();
      this.pausedUntil = mayPass(error) ? now + RETRY_MS : Number.POSITIVE_INFINITY;
      this.options.onFailure(error);
      return undefined;
    }
  }

  /** True if it wrote anything. */
  private update(cluster: ClusterStore): boolean {
    const { store, verdictOf, onFailure } = this.options;
    const { name, state, capture, observedAt } = cluster.assessment();
    let followed = this.followed.get(cluster);
    if (state !== "ready" || !capture || !observedAt) {
      if (followed) this.end(cluster, observedAt ? Date.parse(observedAt) : followed.observedAt);
      return false;
    }
    const survey = cluster.results.addons;
    const verdict = verdictOf(cluster);
    const now = Date.now();
    if (!followed) {
      if (this.yielded.has(cluster) && store.isBeingWatched(name, now)) return false;
      this.yielded.delete(cluster);
      followed = { recording: store.begin(name, capture, now), capture, survey: null, verdict: null, observedAt: now };
      this.followed.set(cluster, followed);
      onFailure(null);
      return true;
    }
    followed.observedAt = Date.parse(observedAt);
    if (capture === followed.capture && survey === followed.survey && verdict === followed.verdict) return false;

    const { recording } = followed;
    const addons = survey === followed.survey ? null : addonsOf(survey);
    const upgrade = verdict === followed.verdict ? null : upgradeOf(verdict);
    const changed = capture === followed.capture ? null : capture;
    const isOurs = store.write(() => {
      if (changed) recording.record(changed, Date.parse(changed.capturedAt));
      if (addons && isRecent(addons.at, now)) recording.learn("addons", addons.value, Date.parse(addons.at));
      if (upgrade && isRecent(upgrade.at, now)) recording.learn("upgrade", upgrade.value, Date.parse(upgrade.at));
      return recording.extend(0);
    });
    Object.assign(followed, { capture, survey, verdict });
    if (!isOurs) this.yield(cluster);
    return true;
  }

  private extend(clusters: readonly ClusterStore[]): void {
    const now = Date.now();
    const followed = clusters.filter((cluster) => this.followed.has(cluster));
    if (followed.length === 0) return;
    this.options.store.write(() => {
      for (const cluster of followed) if (!this.followed.get(cluster)?.recording.extend(now)) this.yield(cluster);
    });
  }

  private end(cluster: ClusterStore, until: number): void {
    this.options.store.write(() => this.followed.get(cluster)?.recording.end(until));
    this.followed.delete(cluster);
  }

  private yield(cluster: ClusterStore): void {
    this.followed.delete(cluster);
    this.yielded.add(cluster);
  }
}

/** After a gap, what was read of the pods long before it must not be recorded as if it were new. */
function isRecent(at: string, now: number): boolean {
  return now - Date.parse(at) < 10 * 60_000;
}
