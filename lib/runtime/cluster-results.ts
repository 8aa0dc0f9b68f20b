import pLimit from "p-limit";
import { addonsFoundIn, type FoundAddons } from "@/lib/core/addons/found";
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { kindsNeeded } from "@/lib/core/assess/examine";
import { type BriefVerdict, interimVerdictOf, NEXT_MINOR, unknownVerdict } from "@/lib/core/assess/next-verdict";
import { unique } from "@/lib/core/common/collections";
import { detailOf } from "@/lib/core/common/problem";
import type { KindName } from "@/lib/core/evidence/registry";
import { isInCooldown, isYoungerThan, MAX_AGE_MS, type ReadTimes } from "./ages";
import type { ClusterStore } from "./cluster-store";
import { idOf } from "./identity";
import { resultNow, sharedResult } from "./results";
import type { Read, Stamp, Stamped } from "./stamps";
import { type Job, type Judge, verdictJob } from "./workers/judge";

export interface JobRequest<Asked, Result> {
  readonly job: Job<Asked, Result>;
  readonly asked: Asked;
  /** For a question that includes an upload: a short cache key to use instead, and the size that the upload adds. */
  readonly cachedAs?: { readonly key: unknown; readonly size: number };
  /** The evidence that the job needs beyond the inventory's. */
  readonly kinds: readonly KindName[];
  /** Read `kinds` again, even if a recent read is cached. */
  readonly again?: boolean;
}

export interface Answer<Result> {
  /** Shared by all who ask the same, so it must not be changed. */
  readonly result: Result;
  /** The cluster as it was when the question was asked. The result is from that evidence or from newer. */
  readonly assessment: Assessment;
}

type Judged<Value> = Stamped<{ readonly value: Value }>;

/**
 * Runs and caches every job about one cluster. A fleet's pods cannot all stay in memory, so two summaries are kept
 * after each read of them: the add-ons, and the verdict on the next minor with each rule's outcome.
 */
export class ClusterResults {
  private keptAddons: { readonly found: FoundAddons; readonly read: ReadTimes } | null = null;
  private keptVerdict: Judged<BriefVerdict> | null = null;
  /** Two jobs at once would take two threads, each with a copy of the pods. */
  private readonly oneAtATime = pLimit(1);
  /** The latest job's evidence. Waiting jobs reuse it, since jobs on the same evidence share most of their work. */
  private lastJudged: Stamped<Assessment> | null = null;

  constructor(
    private readonly store: ClusterStore,
    private readonly criteria: () => Criteria,
    private readonly judge: Judge,
  ) {}

  /** The evidence beyond the inventory's that the verdict needs. */
  get verdictKinds(): KindName[] {
    return kindsNeeded(NEXT_MINOR, this.criteria());
  }

  /** Runs a job. If it needs pods or other kinds, the kept verdict is updated too, so that the two cannot disagree. */
  async of<Asked, Result>({ kinds, again = false, ...request }: JobRequest<Asked, Result>): Promise<Answer<Result>> {
    const wanted = kinds.length === 0 ? [] : unique([...this.verdictKinds, ...kinds]);
    const evidence = await this.store.assessmentWith(wanted, { again });
    const [{ value }] = await Promise.all([this.run(request, evidence), wanted.length > 0 && this.keep(evidence)]);
    return { result: value, assessment: evidence };
  }

  /** Updates the kept verdict. A bug in a read or a rule makes it unknown instead of crashing the server. */
  async judgeVerdict({ again }: { again: boolean }): Promise<void> {
    try {
      await this.keep(await this.store.assessmentWith(this.verdictKinds, { again }));
    } catch (error) {
      this.keptVerdict = failedWith(error, await this.store.assessmentWith([], { again: false }));
    }
  }

  /**
   * The kept verdict on the next minor, or null until someone has asked for it. This reads nothing from the cluster. A
   * change of nodes withdraws a "ready", unless the verdict was judged after the serial `since`: a caller that has
   * waited for the verdict passes the serial from before its wait.
   */
  verdict(since: number = Number.POSITIVE_INFINITY): BriefVerdict | null {
    const assessment = this.store.assessment();
    const { cluster, state } = assessment;
    if (!cluster || (!this.keptVerdict && state === "ready")) return null;
    const kept = this.validVerdict(MAX_AGE_MS.verdict);
    if (kept?.stamp.inventory === idOf(cluster)) return kept.value;
    const interim = resultNow(
      { key: ["interim verdict", idOf(this.store)], owner: this.store, size: 0 },
      [idOf(cluster), state, kept?.stamp.revision].join(),
      () => orUnknown(() => interimVerdictOf(assessment, kept?.value ?? null, this.criteria())),
    );
    const isInTime = kept && kept.stamp.serial > since && kept.value.target === interim.target;
    return isInTime && interim.verdict === "unknown" ? kept.value : interim;
  }

