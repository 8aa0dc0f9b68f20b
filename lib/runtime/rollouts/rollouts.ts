import { withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { oncePer } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import type { Period } from "@/lib/core/history/coverage";
import type { Cluster } from "@/lib/core/model/cluster";
import { type Baseline, baselineOf } from "@/lib/core/rollout/baseline";
import { HEALTH_KINDS } from "@/lib/core/rollout/checks";
import type { RolledKey } from "@/lib/core/rollout/keys";
import { stagesOf } from "@/lib/core/rollout/progress";
import { type Aim, formatAim, standingOf, targetOf } from "@/lib/core/rollout/target";
import { type Expectation, type Verification, verificationOf } from "@/lib/core/rollout/verification";
import type { History } from "@/lib/history/history";
import type { ClusterStore } from "../cluster-store";
import { HealthReads } from "./health-reads";
import { RolloutMemory } from "./memory";
import { NOTHING_SAID, type Said } from "./said";

const MOST_ACCEPTED = 500;

export interface JudgedRollout {
  readonly verification: Verification;
  readonly expectation: Expectation;
  /** The cluster as it was judged. */
  readonly cluster: Cluster;
  readonly isReadingPods: boolean;
  /** What people have said will outlast a restart. */
  readonly isKept: boolean;
  /** When the cluster was not watched. */
  readonly gaps: Period[];
}

/** The upgrades that people follow on the page: each cluster's target and baseline, and how far it has come. */
export class Rollouts {
  private readonly memoryOf = oncePer((tracked: ClusterStore) => new RolloutMemory(tracked, this.history));
  private readonly healthOf = oncePer((tracked: ClusterStore) => new HealthReads(tracked));

  constructor(
    private readonly criteria: () => Criteria,
    private readonly history: History,
  ) {}

  /** Null while the cluster has no data. */
  async judge(tracked: ClusterStore, follow: RolledKey): Promise<JudgedRollout | null> {
    const judged = await this.judgeOnPodsSince(tracked, follow, 0);
    const lastChange = tracked.log.changes.at(-1)?.at ?? 0;
    // The last node's drain may be what takes a workload down, so "done" must rest on pods that were read after it.
    return judged?.verification.verdict === "done" ? this.judgeOnPodsSince(tracked, follow, lastChange) : judged;
  }

  /** The baseline is kept when only the patch or the build is corrected. Null goes back to following the control plane. */
  async setTarget(tracked: ClusterStore, aim: Aim | null): Promise<void> {
    const said = this.saidOf(tracked);
    if (!aim) this.say(tracked, NOTHING_SAID);
    else if (said.baseline && said.aim?.minor === aim.minor) this.say(tracked, { ...said, aim });
    else this.say(tracked, { ...NOTHING_SAID, aim, baseline: await this.baselineFor(tracked, aim) });
  }

  /** For an upgrade that has begun, the pools are taken from before it, as far as they were seen. */
  private async baselineFor(tracked: ClusterStore, aim: Aim): Promise<Baseline> {
    const { cluster, baseline } = await this.readBaseline(tracked);
    const hasBegun = cluster.realNodes.some(({ kubelet }) => standingOf(kubelet, aim) === "reached");
    this.memoryOf(tracked).recall(cluster);
    const earlier = this.seenBefore(tracked, cluster, aim, "kubelet");
    const isAhead = cluster.controlPlane?.newest === aim.minor;
    return {
      ...baseline,
      ...(earlier &&
        (hasBegun || isAhead) && {
          takenAt: earlier.takenAt,
          controlPlane: earlier.controlPlane,
          pools: earlier.pools,
        }),
      // Once nodes have moved, a workload that is down may be the upgrade's doing, so it is not excused.
      ...(hasBegun && { workloads: baseline.workloads?.filter(({ ready }) => ready > 0) ?? null }),
    };
  }

  /** Takes the cluster as it is now for the state to get back to. */
  async takeBaseline(tracked: ClusterStore): Promise<void> {
    const { baseline } = await this.readBaseline(tracked);
    this.say(tracked, { ...this.saidOf(tracked), baseline, accepted: [] });
  }

  setAccepted(tracked: ClusterStore, subject: string, isAccepted: boolean): void {
    const said = this.saidOf(tracked);
    const target = targetTitle(tracked.assessment().cluster, said.aim);
    const others = said.accepted.filter((each) => each.target === target && each.subject !== subject);
    this.say(tracked, {
      ...said,
      accepted: (isAccepted ? [...others, { subject, target }] : others).slice(-MOST_ACCEPTED),
    });
  }

  private saidOf(tracked: ClusterStore): Said {
    return this.memoryOf(tracked).said;
  }

  private say(tracked: ClusterStore, said: Said): void {
    this.memoryOf(tracked).say(said);
  }

  private async judgeOnPodsSince(
    tracked: ClusterStore,
    follow: RolledKey,
    since: number,
  ): Promise<JudgedRollout | null> {
    if (!tracked.assessment().cluster) return null;
    const health = this.healthOf(tracked);
    const later = await health.latest(since);
    const assessment = withEvidence(tracked.assessment(), later);
    const { cluster } = assessment;
    if (!cluster) return null;

    const memory = this.memoryOf(tracked);
    memory.recall(cluster);
    const { aim, baseline, accepted } = memory.said;
    const target = targetTitle(cluster, aim);
    const expectation: Expectation = {
      aim,
      baseline: baseline ?? this.seenBefore(tracked, cluster, aim, follow),
      accepted: accepted.filter((each) => each.target === target).map(({ subject }) => subject),
    };
    const circumstances = { catalogue: this.criteria().addons, log: tracked.log, now: Date.now() };
    const verification = verificationOf(assessment, expectation, circumstances);
    if (baseline) verification.notices.push(...memory.breaksSince(Date.parse(baseline.takenAt)).notices);
    const { gaps } = memory.breaksSince(tracked.log.samples[0]?.at ?? Date.now());
    return { verification, expectation, cluster, isReadingPods: health.isReading, isKept: memory.isKept, gaps };
  }

  private seenBefore(tracked: ClusterStore, cluster: Cluster, aim: Aim | null, follow: RolledKey): Baseline | null {
    if (tracked.source.kind === "file") return null;
    const target = targetOf(cluster, aim);
    const tests = [...new Set<RolledKey>(["kubelet", follow])].map((key) => {
      const reached = stagesOf(cluster, key, target).filter(({ standing }) => standing === "reached");
      return { key, versions: new Set(reached.map(({ node }) => node[key].raw)) };
    });
    return tracked.log.beforeRollout(
      (counts) => tests.some(({ key, versions }) => [...counts[key].keys()].some((raw) => !versions.has(raw))),
      Date.now(),
      (at) => this.memoryOf(tracked).clusterAt(at, this.criteria()),
    );
  }

  private async readBaseline(tracked: ClusterStore): Promise<{ cluster: Cluster; baseline: Baseline }> {
    const { cluster, capture, state } = await tracked.assessmentWith(HEALTH_KINDS, { again: true });
    if (!cluster || !capture || (state !== "ready" && tracked.source.kind === "live")) {
      const hint = "Try again once it answers.";
      throw new Problem("unreachable", "The cluster is not answering, so no baseline can be taken.", hint, 503);
    }
    return { cluster, baseline: baselineOf(cluster, capture, this.criteria().addons) };
  }
}

function targetTitle(cluster: Cluster | null, aim: Aim | null): string {
  const aimed = aim ?? (cluster && targetOf(cluster, null)?.nodes);
  return aimed ? formatAim(aimed) : "";
}
