import { setTimeout as sleep } from "node:timers/promises";
import { byKind, type Capture, captureOf, onlyKinds } from "@/lib/core/evidence/capture";
import { missing } from "@/lib/core/model/evidence";
import { HEALTH_KINDS } from "@/lib/core/rollout/checks";
import type { ClusterStore } from "../cluster-store";

const LEAST_AGE_MS = 8000;
/** Each read lists every pod, so a large cluster is left alone for this many times as long as a read takes. */
const AGE_PER_READ = 10;
/** How long an answer waits for a read before it goes out without. */
const PATIENCE_MS = 500;
const FORGET_AFTER_MS = 60_000;
const BEING_READ = missing("failed", "The pods are being read.");

/** The pods and budgets of a cluster whose rollout is on someone's screen. Answers never wait long for them. */
export class HealthReads {
  private held: { capture: Capture; beganAt: number; dueAt: number } | null = null;
  private reading: Promise<void> | null = null;
  private forgetting: NodeJS.Timeout | undefined;

  constructor(private readonly cluster: ClusterStore) {}

  get isReading(): boolean {
    return this.reading !== null;
  }

  /** The last read, if it began no earlier than `since`. Otherwise its kinds are missing until the next has ended. */
  async latest(since: number): Promise<Capture> {
    if (!this.held || this.held.beganAt < since || Date.now() > this.held.dueAt) {
      await Promise.race([this.read(), sleep(PATIENCE_MS, undefined, { ref: false })]);
    }
    if (this.held && this.held.beganAt >= since) return this.held.capture;
    return captureOf(new Date().toISOString(), byKind(HEALTH_KINDS.map((name) => [name, BEING_READ])));
  }

  private read(): Promise<void> {
    this.reading ??= this.readNow().finally(() => {
      this.reading = null;
    });
    return this.reading;
  }

  private async readNow(): Promise<void> {
    const beganAt = Date.now();
    const { capture, state } = await this.cluster.assessmentWith(HEALTH_KINDS, { again: true });
    const rest = Math.max(LEAST_AGE_MS, (Date.now() - beganAt) * AGE_PER_READ);
    // What a live cluster showed before an outage says nothing of it afterwards.
    const isLost = this.cluster.source.kind === "live" && state !== "ready";
    this.held =
      capture && !isLost ? { capture: onlyKinds(capture, HEALTH_KINDS), beganAt, dueAt: Date.now() + rest } : null;
    // A file's pods are in memory anyway, and a timer would keep an import there after it has ended.
    if (this.cluster.source.kind === "file") return;
    clearTimeout(this.forgetting);
    this.forgetting = setTimeout(() => {
      this.held = null;
    }, rest + FORGET_AFTER_MS).unref();
  }
}
