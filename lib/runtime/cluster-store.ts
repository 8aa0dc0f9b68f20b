import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Assessment, assess, assessInSteps, withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { detailOf, Problem } from "@/lib/core/common/problem";
import { byKind, type Capture, captureOf } from "@/lib/core/evidence/capture";
import type { Reading } from "@/lib/core/evidence/reading";
import type { KindName } from "@/lib/core/evidence/registry";
import { missing } from "@/lib/core/model/evidence";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import { RolloutLog } from "@/lib/core/rollout/log";
import type { ClusterSource } from "@/lib/sources/source";
import { isInCooldown, isYoungerThan, MAX_AGE_MS } from "./ages";
import { ClusterResults } from "./cluster-results";
import { idOf, nextSerial } from "./identity";
import { brieflyAwait } from "./patience";
import { SharedCache } from "./shared-cache";
import type { Read, Stamp, Stamped } from "./stamps";
import { betweenRequests, type Judge, judgeHere } from "./workers/judge";

const IDLE: Reading = { state: "idle", capture: null, observedAt: null, error: null };
/** A burst of changes reaches viewers as one, and still well within a second. */
const BATCH_MS = 300;
/** The shortest pause between two batches, however long judging a batch took. */
const MIN_PAUSE_MS = 150;
const ABORTED = missing("failed", "The cluster stopped answering during the read. Ask again once it is back.");

/**
 * Holds all that is read from one cluster. Nodes are watched, and each change is judged once for all viewers. Other
 * kinds are read on demand, and nothing that was read before an outage is used after it.
 */
export class ClusterStore {
  readonly log = new RolloutLog();
  readonly results: ClusterResults;
  /** The control plane's version as a person last set it. `givenReading` is the reading with that version. */
  givenVersion: ReportedVersion | null = null;
  private givenReading: Reading | null = null;
  private sourceReading: () => Reading = () => IDLE;
  private judged: { assessment: Assessment; today: string } | null = null;
  private following: AbortController | null = null;
  private batching = false;
  private hasChanged = false;
  private waiting: (() => void)[] = [];
  /** The recent reads, keyed by the list of kinds that each one read. */
  private readonly reads: SharedCache<Read>;
  /** The progress text of each read that is under way, keyed by the controller that aborts it. */
  private readonly progress = new Map<AbortController, string>();
  private isAnswering = false;
  private outages = 0;

  constructor(
    readonly source: ClusterSource,
    private readonly criteria: () => Criteria,
    judge: Judge = judgeHere,
    private readonly announce?: (cluster: ClusterStore) => void,
  ) {
    this.results = new ClusterResults(this, criteria, judge);
    // A file's reads get no timer, which would keep an import in memory after it has ended.
    this.reads = new SharedCache({ max: 4, ttl: source.kind === "file" ? 0 : MAX_AGE_MS.read });
  }

  get isOpen(): boolean {
    return this.following !== null;
  }

  /** How the read of pods and budgets is going, while there is one. */
  get workloadsProgress(): string | null {
    return [...this.progress.values()][0] ?? null;
  }

  /** Follows the cluster until `close` is called or `signal` aborts. */
  open(signal?: AbortSignal): void {
    if (this.following) return;
    const following = new AbortController();
    signal?.addEventListener("abort", () => following.abort(), { signal: following.signal });
    this.following = following;
    this.sourceReading = this.source.follow(() => this.changed(), following.signal);
    this.changed();
  }

  /**
   * Stops following the cluster. If it is given up because of an error, the error is kept, so that it does not look
   * like a cluster that was never connected.
   */
  close(error: Reading["error"] = null): void {
    this.following?.abort();
    this.following = null;
    this.results.clear();
    this.sourceReading = () => ({ ...IDLE, error });
    this.changed();
  }

  assessment(): Assessment {
    const reading = this.latestReading();
    const criteria = this.criteria();
    const held = this.judged?.today === criteria.today ? this.judged.assessment : null;
    // While changes are being batched, viewers get the last assessment. But a change of state is judged at once, or the
    // data from before an outage would be shown as ready.
    if (reading.capture && held?.state === reading.state && (held.capture === reading.capture || this.batching)) {
      return { ...held, observedAt: reading.observedAt, error: reading.error };
    }
    try {
      this.judged = { assessment: assess(this.source, reading, criteria), today: criteria.today };
      return this.judged.assessment;
    } catch (error) {
      // A bug in a rule takes out this cluster, and not the whole fleet.
      return assess(this.source, { ...IDLE, state: "error", error: detailOf(error) }, criteria);
    }
  }

  /**
   * The assessment with these kinds of evidence added. With `again`, they are read anew.
   */
  async assessmentWith(kinds: readonly KindName[], { again }: { again: boolean }): Promise<Stamped<Assessment>> {
    const asked = nextSerial();
    // Component pods are watched, not read here. "Read again" retries them too, in case permission was just granted.
    if (again && this.lacksComponentPods()) {
      await this.source.retryFailedLists?.();
      if (!this.lacksComponentPods()) this.judged = null;
    }
    const read = await this.read(kinds, (held) => held.serial > asked || (!again && this.isFresh(held)));
    // The nodes are taken last, since the cluster may go stale during the read.
    const assessment = this.assessment();
    const { state, error, cluster } = assessment;
    const inventory = cluster && idOf(cluster);
    const times = read?.times ?? { startedAt: Date.now(), endedAt: Date.now() };
    const revision = JSON.stringify([state, error, inventory, read?.serial, this.outages]);
    const stamp = { serial: nextSerial(), revision, inventory, kinds, read: times, state, outages: this.outages };
    return { ...withEvidence(assessment, read?.capture ?? null), stamp };
  }

