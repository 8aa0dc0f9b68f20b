import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Survey, surveyOf } from "@/lib/core/addons/survey";
import type { Assessment } from "@/lib/core/assess/assessment";
import { assess, assessInSteps, withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { detailOf, Problem } from "@/lib/core/common/problem";
import type { Reading } from "@/lib/core/evidence/reading";
import type { KindName } from "@/lib/core/evidence/registry";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import { RolloutLog } from "@/lib/core/rollout/log";
import type { ClusterSource } from "@/lib/sources/source";
import { EvidenceCache } from "./evidence-cache";

const IDLE: Reading = { state: "idle", capture: null, observedAt: null, error: null };
/** A burst of changes reaches viewers as one, and still well within a second. */
const BATCH_MS = 300;
/** However long a batch took to judge, viewers get this long to read it before the next. */
const LEAST_REST_MS = 150;
/** Judging lets requests in this often. A request takes several turns of the event loop, and waits in each. */
const TURN_MS = 1.5;

/** One cluster on a running server. It is followed once, and judged once for each change, for all viewers. */
export class ClusterStore {
  readonly log = new RolloutLog();
  /** The add-ons among its pods when those were last read, for whatever question. */
  survey: Survey | null = null;
  private readonly evidence: EvidenceCache;
  /** The control plane's version as a person last set it, and the reading that follows from that. */
  toldVersion: ReportedVersion | null = null;
  private toldReading: Reading | null = null;
  private sourceReading: () => Reading = () => IDLE;
  private judged: { assessment: Assessment; today: string } | null = null;
  private following: AbortController | null = null;
  private batching = false;
  private hasNews = false;
  private waiting: (() => void)[] = [];

  constructor(
    readonly source: ClusterSource,
    private readonly criteria: () => Criteria,
    private readonly announce: () => void,
  ) {
    this.evidence = new EvidenceCache(source);
  }

  get isOpen(): boolean {
    return this.following !== null;
  }

  /** How the read of pods and budgets is going, while there is one. */
  get workloadsProgress(): string | null {
    return this.evidence.progress;
  }

  /** It is followed until it is closed, or until `signal` is aborted. */
  open(signal?: AbortSignal): void {
    if (this.following) return;
    const following = new AbortController();
    signal?.addEventListener("abort", () => following.abort(), { signal: following.signal });
    this.following = following;
    this.sourceReading = this.source.follow(() => this.changed(), following.signal);
    this.changed();
  }

  /** With the error that it is given up for, which it then keeps, so that it does not pass for one never asked for. */
  close(error: Reading["error"] = null): void {
    this.following?.abort();
    this.following = null;
    this.survey = null;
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

  /** The assessment with these kinds of evidence added. It is taken last, since the cluster may go stale meanwhile. */
  async assessmentWith(names: readonly KindName[], { again }: { again: boolean }): Promise<Assessment> {
    await this.loaded();
    // Asking a live cluster that is not answering would only wait for a time-out.
    const answers = this.source.kind !== "live" || this.latestReading().state === "ready";
    const later = answers ? await this.evidence.read(names, again) : null;
    const assessment = this.assessment();
    if (later?.evidence.pods && assessment.cluster) {
      this.survey = surveyOf(later, assessment.cluster.platform, this.criteria().addons);
    }
    return withEvidence(assessment, later);
  }

  /** Lets go of the pods and budgets that were read last. */
  forgetEvidence(): void {
    this.evidence.clear();
  }

  /** A file may not tell its control plane's version, so a person can. */
  setServerVersion(version: ReportedVersion): void {
    const told = this.source.withServer?.(version);
    if (!told) {
      throw new Problem(
        "bad-parameter",
        "cluster: only a file's control plane can be set.",
        "A cluster tells its own.",
      );
    }
    this.toldVersion = version;
    this.toldReading = told;
    this.judged = null;
    this.changed();
  }

  /** Resolves once the first read has ended, well or badly. */
  async loaded(): Promise<void> {
    while (this.latestReading().state === "loading") await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  private latestReading(): Reading {
    return this.toldReading ?? this.sourceReading();
  }

  private changed(): void {
    this.hasNews = true;
    if (!this.batching) void this.publishBatches();
  }

  private async publishBatches(): Promise<void> {
    this.batching = true;
    while (this.hasNews) {
      // Waiting a turn lets the rest of what the source has just received join this batch.
      await nextTurn();
      this.hasNews = false;
      const nextDue = performance.now() + BATCH_MS;
      // If judging fails here, it fails again in `assessment`, which reports the error.
      await this.judgeBetweenRequests().catch(() => {
        this.judged = null;
      });
      await nextTurn();
      this.publish();
      await sleep(Math.max(LEAST_REST_MS, nextDue - performance.now()), undefined, { ref: false });
    }
    this.batching = false;
  }

  private async judgeBetweenRequests(): Promise<void> {
    const reading = this.latestReading();
    if (!reading.capture || reading.capture === this.judged?.assessment.capture) return;
    const criteria = this.criteria();
    const steps = assessInSteps(this.source, reading, criteria);
    let step = steps.next();
    while (!step.done) {
      await nextTurn();
      const until = performance.now() + TURN_MS;
      do step = steps.next();
      while (!step.done && performance.now() < until);
    }
    this.judged = { assessment: step.value, today: criteria.today };
  }

  private publish(): void {
    const { state, cluster } = this.assessment();
    // What was read before an outage says nothing of the cluster after it.
    if (state !== "ready") this.evidence.callOff();
    if (cluster) {
      this.log.record(cluster.realNodes, cluster.controlPlane?.apiServers[0].version.raw ?? null, Date.now());
    }
    for (const resolve of this.waiting.splice(0)) resolve();
    this.announce();
  }
}