  /** The last verdict that was judged with all its evidence, even if the nodes have changed since. */
  get fullVerdict(): BriefVerdict | null {
    return this.validVerdict(MAX_AGE_MS.verdict)?.value ?? null;
  }

  /** With `afterCooldown`, a change of nodes makes it due only once the cooldown after the last read is over. */
  isVerdictDue(maxAgeMs: number, { afterCooldown }: { afterCooldown: boolean }): boolean {
    const { stamp } = this.validVerdict(maxAgeMs) ?? {};
    const { cluster } = this.store.assessment();
    if (!stamp || !cluster) return true;
    return stamp.inventory !== idOf(cluster) && !(afterCooldown && isInCooldown(stamp.read));
  }

  /** The add-ons found by the latest read of the cluster's pods. */
  get addons(): FoundAddons | null {
    return this.keptAddons?.found ?? null;
  }

  /** A read that failed is tried again sooner, since its cause may have been mended. */
  get areAddonsDue(): boolean {
    if (!this.keptAddons) return true;
    const { found, read } = this.keptAddons;
    return !(found.state === "missing" ? isInCooldown(read) : isYoungerThan(read, MAX_AGE_MS.summary));
  }

  keepAddonsOf({ capture, times }: Read): void {
    const { cluster } = this.store.assessment();
    if (!capture.evidence.pods || !cluster) return;
    this.keptAddons = { found: addonsFoundIn(capture, cluster.platform, this.criteria().addons), read: times };
  }

  clear(): void {
    this.keptAddons = null;
    this.keptVerdict = null;
  }

  private validVerdict(maxAgeMs: number): Judged<BriefVerdict> | null {
    const kept = this.keptVerdict;
    if (!kept || !this.store.hasNoOutageSince(kept.stamp)) return null;
    return this.store.source.kind === "file" || isYoungerThan(kept.stamp.read, maxAgeMs) ? kept : null;
  }

  private async keep(evidence: Stamped<Assessment>): Promise<void> {
    const judged = await this.run({ job: verdictJob, asked: null }, evidence).catch((error: unknown) =>
      failedWith(error, evidence),
    );
    if (judged.stamp.serial >= (this.keptVerdict?.stamp.serial ?? 0)) this.keptVerdict = judged;
  }

  /** Runs a job, or reuses a result whose evidence is no older than `wanted` and has seen no outage since. */
  private run<Asked, Result>(
    { job, asked, cachedAs = { key: asked, size: 0 } }: Omit<JobRequest<Asked, Result>, "kinds">,
    wanted: Stamped<Assessment>,
  ): Promise<Judged<Result>> {
    const { store } = this;
    const key = [idOf(job), cachedAs.key, wanted.stamp.kinds, idOf(store)];
    const judgeNow = async (): Promise<Judged<Result>> => {
      try {
        const evidence = await this.evidenceSince(wanted.stamp);
        return { value: await this.judge(job, evidence, asked, this.criteria()), stamp: evidence.stamp };
      } finally {
        if (this.oneAtATime.pendingCount === 0) this.lastJudged = null;
      }
    };
    const isUsable = ({ stamp }: Judged<Result>): boolean =>
      (stamp.revision === wanted.stamp.revision || stamp.serial > wanted.stamp.serial) && store.hasNoOutageSince(stamp);
    const subject = { key, owner: store, size: wanted.rows.length + cachedAs.size };
    return sharedResult(subject, () => this.oneAtATime(judgeNow), isUsable);
  }

  private async evidenceSince({ kinds, serial }: Stamp): Promise<Stamped<Assessment>> {
    const last = this.lastJudged;
    const isShared = last?.stamp.kinds.join() === kinds.join() && last.stamp.serial > serial;
    if (isShared && this.store.hasNoOutageSince(last.stamp)) return last;
    this.lastJudged = await this.store.assessmentWith(kinds, { again: false });
    return this.lastJudged;
  }
}

function failedWith(error: unknown, { stamp }: Stamped<Assessment>): Judged<BriefVerdict> {
  return { value: unknownVerdict(detailOf(error).message), stamp };
}

function orUnknown(judge: () => BriefVerdict): BriefVerdict {
  try {
    return judge();
  } catch (error) {
    return unknownVerdict(detailOf(error).message);
  }
}
