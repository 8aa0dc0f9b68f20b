import { setImmediate as nextTurn } from "node:timers/promises";
import { groupBy } from "@/lib/core/common/collections";
import { DAY_MS, MINUTE_MS } from "@/lib/core/common/durations";
import { isProblem, type Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { addonsOf, upgradeOf } from "@/lib/core/diff/side";
import type { Capture } from "@/lib/core/evidence/capture";
import { samenessOf } from "@/lib/core/model/cluster-identity";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import { enterCluster, identityIn } from "./database/clusters";
import type { ClusterTables } from "./database/database";
import { EXTEND_EVERY_MS, isBeingRecorded } from "./database/periods";
import { mayPass } from "./database/problems";
import { Recording } from "./database/recording";
import type { HistoryStore } from "./database/store";
import { tidy } from "./database/tidy";
import { CLOCK_STEP_MS } from "./database/wrong-clock";

/** If the recorder does not run for longer than this, it may have missed a change, so its periods end. */
const PAUSE_MS = 5000;
/** After a pause, the changes that waited meanwhile need this long to reach the captures. */
const CATCH_UP_MS = 1000;
const RETRY_MS = 10_000;
/** Add-ons and verdicts older than this are not recorded, since a new period would make them look current. */
const RECENT_MS = 10 * MINUTE_MS;

type Results = ClusterStore["results"];

/** A cluster's recording, and what it has been given so far. */
interface Followed {
  readonly cluster: ClusterStore;
  readonly recording: Recording;
  capture: Capture;
  addons: Results["addons"];
  verdict: Results["fullVerdict"];
  observedAt: number;
  tidiedAt: number;
}

export interface RecorderOptions {
  readonly store: HistoryStore;
  /** How long the history of the followed clusters is kept. Without it, nothing is deleted. */
  readonly days?: number;
  /** Told when recording stops, and with null when it goes on again. */
  readonly onFailure: (failure: Problem | null) => void;
  /** Told of a wrong clock, and of what was deleted. */
  readonly onNotice: (text: string) => void;
}

/** Writes what the server already knows to history. It reads nothing from a cluster. */
export class Recorder {
  private readonly followed = new Map<ClusterStore, Followed>();
  /** Clusters that another process or context is recording now. This recorder resumes them once the other stops. */
  private readonly yielded = new Map<ClusterStore, { tables: ClusterTables; capture: Capture }>();
  private activeAt = Date.now();
  private extendedAt = 0;
  private resumesAt = 0;

  constructor(private readonly options: RecorderOptions) {}

  /** Records each cluster's changes. Call it every second. Requests are answered between two clusters' writes. */
  async round(clusters: readonly ClusterStore[]): Promise<void> {
    for (const cluster of clusters) {
      if (this.attempt(() => this.update(cluster))) await nextTurn();
    }
    const now = Date.now();
    if (Math.abs(now - this.extendedAt) >= EXTEND_EVERY_MS) {
      this.extendedAt = now;
      this.attempt(() => this.extend([...this.followed.values()]));
    }
    this.attempt(() => this.tidyDaily(now));
  }

  /** Starts recording a cluster as soon as it loads, so that the slow first write is done before anyone views it. */
  begin(cluster: ClusterStore): void {
    if (!this.followed.has(cluster)) this.attempt(() => this.update(cluster));
  }

  /** Brings one cluster's history up to this instant, for a question that may be about now. */
  flush(cluster: ClusterStore): void {
    this.attempt(() => {
      this.update(cluster);
      const id = this.idOf(cluster);
      // Two contexts can lead to one cluster, and then only one of them is recorded.
      const recorded = (): Followed[] =>
        [...this.followed.values()].filter(({ cluster: each }) => this.idOf(each) === id);
      for (const each of recorded()) this.update(each.cluster);
      this.extend(recorded());
    });
  }

  /** The cluster's id in history, while it is being recorded. */
  idOf(cluster: ClusterStore): number | undefined {
    return (this.followed.get(cluster)?.recording ?? this.yielded.get(cluster))?.tables.cluster;
  }

  /** Notices about a wrong clock. Each is shown for a day. */
  get notices(): string[] {
    const all = [...this.followed].flatMap(([{ source }, { recording }]) =>
      Date.now() - recording.since < DAY_MS ? recording.notices.map((text) => ({ name: source.name, text })) : [],
    );
    return [...groupBy(all, ({ text }) => text)].map(
      ([text, each]) => `${listOf(each.map(({ name }) => name))}: ${text}`,
    );
  }

  stop(): void {
    for (const cluster of [...this.followed.keys()]) this.flush(cluster);
    this.attempt(() => {
      for (const followed of this.followed.values()) this.end(followed, Date.now());
      this.options.store.close();
    });
    this.resumesAt = Number.POSITIVE_INFINITY;
  }

  private attempt<Result>(work: () => Result): Result | undefined {
    if (this.resumesAt === Number.POSITIVE_INFINITY) return undefined;
    const now = Date.now();
    const elapsed = now - this.activeAt;
    this.activeAt = now;
    // The process was paused, the machine slept or its clock was set.
    if (elapsed > PAUSE_MS || elapsed < -CLOCK_STEP_MS) this.interrupt(now + CATCH_UP_MS);
    if (now < this.resumesAt) return undefined;
    try {
      return work();
    } catch (error) {
      if (!isProblem(error)) throw error;
      this.interrupt(mayPass(error) ? now + RETRY_MS : Number.POSITIVE_INFINITY);
      this.options.onFailure(error);
      return undefined;
    }
  }

  /** Pauses recording. Each period ends where it was last extended, so the time since then counts as unrecorded. */
  private interrupt(resumesAt: number): void {
    this.followed.clear();
    this.yielded.clear();
    this.resumesAt = resumesAt;
  }

  /** Begins, continues or ends the cluster's period, as its state requires. True if a capture or a fact was written. */
  private update(cluster: ClusterStore): boolean {
    const { state, capture, observedAt } = cluster.assessment();
    const followed = this.followed.get(cluster);
    const now = Date.now();
    if (state !== "ready" || !capture || !observedAt) {
      this.yielded.delete(cluster);
      if (followed) this.end(followed, observedAt ? Date.parse(observedAt) : followed.observedAt);
      return false;
    }
    if (followed && (capture === followed.capture || followed.recording.isOf(capture, now))) {
      followed.observedAt = Date.parse(observedAt);
      return this.recordChanges(followed, capture);
    }
    if (followed) this.end(followed, followed.observedAt);
    return this.beginPeriod(cluster, capture);
  }

  private beginPeriod(cluster: ClusterStore, capture: Capture): boolean {
    const { store, onFailure, onNotice } = this.options;
    const { source } = cluster;
    const at = Date.now();
    if (this.isStillTaken(cluster, capture)) return false;
    const others = [...this.followed.values()].map(({ recording }) => recording);
    const recording = store.database.write(() => {
      const match = enterCluster(store.database, source.name, capture);
      const sighting = { name: source.name, capture, at, clockAhead: source.clockAhead?.() };
      if (others.every(({ tables }) => tables.cluster !== match.tables.cluster)) return new Recording(match, sighting);
      this.yielded.set(cluster, { tables: match.tables, capture });
      return null;
    });
    if (!recording) return true;
    this.yielded.delete(cluster);
    this.followed.set(cluster, {
      cluster,
      recording,
      capture,
      addons: null,
      verdict: null,
      observedAt: at,
      tidiedAt: 0,
    });
    onFailure(null);
    // Every cluster reports the same wrong clock, so each notice is passed on only once.
    const news = recording.notices.filter((notice) => !others.some(({ notices }) => notices.includes(notice)));
    for (const notice of news) onNotice(`${source.name}: ${notice}`);
    return true;
  }

  private isStillTaken(cluster: ClusterStore, capture: Capture): boolean {
    const taken = this.yielded.get(cluster);
    if (!taken) return false;
    if (capture !== taken.capture && samenessOf(identityIn(taken.capture), identityIn(capture)) !== "same")
      return false;
    taken.capture = capture;
    return isBeingRecorded(taken.tables);
  }

  private recordChanges(followed: Followed, capture: Capture): boolean {
    const { addons, fullVerdict: verdict } = followed.cluster.results;
    if (capture === followed.capture && addons === followed.addons && verdict === followed.verdict) return false;
    const { recording } = followed;
    const versions = addons === followed.addons ? null : addonsOf(addons);
    const upgrade = verdict === followed.verdict ? null : upgradeOf(verdict);
    // If another process has taken over, these write nothing, and the next `extend` yields the cluster.
    recording.tables.write(() => {
      if (capture !== followed.capture) recording.record(capture, Date.parse(capture.capturedAt));
      if (versions && isRecent(versions.at)) recording.recordFact("addons", versions.value, Date.parse(versions.at));
      if (upgrade && isRecent(upgrade.at)) recording.recordFact("upgrade", upgrade.value, Date.parse(upgrade.at));
    });
    Object.assign(followed, { capture, addons, verdict });
    return true;
  }

  /** Extends the periods to now, and yields those that another process has taken over. */
  private extend(all: readonly Followed[]): void {
    const now = Date.now();
    if (all.length === 0) return;
    const taken = this.options.store.database.write(() => all.filter(({ recording }) => !recording.extend(now)));
    for (const { cluster, recording, capture } of taken) {
      this.followed.delete(cluster);
      this.yielded.set(cluster, { tables: recording.tables, capture });
    }
  }

  private tidyDaily(now: number): void {
    const { store, days, onNotice } = this.options;
    const due = [...this.followed.values()].filter(({ tidiedAt }) => now - tidiedAt >= DAY_MS);
    if (due.length === 0) return;
    for (const followed of due) followed.tidiedAt = now;
    const clusters = due.map(({ cluster: { source }, recording }) => ({
      id: recording.tables.cluster,
      name: source.name,
      // A clock that is ahead must not make history look old.
      now: now - Math.max(0, source.clockAhead?.() ?? 0),
    }));
    for (const notice of tidy(store.database, clusters, days)) onNotice(notice);
  }

  private end({ cluster, recording }: Followed, until: number): void {
    recording.end(until);
    this.followed.delete(cluster);
  }
}

function isRecent(at: string): boolean {
  const age = Date.now() - Date.parse(at);
  return age < RECENT_MS && age > -CLOCK_STEP_MS;
}
