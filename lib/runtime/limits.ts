// Limits how many reads, logins and checks the process runs at once. A lane is a queue with a concurrency limit.
import pLimit, { type LimitFunction } from "p-limit";
import { unlessAborted } from "@/lib/sources/kube/abort";

/** Work in one lane may wait only for a lane that is listed below it, so the lanes cannot deadlock. */
const LANES = {
  /** Background work on a cluster. The limit is below that of `workloads`, so that viewers' reads still get a turn. */
  sweep: pLimit(4),
  /** Reading a large upload, or judging a large import. Either can take a third of the Helm chart's memory limit. */
  import: pLimit(1),
  /** Reading an upload that has arrived whole, so that this lane never stalls. */
  smallUpload: pLimit(1),
  /** Judging a large cluster, which takes a thread. */
  judgement: pLimit(2),
  /** A read of pods is the largest that Skewboard makes, in time and in memory. */
  workloads: pLimit(8),
  /** A cluster's first list. The watches and lists that keep it current never wait, or it would go stale. */
  inventory: pLimit(16),
  /** Hundreds of cloud CLIs at once would starve each other. */
  login: pLimit(16),
} satisfies Record<string, LimitFunction>;

export type Lane = keyof typeof LANES;

/**
 * Runs `work` once its lane has room, in the order of asking. If `signal` aborts, this rejects at once, and work that
 * has not started never does. Work that has started keeps its place until it ends, so it should heed the signal too.
 */
export function inTurn<Result>(lane: Lane, work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  const turn = LANES[lane](() => {
    signal?.throwIfAborted();
    return work();
  });
  return unlessAborted(turn, signal);
}

export function isAwaited(lane: Lane): boolean {
  return LANES[lane].pendingCount > 0;
}
