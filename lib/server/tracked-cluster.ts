import { type Assessment, assess, type ClusterView } from "@/lib/assess/assessment";
import type { Criteria } from "@/lib/assess/criteria";
import { Problem } from "@/lib/common/problem";
import { known, type Observation, type ServerVersion, type Workloads } from "@/lib/model/snapshot";
import { RolloutHistory } from "@/lib/rollout/history";
import type { ClusterSource } from "@/lib/sources/source";

const IDLE: Observation = { state: "idle", snapshot: null, observedAt: null, error: null };
/** A burst of changes reaches viewers as one, and still well within a second. */
const BATCH_MS = 400;
/** Long enough to try several targets on one read; short enough that a fix shows soon. */
const WORKLOADS_KEPT_MS = 60_000;

/** One cluster on a running server: followed once, and judged once a change, for all viewers. */
export class TrackedCluster {
  readonly history = new RolloutHistory();
  /** How the read of pods and budgets is going, while there is one. */
  workloadsProgress: string | null = null;
  private observe: () => Observation = () => IDLE;
  private judged: { assessment: Assessment; today: string } | null = null;
  private workloads: Promise<Workloads> | null = null;
  private batch: NodeJS.Timeout | null = null;
  private changedAgain = false;
  private waiting: (() => void)[] = [];

  constructor(
    readonly source: ClusterSource,
    private readonly criteria: () => Criteria,
    private readonly announce: () => void,
  ) {}

  get isOpen(): boolean {
    return this.observe() !== IDLE;
  }

  open(signal: AbortSignal): void {
    if (this.isOpen) return;
    this.observe = this.source.follow(() => this.changed(), signal);
    this.changed();
  }

  view(): ClusterView {
    const { name, kind } = this.source;
    const observation = this.observe();
    const { snapshot } = observation;
    if (!snapshot) return { name, kind, observation, assessment: null };
    const criteria = this.criteria();
    if (this.judged?.assessment.facts.snapshot !== snapshot || this.judged.today !== criteria.today) {
      this.judged = { assessment: assess(name, snapshot, criteria), today: criteria.today };
    }
    return { name, kind, observation, assessment: this.judged.assessment };
  }

  /** A file may not tell its control plane's version, so a person can. */
  setServerVersion(server: ServerVersion): void {
    const observation = this.observe();
    if (this.source.kind !== "file" || !observation.snapshot) {
      throw new Problem(
        "bad-parameter",
        "cluster: only a file's control plane can be set.",
        "A cluster tells its own.",
      );
    }
    const told = { ...observation, snapshot: { ...observation.snapshot, server: known(server) } };
    this.observe = () => told;
    this.changed();
  }

  /** Resolves once the first read has ended, well or badly. */
  async loaded(): Promise<void> {
    while (this.observe().state === "loading") await new Promise<void>((resolve) => this.waiting.push(resolve));
  }

  /** Null while a live cluster is not answering: asking would only wait for a time-out. */
  async readWorkloads({ again }: { again: boolean }): Promise<Workloads | null> {
    if (this.source.kind === "live" && this.observe().state !== "ready") return null;
    if (this.workloads && (!again || this.workloadsProgress !== null)) return this.workloads;

    this.workloadsProgress = "pods and budgets";
    const reading = this.source.readWorkloads((progress) => {
      this.workloadsProgress = progress;
    });
    this.workloads = reading;
    await reading;
    this.workloadsProgress = null;
    setTimeout(() => {
      if (this.workloads === reading) this.workloads = null;
    }, WORKLOADS_KEPT_MS).unref();
    return reading;
  }

  private changed(): void {
    if (this.batch) {
      this.changedAgain = true;
      return;
    }
    this.batch = setTimeout(() => {
      this.batch = null;
      if (!this.changedAgain) return;
      this.changedAgain = false;
      this.changed();
    }, BATCH_MS).unref();
    // Not within the source's own call: the rest of what it has just received belongs to this change too.
    setImmediate(() => this.publish());
  }

  private publish(): void {
    const { observation, assessment } = this.view();
    // What was read before an outage says nothing of the cluster after it.
    if (observation.state !== "ready") this.workloads = null;
    if (assessment) {
      const { realNodes, controlPlane } = assessment.facts;
      this.history.record(realNodes, controlPlane?.apiServers[0].version.raw ?? null, Date.now());
    }
    for (const resolve of this.waiting.splice(0)) resolve();
    this.announce();
  }
}
