import { withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { Problem } from "@/lib/core/common/problem";
import { failedReadsOf } from "@/lib/core/diff/failed-reads";
import type { Side } from "@/lib/core/diff/side";
import type { Period } from "@/lib/core/history/coverage";
import type { Cluster } from "@/lib/core/model/cluster";
import { type Roll, refuseUnknownPools } from "@/lib/core/model/roll";
import { baselineOf, lateBaselineOf } from "@/lib/core/rollout/baseline";
import { HEALTH_KINDS } from "@/lib/core/rollout/checks";
import { newestGoals } from "@/lib/core/rollout/goal";
import type { RolledKey } from "@/lib/core/rollout/keys";
import { progressOfNodes } from "@/lib/core/rollout/progress";
import { type AskedVersion, targetOf, wasAtTarget } from "@/lib/core/rollout/target";
import { type Expectation, type Verification, verificationOf } from "@/lib/core/rollout/verification";
import { formatTargetVersion, standingOf, type TargetVersion } from "@/lib/core/versions/target-version";
import type { History } from "@/lib/history/history";
import type { ClusterStore } from "../cluster-store";
import { RolloutMemory } from "./memory";
import { NO_ROLLOUT, type Rollout, type SavedRollout } from "./saved-rollout";

const MOST_ACCEPTED = 500;

export interface JudgedRollout {
  readonly verification: Verification;
  readonly expectation: Expectation;
  readonly saved: SavedRollout;
  /** The cluster as it was judged. */
  readonly cluster: Cluster;
  readonly isReadingPods: boolean;
  /** True if what people have set is stored, and so survives a restart. */
  readonly isKept: boolean;
  /** When the cluster was followed, as far back as its log goes. */
  readonly recorded: Period[];
}

/** The upgrade of one cluster that the dashboard follows: its target, its baseline and its progress. */
export class ClusterRollout {
  readonly memory: RolloutMemory;

  constructor(
    private readonly store: ClusterStore,
    private readonly criteria: () => Criteria,
    history: History,
  ) {
    this.memory = new RolloutMemory(store, criteria, history);
  }

  /** Null while the cluster has no data. */
  async judge(follow: RolledKey): Promise<JudgedRollout | null> {
    const judged = await this.judgeOnPodsSince(follow, 0);
    const lastChange = this.store.log.changes.at(-1)?.at ?? 0;
    // The last node's drain may be what takes a workload down, so "done" must rest on pods that were read after it.
    return judged?.verification.verdict === "done" ? this.judgeOnPodsSince(follow, lastChange) : judged;
  }

  /** Sets the target, and takes a baseline if there is none. An existing baseline is replaced only with `retake`. */
  async setTarget(aim: TargetVersion | null, roll: Roll, retake: boolean): Promise<void> {
    const { saved } = this.memory;
    const added = roll.filter((name) => !saved.roll.includes(name));
    refuseUnknownPools(added, [this.store.assessment().cluster]);
    if (saved.baseline && !retake) return this.memory.save({ ...saved, aim, roll });
    this.memory.replace({ aim, roll, baseline: await this.baselineFor(aim, roll), accepted: [] });
  }

  /** Takes the cluster's current state as the baseline, which its health after the upgrade is compared with. */
  async takeBaseline(): Promise<void> {
    const { baseline } = await this.readBaseline();
    this.memory.replace({ ...this.memory.saved, baseline, accepted: [] });
  }

  clear(): void {
    this.memory.replace(NO_ROLLOUT);
  }

  /** Brings back an earlier baseline, with its target and what was accepted. */
  restore(id: string): void {
    const earlier = this.memory.saved.earlier.find((each) => each.id === id);
    if (!earlier)
      throw new Problem("no-baseline", "That baseline is no longer kept.", "Choose one from the list.", 404);
    this.memory.replace(earlier);
  }

  /**
   * Accepts an issue, so that it no longer holds up the rollout. `remaining` is the number of nodes or ready pods that
   * the person saw, and null withdraws the acceptance.
   */
  setAccepted(subject: string, remaining: number | null): void {
    const { saved } = this.memory;
    const target = targetTitle(this.store.assessment().cluster, saved);
    const others = saved.accepted.filter((each) => each.target === target && each.subject !== subject);
    const accepted = remaining === null ? others : [...others, { subject, target, remaining }];
    this.memory.save({ ...saved, accepted: accepted.slice(-MOST_ACCEPTED) });
  }

  private async judgeOnPodsSince(follow: RolledKey, since: number): Promise<JudgedRollout | null> {
    const { store, memory } = this;
    if (!store.assessment().cluster) return null;
    const later = await store.recentRead(HEALTH_KINDS, since);
    const assessment = withEvidence(store.assessment(), later);
    const { cluster } = assessment;
    if (!cluster) return null;

    memory.recall(cluster);
    const { saved, isKept } = memory;
    const target = targetTitle(cluster, saved);
    const expectation: Expectation = {
      version: versionOf(saved),
      roll: saved.roll,
      baseline: saved.baseline ?? seenBefore(store, cluster, versionOf(saved), follow),
      accepted: saved.accepted.filter((each) => each.target === target),
    };
    const circumstances = { catalogue: this.criteria().addons, log: store.log, now: Date.now() };
    const verification = verificationOf(assessment, expectation, circumstances);
    if (saved.baseline) verification.notices.push(...memory.noticesSince(saved.baseline.at));
    const recorded = memory.recordedPeriods();
    const isReadingPods = store.workloadsProgress !== null;
    return { verification, expectation, saved, cluster, isReadingPods, isKept, recorded };
  }

  private async baselineFor(aim: TargetVersion | null, roll: Roll): Promise<Side> {
    const { cluster, baseline } = await this.readBaseline();
    const hasMoved = cluster.realNodes.map(({ kubelet }) => aim !== null && standingOf(kubelet, aim) === "reached");
    // Pools named in `roll` count only replacements from now on: a node replaced an hour ago may have the old image.
    if (roll.length > 0)
      return hasMoved.includes(true) && hasMoved.includes(false) ? lateBaselineOf(baseline, null) : baseline;
    if (!hasMoved.includes(true)) return baseline;
    this.memory.recall(cluster);
    return lateBaselineOf(baseline, seenBefore(this.store, cluster, aim, "kubelet"));
  }

  private async readBaseline(): Promise<{ cluster: Cluster; baseline: Side }> {
    const { name, cluster, capture, state } = await this.store.assessmentWith(HEALTH_KINDS, { again: true });
    const isLive = this.store.source.kind === "live";
    const refusal = (why: string): Problem =>
      new Problem("unreachable", `No baseline can be taken. ${why}`, "Nothing was changed. Try again.", 503);
    if (!cluster || !capture || (isLive && state !== "ready")) throw refusal("The cluster is not answering.");
    const [failure] = isLive ? failedReadsOf(capture) : [];
    if (failure) throw refusal(failure);
    return { cluster, baseline: baselineOf(name, cluster, capture, this.criteria().addons) };
  }
}

/** With nothing set, the target follows the control plane. */
function versionOf({ aim, roll }: Rollout): AskedVersion {
  return aim ?? (roll.length > 0 ? null : "current");
}

function targetTitle(cluster: Cluster | null, rollout: Rollout): string {
  const version = rollout.aim ?? (cluster && targetOf(cluster, versionOf(rollout))?.nodes);
  return version ? formatTargetVersion(version) : "";
}

/** A fallback baseline: the cluster as first seen in the last day, if it then ran a version that is being replaced. */
function seenBefore(store: ClusterStore, cluster: Cluster, version: AskedVersion, follow: RolledKey): Side | null {
  const first = store.source.kind === "file" ? null : store.log.firstSeen(Date.now());
  const target = targetOf(cluster, version);
  if (!first || (target && !wasAtTarget(first, target))) return first;
  if (follow === "kubelet") return null;
  const reached = progressOfNodes(cluster, newestGoals(cluster, follow)).filter(
    ({ standing }) => standing === "reached",
  );
  const newest = new Set(reached.map(({ node }) => node[follow].raw));
  return first.nodes.some((node) => !newest.has(node[follow] ?? "")) ? first : null;
}
