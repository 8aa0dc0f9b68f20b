import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { kindsNeeded } from "@/lib/core/assess/examine";
import { type BriefVerdict, NEXT_MINOR, nextVerdictOf } from "@/lib/core/assess/next-verdict";
import { HOUR_MS } from "@/lib/core/common/durations";
import { detailOf } from "@/lib/core/common/problem";
import { inTurn } from "@/lib/sources/scheduler";
import type { Answer, Answers } from "./answers";
import { basisOf } from "./basis";
import type { ClusterStore } from "./cluster-store";

/** How old a verdict may be before the page or the API has it judged again. */
export const VERDICT_FRESH_MS = 300_000;
/** An older one is dropped, so that "ready" does not stand for ever on a server that nobody looks at. */
const KEPT_MS = 25 * HOUR_MS;
/** The page asks every few seconds. Once it has stopped for this long, what it queued is called off. */
const WATCHED_MS = 10_000;

interface Held {
  readonly verdict: BriefVerdict;
  readonly at: number;
  readonly basis: string | null;
}

/** Each cluster's verdict for its next minor, judged a few clusters at a time and only while someone wants it. */
export class Verdicts {
  private readonly held = new WeakMap<ClusterStore, Held>();
  private readonly underWay = new WeakMap<ClusterStore, Promise<void>>();
  private waiters = 0;
  private watchedUntil = 0;

  constructor(
    private readonly criteria: () => Criteria,
    private readonly answers: Answers,
  ) {}

  /** It reads nothing. Null if there is none, or if the cluster has gone stale or its versions have moved since. */
  latest(cluster: ClusterStore, maxAgeMs: number = KEPT_MS): BriefVerdict | null {
    const held = this.held.get(cluster);
    const holds = held?.basis && held.basis === basisOf(cluster.assessment()) && Date.now() - held.at < maxAgeMs;
    return holds ? held.verdict : null;
  }

  /** Resolves once each cluster has a verdict of at most this age, or has turned out not to answer. */
  async refresh(clusters: readonly ClusterStore[], maxAgeMs: number): Promise<void> {
    this.waiters++;
    await this.judgeDue(clusters, maxAgeMs).finally(() => this.waiters--);
  }

  /** Starts on the verdicts that are due, behind a page that keeps asking. */
  fillIn(clusters: readonly ClusterStore[]): void {
    this.watchedUntil = Date.now() + WATCHED_MS;
    void this.judgeDue(clusters, VERDICT_FRESH_MS);
  }

  private judgeDue(clusters: readonly ClusterStore[], maxAgeMs: number): Promise<unknown> {
    const due = clusters.filter((cluster) => !this.latest(cluster, maxAgeMs));
    return Promise.all(
      due.map((cluster) => {
        const work = this.underWay.get(cluster) ?? this.judge(cluster).finally(() => this.underWay.delete(cluster));
        this.underWay.set(cluster, work);
        return work;
      }),
    );
  }

  private async judge(cluster: ClusterStore): Promise<void> {
    // A cluster that is slow to connect, or that is down, must not hold a turn.
    await cluster.loaded();
    if (cluster.assessment().state !== "ready") return;
    await inTurn("sweep", async () => {
      if (this.waiters === 0 && Date.now() > this.watchedUntil) return;
      const { result, assessment } = await this.ask(cluster);
      // Otherwise the pods of the whole fleet would be in memory together.
      cluster.forgetEvidence();
      this.held.set(cluster, { verdict: result, at: Date.now(), basis: basisOf(assessment) });
    });
  }

  /** A bug in a rule makes this cluster's verdict unknown, and does not end the server. */
  private async ask(cluster: ClusterStore): Promise<Answer<BriefVerdict>> {
    const kinds = kindsNeeded(NEXT_MINOR, this.criteria());
    try {
      return await this.answers.to(cluster, { job: briefVerdictOf, asked: null, kinds });
    } catch (error) {
      return { result: unknown(detailOf(error).message), assessment: cluster.assessment() };
    }
  }
}

export function briefVerdictOf(assessment: Assessment, _asked: null, criteria: Criteria): BriefVerdict {
  return nextVerdictOf(assessment, criteria) ?? unknown("Unknown: the cluster could not be read.");
}

function unknown(summary: string): BriefVerdict {
  return { target: null, verdict: "unknown", summary, findings: [], unchecked: [], judgedAt: null };
}
