import { once } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import { INVENTORY_KINDS, type KindName } from "@/lib/core/evidence/registry";
import { unlessAborted } from "@/lib/sources/kube/abort";
import { idOf } from "../identity";
import { resultOf } from "../outcome";
import { JOBS } from "./jobs";
import type { Judge } from "./judge";
import { kindsIn, type Order, type Slice, withItems } from "./messages";

/** Sending this many items to a thread takes milliseconds, and requests are answered between two slices. */
const ITEMS_PER_SLICE = 1000;
/** A thread that has had no work for this long ends, which frees its copy of the evidence. */
const IDLE_MS = 30_000;

/** A thread that runs one job at a time, on its own copy of the evidence that it was last given. */
export class JudgingThread {
  /** The name of the cluster whose evidence it holds. */
  cluster = "";
  private readonly worker: Worker;
  private readonly ended = new AbortController();
  /** The lists that the thread holds. `indexes` lets an unchanged node or component pod be sent again as its index. */
  private readonly sentLists = new Map<KindName, { id: number; indexes: Map<unknown, number> }>();
  private sentCriteria = "";
  private idleTimer: NodeJS.Timeout | undefined;

  constructor(entry: string) {
    this.worker = new Worker(entry);
    this.worker.on("error", (error) => this.ended.abort(error));
    this.worker.on("exit", () => void this.end());
  }

  get isAlive(): boolean {
    return !this.ended.signal.aborted;
  }

  readonly run: Judge = async (job, assessment, asked, criteria) => {
    const { name, kind, state, observedAt, error, capture, cluster } = assessment;
    const criteriaId = `${Object.values(criteria).map((part) => (part instanceof Object ? idOf(part) : part))}`;
    this.cluster = name;
    clearTimeout(this.idleTimer);
    this.worker.ref();
    try {
      for (const [each, { items }] of kindsIn(capture)) await this.sendList(each, items);
      this.worker.postMessage({
        job: JOBS.indexOf(job),
        asked,
        criteria: criteriaId === this.sentCriteria ? undefined : criteria,
        reading: { name, kind, state, observedAt, error, capture: capture && withItems(capture, () => []) },
        clusterId: cluster ? idOf(cluster) : 0,
        assessmentId: idOf(assessment),
      } satisfies Order);
      this.sentCriteria = criteriaId;
      const [outcome] = await unlessAborted(once(this.worker, "message"), this.ended.signal);
      return resultOf(outcome);
    } finally {
      this.worker.unref();
      this.idleTimer = setTimeout(() => void this.end(), IDLE_MS).unref();
    }
  };

  async end(): Promise<void> {
    clearTimeout(this.idleTimer);
    this.ended.abort(new Error("A judging thread has ended."));
    await this.worker.terminate();
  }

  private async sendList(name: KindName, list: readonly unknown[]): Promise<void> {
    const sent = this.sentLists.get(name);
    if (sent?.id === idOf(list)) return;
    // Forget the old list first: if sending fails midway, the next job must send the whole list again.
    this.sentLists.delete(name);
    for (let start = 0; start === 0 || start < list.length; start += ITEMS_PER_SLICE) {
      const items = list.slice(start, start + ITEMS_PER_SLICE).map((item) => sent?.indexes.get(item) ?? item);
      this.worker.postMessage({ name, isFirst: start === 0, items } satisfies Slice);
      await nextTurn();
    }
    const indexes = new Map(INVENTORY_KINDS.includes(name) ? list.map((item, index) => [item, index]) : []);
    this.sentLists.set(name, { id: idOf(list), indexes });
  }
}
