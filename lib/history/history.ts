import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { LRUCache } from "lru-cache";
import { type Assessment, assess } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { detailOf, isProblem, Problem, type ProblemDetail } from "@/lib/core/common/problem";
import { asOfThen, type Moment } from "@/lib/core/history/time";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { HistoryStore } from "./database/store";
import { Past } from "./past";
import { Recorder } from "./recorder";

const ROUND_MS = 1000;
/** The last seconds can still change, since a change is stored with the time at which it was seen. */
const SETTLED_MS = 5000;

const HISTORY_OFF = new Problem(
  "history-off",
  "This server keeps no history.",
  "Start it on live clusters, without --no-history. In the Helm chart, set history.enabled.",
  404,
);

interface RecordedFleet {
  readonly listed: readonly ClusterStore[];
  criteria(): Criteria;
  subscribe(listener: (cluster: ClusterStore) => void): () => void;
}

/** A running server's history: it records the fleet, and answers about the past. The dashboard works without it. */
export class History {
  private store: HistoryStore | null = null;
  private recorder: Recorder | null = null;
  private failure: Problem | null = null;
  /** Scrolling through a past inventory asks for the same one again and again. */
  private readonly assessments = new LRUCache<string, Assessment>({
    maxSize: 120_000,
    sizeCalculation: ({ rows }) => rows.length + 1,
    ttl: 60_000,
    ttlAutopurge: true,
    updateAgeOnGet: true,
  });

  constructor(private readonly fleet: RecordedFleet) {}

  /** Records until the server stops. A store that cannot be opened or written gives a notice, and is told to `note`. */
  async start(open: Promise<HistoryStore>, days: number, note: (text: string) => void): Promise<void> {
    const onFailure = (failure: Problem | null): void => {
      if (failure?.code === this.failure?.code) return;
      this.failure = failure;
      note(this.notices[0] ?? "History is being recorded again.");
    };
    try {
      this.store = await open;
    } catch (error) {
      if (!isProblem(error)) throw error;
      return onFailure(error);
    }
    const verdictOf = (cluster: ClusterStore) => cluster.results.fullVerdict;
    this.recorder = new Recorder({ store: this.store, days, verdictOf, onFailure });
    void this.record(this.recorder);
  }

  /** Stores the last changes, and ends the watches. */
  stop(): void {
    this.recorder?.stop();
    this.recorder = null;
    this.store = null;
  }

  get notices(): string[] {
    return this.failure ? [`History is not being recorded. ${this.failure.message} ${this.failure.hint}`] : [];
  }

  /** Why there is no past to ask about, or null if there is one. */
  lackOf({ source }: ClusterStore): Problem | null {
    if (source.kind === "file") {
      const hint = "Compare two files with `skewboard diff`.";
      return new Problem("no-history", "A file has no history, since files are never stored.", hint, 404);
    }
    return this.store ? null : (this.failure ?? HISTORY_OFF);
  }

  /** It reaches up to this instant. */
  pastOf(cluster: ClusterStore): Past {
    const lack = this.lackOf(cluster);
    if (lack || !this.store) throw lack;
    this.recorder?.flush(cluster);
    return new Past(this.store, cluster.source.name);
  }

  /** The clusters as they were, judged as of that day. Where some have no history then, those have an error. */
  async assessmentsAt(clusters: readonly ClusterStore[], moment: Moment): Promise<Assessment[]> {
    const assessments: Assessment[] = [];
    const failures: unknown[] = [];
    for (const cluster of clusters) {
      const failed = (error: unknown): Assessment => {
        failures.push(error);
        return this.unread(cluster, detailOf(error));
      };
      assessments.push(await this.assessmentAt(cluster, moment).catch(failed));
    }
    if (failures.length > 0 && failures.length === clusters.length) throw failures[0];
    return assessments;
  }

  private async assessmentAt(cluster: ClusterStore, moment: Moment): Promise<Assessment> {
    const past = this.pastOf(cluster);
    const at = await past.instantOf(moment);
    const key = `${at} ${past.name}`;
    const held = this.assessments.get(key);
    if (held) return held;
    await nextTurn();
    const assessment = assess(cluster.source, past.readingAt(at), asOfThen(this.fleet.criteria(), at));
    if (at < Date.now() - SETTLED_MS) this.assessments.set(key, assessment);
    return assessment;
  }

  private unread({ source }: ClusterStore, error: ProblemDetail): Assessment {
    return assess(source, { state: "error", capture: null, observedAt: null, error }, this.fleet.criteria());
  }

  private async record(recorder: Recorder): Promise<void> {
    const clusters = this.fleet.listed.filter(({ source }) => source.kind !== "file");
    const unsubscribe = this.fleet.subscribe((cluster) => {
      if (clusters.includes(cluster)) recorder.begin(cluster);
    });
    while (this.recorder) {
      await recorder.round(clusters);
      await sleep(ROUND_MS, undefined, { ref: false });
    }
    unsubscribe();
  }
}
