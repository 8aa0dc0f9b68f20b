import { isDeepStrictEqual } from "node:util";
import type { ProblemDetail } from "@/lib/core/common/problem";
import { formatDuration } from "@/lib/core/common/text";
import { type Capture, captureOf } from "@/lib/core/evidence/capture";
import type { Reading } from "@/lib/core/evidence/reading";
import type { ComponentPod } from "@/lib/core/model/component-pod";
import { complete, type Evidence } from "@/lib/core/model/evidence";
import type { ReportedNode } from "@/lib/core/model/node";
import type { ReportedVersion } from "@/lib/core/model/server-version";
import { Store } from "./store";

const PARTS = ["server", "nodes", "pods"] as const;
export type Part = (typeof PARTS)[number];

/** An answer that arrived at `at` showed that some data was current at `asOf`. A slow list makes the two differ. */
interface Confirmation {
  readonly at: number;
  readonly asOf: number;
}

interface Facts {
  server?: Evidence<ReportedVersion>;
  uid?: string;
  /** Why the pods cannot be read, while that is so. */
  missingPods?: Evidence<never>;
}

type Condition = Pick<Reading, "state" | "error" | "progress">;

/**
 * What is known of a followed cluster, and how far it can be trusted. It is ready only while every part has been
 * confirmed lately and none is in doubt, so a fault that nobody foresaw still ends in "stale".
 */
export class LiveCluster {
  readonly nodes = new Store<ReportedNode>(() => this.#dataChanged());
  readonly pods = new Store<ComponentPod>(() => this.#dataChanged());
  /** When a watch last delivered an event. */
  lastEventAt = 0;
  readonly #facts: Facts = {};
  #progress: string | undefined;
  #capture: Capture | null = null;
  readonly #confirmations = new Map<Part, Confirmation>();
  readonly #doubts = new Map<Part, ProblemDetail>();
  #announced: Condition = { state: "loading", error: null, progress: undefined };
  #hasUnannouncedData = false;

  constructor(
    private readonly staleAfterMs: number,
    private readonly onChange: () => void,
  ) {}

  observe(): Reading {
    const condition = this.#condition();
    const { server, uid, missingPods } = this.#facts;
    if (!server || !this.#isLoaded()) return { ...condition, capture: null, observedAt: null };
    this.#capture ??= {
      ...captureOf(new Date().toISOString(), {
        server,
        nodes: complete(this.nodes.items),
        componentPods: missingPods ?? complete(this.pods.items),
      }),
      clusterUid: uid,
    };
    // An answer from /version does not confirm the nodes, whose watch may have died unnoticed.
    return { ...condition, capture: this.#capture, observedAt: new Date(this.#oldest("asOf")).toISOString() };
  }

  set<Name extends keyof Facts>(name: Name, value: Facts[Name]): void {
    if (isDeepStrictEqual(value, this.#facts[name])) return;
    this.#facts[name] = value;
    this.#dataChanged();
  }

  setProgress(text: string): void {
    this.#progress = text;
    this.announce();
  }

  confirm(part: Part, asOf: number = Date.now()): void {
    this.#confirmations.set(part, { at: Date.now(), asOf });
    this.#doubts.delete(part);
    this.announce();
  }

  /** Marks these parts as possibly out of date, until each is confirmed again. */
  doubt(problem: ProblemDetail, parts: readonly Part[] = PARTS): void {
    for (const part of parts) this.#doubts.set(part, problem);
    this.announce();
  }

  /** Tells the listener if anything but `observedAt` differs from what it was last told. */
  announce(): void {
    const condition = this.#condition();
    if (!this.#hasUnannouncedData && isDeepStrictEqual(condition, this.#announced)) return;
    this.#announced = condition;
    this.#hasUnannouncedData = false;
    this.onChange();
  }

  /** The data does not grow stale by time alone for at least this long. It is negative once that has happened. */
  freshForMs(): number {
    return this.staleAfterMs - Math.max(0, Date.now() - this.#oldest("at"));
  }

  #dataChanged(): void {
    this.#capture = null;
    this.#hasUnannouncedData = this.#isLoaded();
  }

  #isLoaded(): boolean {
    return this.#confirmations.size === PARTS.length;
  }

  /** When the least fresh of the reads was last confirmed. Pods that cannot be read do not count. */
  #oldest(time: keyof Confirmation): number {
    const shown = [...this.#confirmations].filter(([part]) => part !== "pods" || !this.#facts.missingPods);
    return Math.min(...shown.map(([, confirmation]) => confirmation[time]));
  }

  #condition(): Condition {
    const [doubt] = this.#doubts.values();
    if (!this.#isLoaded()) {
      return doubt ? { state: "error", error: doubt } : { state: "loading", error: null, progress: this.#progress };
    }
    const error = doubt ?? (this.freshForMs() < 0 ? this.#overdue() : null);
    return { state: error ? "stale" : "ready", error };
  }

  #overdue(): ProblemDetail {
    return {
      code: "timeout",
      message: `The cluster has not confirmed this data for over ${formatDuration(this.staleAfterMs)}.`,
      hint: "It may be overloaded, or a login plugin may be waiting for you. Skewboard keeps trying.",
    };
  }
}
