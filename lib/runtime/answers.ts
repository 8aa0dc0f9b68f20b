import { LRUCache } from "lru-cache";
import pLimit, { type LimitFunction } from "p-limit";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { oncePer } from "@/lib/core/common/collections";
import type { KindName } from "@/lib/core/evidence/registry";
import { basisOf } from "./basis";
import type { ClusterStore } from "./cluster-store";
import { idOf } from "./identity";
import type { Job, Judge } from "./judge";

export interface Inquiry<Asked, Result> {
  readonly job: Job<Asked, Result>;
  readonly asked: Asked;
  /** The evidence that the job needs beyond the inventory's. */
  readonly kinds: readonly KindName[];
  /** Reads that evidence anew. */
  readonly again?: boolean;
}

export interface Answer<Result> {
  /** Shared by all who ask the same, so it must not be changed. */
  readonly result: Result;
  /** The cluster that the result is true of. */
  readonly assessment: Assessment;
}

/** A computation that has not begun. */
interface Waiting {
  readonly answer: Promise<Answer<unknown>>;
  /** When its latest asker came, by `performance.now()`. */
  askedAt: number;
}

/** One cluster's work, by inquiry. */
interface Desk {
  readonly held: LRUCache<string, { readonly fingerprint: string; readonly result: unknown }>;
  readonly waiting: Map<string, Waiting>;
  readonly oneAtATime: LimitFunction;
  /** What was judged last, kept while others wait. Questions about one capture share most of their work. */
  last: { readonly assessment: Assessment; readonly kinds: string; readonly takenAt: number } | null;
}

/** Enough for every target and strategy that a cluster's viewers have open. */
const HELD = { max: 16, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true };
/** Anyone may upload a file, so few of its answers are held, and by no timer that would outlast the import. */
const HELD_FOR_FILE = { max: 2 };

/**
 * Works out readiness and the like once for each capture and question. No answer is from data older than the request
 * for it: whoever asks after a change waits for the next computation, and shares it with all who ask meanwhile.
 */
export class Answers {
  private readonly deskOf = oncePer<ClusterStore, Desk>(({ source }) => ({
    held: new LRUCache(source.kind === "file" ? HELD_FOR_FILE : HELD),
    waiting: new Map(),
    oneAtATime: pLimit(1),
    last: null,
  }));

  constructor(
    private readonly criteria: () => Criteria,
    private readonly judge: Judge,
  ) {}

  async to<Asked, Result>(cluster: ClusterStore, inquiry: Inquiry<Asked, Result>): Promise<Answer<Result>> {
    const { kinds, again = false } = inquiry;
    const known = this.known(cluster, inquiry, await cluster.assessmentWith(kinds, { again }));
    if (known) return known;

    const desk = this.deskOf(cluster);
    const key = keyOf(inquiry);
    const next: Waiting = desk.waiting.get(key) ?? {
      askedAt: 0,
      answer: desk.oneAtATime(() => {
        desk.waiting.delete(key);
        return this.workOut(cluster, inquiry, next.askedAt).finally(() => {
          if (desk.waiting.size === 0) desk.last = null;
        });
      }),
    };
    next.askedAt = performance.now();
    desk.waiting.set(key, next);
    return next.answer as Promise<Answer<Result>>;
  }

  private async workOut<Asked, Result>(
    cluster: ClusterStore,
    inquiry: Inquiry<Asked, Result>,
    askedAt: number,
  ): Promise<Answer<Result>> {
    for (let since = askedAt; ; since = performance.now()) {
      const assessment = await this.assessmentSince(since, cluster, inquiry.kinds);
      const known = this.known(cluster, inquiry, assessment);
      if (known) return known;
      const result = await this.judge(inquiry.job, assessment, inquiry.asked, this.criteria());
      this.deskOf(cluster).held.set(keyOf(inquiry), { fingerprint: fingerprintOf(assessment), result });
      // That can take seconds, in which the cluster may have gone stale or its versions may have moved.
      if (basisOf(cluster.assessment()) === basisOf(assessment)) return { result, assessment };
    }
  }

  private async assessmentSince(since: number, cluster: ClusterStore, kinds: readonly KindName[]): Promise<Assessment> {
    const desk = this.deskOf(cluster);
    const { last } = desk;
    const holds = last && last.takenAt > since && basisOf(last.assessment) === basisOf(cluster.assessment());
    if (holds && last.kinds === kinds.join()) return last.assessment;
    const takenAt = performance.now();
    const assessment = await cluster.assessmentWith(kinds, { again: false });
    desk.last = { assessment, kinds: kinds.join(), takenAt };
    return assessment;
  }

  private known<Asked, Result>(
    cluster: ClusterStore,
    inquiry: Inquiry<Asked, Result>,
    assessment: Assessment,
  ): Answer<Result> | null {
    const held = this.deskOf(cluster).held.get(keyOf(inquiry));
    return held?.fingerprint === fingerprintOf(assessment) ? { result: held.result as Result, assessment } : null;
  }
}

/** The key names the job, so whatever is kept under it has that job's type of result. */
function keyOf<Asked>({ job, asked }: Inquiry<Asked, unknown>): string {
  return JSON.stringify([idOf(job), asked]);
}

/** Differs whenever anything but `observedAt` does. A cluster is parsed anew at each change and each day. */
function fingerprintOf({ state, error, cluster, capture }: Assessment): string {
  const evidence = Object.values(capture?.evidence ?? {}).map(idOf);
  return JSON.stringify([state, error, cluster && idOf(cluster), capture?.capturedAt, evidence]);
}
