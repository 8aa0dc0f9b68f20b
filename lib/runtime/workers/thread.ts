import { setImmediate as nextTurn } from "node:timers/promises";
import { Worker } from "node:worker_threads";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { Problem } from "@/lib/core/common/problem";
import { INVENTORY_KINDS, type KindName } from "@/lib/core/evidence/registry";
import { idOf } from "../identity";
import { JOBS } from "./jobs";
import type { Job } from "./judge";
import type { FromThread, ToThread } from "./messages";
import { kindsIn, withItems } from "./with-items";

/** Copying this many takes milliseconds, and requests are answered between two slices. */
const ITEMS_PER_SLICE = 1000;

/** A thread that runs one job at a time, on its own copy of the evidence that it was last given. */
export class JudgingThread {
  private readonly worker: Worker;
  private readonly sentLists = new Map<KindName, number>();
  /**
   * The index at which each item was last sent. It is kept only for the inventory's kinds, which change an item at a
   * time.
   */
  private readonly sentPlaces = new Map<KindName, Map<unknown, number>>();
  private sentCriteria = "";
  private failure: Error | null = null;
  private settle: ((answer: FromThread | Error) => void) | null = null;

  constructor(entry: string) {
    this.worker = new Worker(entry);
    this.worker.on("message", (answer: FromThread) => this.settle?.(answer));
    this.worker.on("error", (error: Error) => this.fail(error));
    this.worker.on("exit", () => this.fail(new Error("A judging thread has ended.")));
  }

  get isAlive(): boolean {
    return this.failure === null;
  }

  async run<Asked, Result>(
    job: Job<Asked, Result>,
    assessment: Assessment,
    asked: Asked,
    criteria: Criteria,
  ): Promise<Result> {
    const { name, kind, state, observedAt, error, capture, cluster } = assessment;
    this.worker.ref();
    try {
      this.sendCriteria(criteria);
      for (const [each, { items }] of capture ? kindsIn(capture) : []) await this.sendList(each, items);
      const reading = { name, kind, state, observedAt, error, capture: capture && withItems(capture, () => []) };
      const ids = { clusterId: cluster ? idOf(cluster) : 0, assessmentId: idOf(assessment) };
      this.send({ type: "order", job: JOBS.indexOf(job), asked, reading, ...ids });
      return (await this.result()) as Result;
    } finally {
      this.settle = null;
      this.worker.unref();
    }
  }

  async end(): Promise<void> {
    await this.worker.terminate();
  }

  private async result(): Promise<unknown> {
    const answer =
      this.failure ??
      (await new Promise<FromThread | Error>((resolve) => {
        this.settle = resolve;
      }));
    if (answer instanceof Error) throw answer;
    if ("result" in answer) return answer.result;
    const { code, message, hint } = answer.problem;
    throw new Problem(code, message, hint, answer.status);
  }

  private sendCriteria(criteria: Criteria): void {
    const parts = Object.values(criteria).map((part) => (part instanceof Object ? idOf(part) : part));
    if (parts.join() !== this.sentCriteria) this.send({ type: "criteria", criteria });
    this.sentCriteria = parts.join();
  }

  private async sendList(name: KindName, list: readonly unknown[]): Promise<void> {
    if (this.sentLists.get(name) === idOf(list)) return;
    const places = this.sentPlaces.get(name);
    for (let start = 0; start === 0 || start < list.length; start += ITEMS_PER_SLICE) {
      const items = list.slice(start, start + ITEMS_PER_SLICE).map((item) => places?.get(item) ?? item);
      this.send({ type: "slice", name, isFirst: start === 0, items });
      await nextTurn();
    }
    this.sentLists.set(name, idOf(list));
    if (INVENTORY_KINDS.includes(name)) this.sentPlaces.set(name, new Map(list.map((item, place) => [item, place])));
  }

  /** After a message that could not be sent, the thread's copy can no longer be trusted. */
  private send(message: ToThread): void {
    try {
      this.worker.postMessage(message);
    } catch (error) {
      this.fail(new Error("A judging thread could not be sent its work.", { cause: error }));
      void this.end();
    }
  }

  private fail(error: Error): void {
    this.failure ??= error;
    this.settle?.(this.failure);
  }
}