  /** For a screen that polls: waits only briefly, and gives null until a read begun at or after `since` has ended. */
  async recentRead(kinds: readonly KindName[], since: number): Promise<Capture | null> {
    const asked = nextSerial();
    await brieflyAwait(
      this.read(kinds, ({ serial, times }) => serial > asked || (times.startedAt >= since && isInCooldown(times))),
    );
    const read = this.reads.peek(kinds.join());
    return read && read.times.startedAt >= since ? read.capture : null;
  }

  /** Whether these kinds are in memory, and young enough to be used without a read. */
  holds(kinds: readonly KindName[]): boolean {
    const read = this.reads.peek(kinds.join());
    return read !== undefined && this.isFresh(read);
  }

  release(kinds: readonly KindName[]): void {
    this.reads.delete(kinds.join());
  }

  /** False if the cluster has stopped answering, or has come back, since the stamp was made. */
  hasNoOutageSince({ state, outages }: Stamp): boolean {
    return this.assessment().state === state && this.outages === outages;
  }

  /** Sets the control plane's version of an import, whose files may not state it. */
  setServerVersion(version: ReportedVersion): void {
    const told = this.source.withServer?.(version);
    if (!told) {
      throw new Problem(
        "bad-parameter",
        "cluster: only a file's control plane can be set.",
        "A live cluster reports its own version.",
      );
    }
    this.givenVersion = version;
    this.givenReading = told;
    this.judged = null;
    this.changed();
  }

  /** Resolves once the first read has succeeded or failed. */
  async loaded(): Promise<void> {
    while (this.latestReading().state === "loading") await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  private lacksComponentPods(): boolean {
    return this.latestReading().capture?.evidence.componentPods?.state === "missing";
  }

  private isFresh({ times }: Read): boolean {
    return this.source.kind === "file" || isYoungerThan(times, MAX_AGE_MS.read);
  }

  private latestReading(): Reading {
    const reading = this.givenReading ?? this.sourceReading();
    const wasAnswering = this.isAnswering;
    this.isAnswering = this.source.kind !== "live" || reading.state === "ready";
    if (wasAnswering && !this.isAnswering) this.forgetAllReads();
    return reading;
  }

  /** Called when an outage begins. Running reads are aborted, so that they do not hold up other clusters' reads. */
  private forgetAllReads(): void {
    this.outages++;
    this.reads.clear();
    for (const read of this.progress.keys()) read.abort();
  }

  /** Null if `kinds` is empty or the cluster is not answering, since a request would then only time out. */
  private async read(kinds: readonly KindName[], isUsable: (read: Read) => boolean): Promise<Read | null> {
    await this.loaded();
    if (kinds.length === 0 || !this.isAnswering) return null;
    return this.reads.obtain(kinds.join(), () => this.readNow(kinds), isUsable);
  }

  private async readNow(kinds: readonly KindName[]): Promise<Read> {
    const [serial, startedAt, controller] = [nextSerial(), Date.now(), new AbortController()];
    const onProgress = (text: string): void =>
      void (this.progress.has(controller) && this.progress.set(controller, text));
    const readOf = (capture: Capture): Read => ({ capture, serial, times: { startedAt, endedAt: Date.now() } });
    this.progress.set(controller, "pods and budgets");
    if (!this.isAnswering) controller.abort();
    try {
      const followed = this.latestReading().capture?.evidence;
      const read = readOf(await this.source.readKinds(kinds, onProgress, controller.signal, followed));
      controller.signal.throwIfAborted();
      this.results.keepAddonsOf(read);
      return read;
    } catch (error) {
      if (!controller.signal.aborted) throw error;
      return readOf(captureOf(new Date().toISOString(), byKind(kinds.map((name) => [name, ABORTED]))));
    } finally {
      this.progress.delete(controller);
    }
  }

  private changed(): void {
    this.hasChanged = true;
    if (!this.batching) void this.publishBatches();
  }

  private async publishBatches(): Promise<void> {
    this.batching = true;
    while (this.hasChanged) {
      // Waiting a turn lets the rest of what the source has just received join this batch.
      await nextTurn();
      this.hasChanged = false;
      const nextDue = performance.now() + BATCH_MS;
      // If judging fails here, it fails again in `assessment`, which reports the error.
      await this.judgeBetweenRequests().catch(() => {
        this.judged = null;
      });
      await nextTurn();
      this.publish();
      await sleep(Math.max(MIN_PAUSE_MS, nextDue - performance.now()), undefined, { ref: false });
    }
    this.batching = false;
  }

  private async judgeBetweenRequests(): Promise<void> {
    const reading = this.latestReading();
    if (!reading.capture || reading.capture === this.judged?.assessment.capture) return;
    const criteria = this.criteria();
    const assessment = await betweenRequests(assessInSteps(this.source, reading, criteria));
    this.judged = { assessment, today: criteria.today };
  }

  private publish(): void {
    const { cluster } = this.assessment();
    if (cluster) this.log.record(cluster, Date.now());
    for (const resolve of this.waiting.splice(0)) resolve();
    this.announce?.(this);
  }
}
