import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { type Assessment, assess } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { detailOf, isProblem, Problem } from "@/lib/core/common/problem";
import type { HistoryRecord } from "@/lib/core/history/schema";
import { asOfThen, type Moment } from "@/lib/core/history/time";
import { ClusterStore } from "@/lib/runtime/cluster-store";
import { resultNow } from "@/lib/runtime/results";
import type { HistoryStore } from "./database/store";
import { pastCalled, pastOfContext } from "./find-past";
import { listingOf, storedAs } from "./names";
import { Past } from "./past";
import { Recorder } from "./recorder";
import { failedReading, retiredSource } from "./sources";

const ROUND_MS = 1000;
/** The last few seconds of history can still change, since a change is stored a little after it was seen. */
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
  /** The clusters that only history knows, keyed by the name that was asked for. */
  private readonly retired = new Map<string, ClusterStore>();

  constructor(private readonly fleet: RecordedFleet) {}

  /** Records until the server stops. If the store cannot be opened or written, `note` is called with a notice. */
  async start(open: Promise<HistoryStore>, days: number | undefined, note: (text: string) => void): Promise<void> {
    const onFailure = (failure: Problem | null): void => {
      if (failure?.code === this.failure?.code) return;
      this.failure = failure;
      note(failure ? failureNotice(failure) : "History is being recorded again.");
    };
    try {
      this.store = await open;
    } catch (error) {
      if (!isProblem(error)) throw error;
      return onFailure(error);
    }
    this.recorder = new Recorder({ store: this.store, days, onFailure, onNotice: note });
    void this.record(this.recorder);
  }

  /** Stores the last changes, and ends the recorded periods. */
  stop(): void {
    this.recorder?.stop();
    this.recorder = null;
    this.store = null;
  }

  get notices(): string[] {
    return this.failure ? [failureNotice(this.failure)] : (this.recorder?.notices ?? []);
  }

  /** Why there is no past to ask about, or null if there is one. */
  lackOf({ source }: ClusterStore): Problem | null {
    if (source.kind === "file") {
      const hint = "Compare two files with `skewboard diff`.";
      return new Problem("no-history", "A file has no history, since files are never stored.", hint, 404);
    }
    return this.store ? null : (this.failure ?? HISTORY_OFF);
  }

  /** The cluster's history up to this instant. Only a loaded cluster can be identified: see `loadedPastOf`. */
  pastOf(cluster: ClusterStore): Past {
    const { store } = this;
    const lack = this.lackOf(cluster);
    if (lack || !store) throw lack;
    const { name, state, capture } = cluster.assessment();
    if (this.retired.get(name) === cluster) return pastCalled(store, name);
    if (state === "loading")
      throw new Problem("loading", `${name} is still being read.`, "Ask again in a moment.", 503);
    this.catchUp(cluster);
    const id = this.recorder?.idOf(cluster);
    return id === undefined ? pastOfContext(store, name, capture) : new Past(store.database.of(id), name);
  }

  /** Records at once what is known of the cluster. */
  catchUp(cluster: ClusterStore): void {
    if (this.fleet.listed.includes(cluster)) this.recorder?.flush(cluster);
  }

  async loadedPastOf(cluster: ClusterStore): Promise<Past> {
    if (!this.lackOf(cluster)) await cluster.loaded();
    return this.pastOf(cluster);
  }

  /** Every cluster that history holds. */
  list(): HistoryRecord[] {
    const { store, fleet } = this;
    if (!store) throw this.failure ?? HISTORY_OFF;
    const contexts = fleet.listed.map((cluster) => {
      const { name, capture } = cluster.assessment();
      return { name, id: capture ? (this.recorder?.idOf(cluster) ?? store.identify(name, capture)) : undefined };
    });
    return listingOf(store.clusters(), contexts, fleet.criteria().clusters);
  }

  /** The cluster that history knows by a name which no context has. */
  findRetired(name: string): ClusterStore[] {
    if (!this.retired.has(name) && this.store && !this.failure && storedAs(this.store.clusters(), name).length > 0) {
      this.retired.set(name, new ClusterStore(retiredSource(name), () => this.fleet.criteria()));
    }
    const cluster = this.retired.get(name);
    return cluster ? [cluster] : [];
  }

  /** The clusters as they were at `moment`, judged as of that day. A cluster with no history then gets an error. */
  async assessmentsAt(clusters: readonly ClusterStore[], moment: Moment): Promise<Assessment[]> {
    const assessments: Assessment[] = [];
    const failures: unknown[] = [];
    for (const cluster of clusters) {
      try {
        assessments.push(await this.assessmentAt(cluster, moment));
      } catch (error) {
        failures.push(error);
        assessments.push(assess(cluster.source, failedReading(detailOf(error)), this.fleet.criteria()));
      }
    }
    if (failures.length > 0 && failures.length === clusters.length) throw failures[0];
    return assessments;
  }

  private async assessmentAt(cluster: ClusterStore, moment: Moment): Promise<Assessment> {
    const past = await this.loadedPastOf(cluster);
    const at = await past.instantOf(moment);
    await nextTurn();
    const derive = (): Assessment => assess(cluster.source, past.readingAt(at), asOfThen(this.fleet.criteria(), at));
    if (at >= Date.now() - SETTLED_MS) return derive();
    // Cached, since scrolling a past inventory repeats this request. It holds nodes and rows, so it counts twice.
    const nodes = past.countsAt(at)?.kubelet.reduce((sum, [, count]) => sum + count, 0) ?? 0;
    return resultNow({ key: ["past", past.name, at], owner: cluster, size: 2 * nodes }, `${past.id}`, derive);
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

function failureNotice({ message, hint }: Problem): string {
  return `History is not being recorded. ${message} ${hint}`;
}
