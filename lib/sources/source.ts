import { type Capture, type EvidenceByKind, onlyKinds } from "@/lib/core/evidence/capture";
import type { NamedSource, Reading } from "@/lib/core/evidence/reading";
import type { KindName } from "@/lib/core/evidence/registry";
import type { ReportedVersion } from "@/lib/core/model/server-version";

/** Told how a long read is going: "1,500 of 5,000 nodes". */
export type OnProgress = (text: string) => void;

/** One cluster, wherever it comes from. No method throws or rejects: a failure is part of its answer. */
export interface ClusterSource extends NamedSource {
  /** Reads the inventory's evidence once. */
  read(onProgress: OnProgress): Promise<Reading>;
  /**
   * Follows the inventory's evidence until `signal` aborts, and gives a function that tells its latest state.
   * `onChange` is called when anything but `observedAt` changes. The capture is built when it is asked for,
   * and is the same object until something in it changes.
   */
  follow(onChange: () => void, signal: AbortSignal): () => Reading;
  /**
   * Reads just these kinds. It rejects only after `signal` has aborted. The evidence in `known`, such as the nodes, can
   * show that a kind need not be read.
   */
  readKinds(
    names: readonly KindName[],
    onProgress: OnProgress,
    signal?: AbortSignal,
    known?: EvidenceByKind,
  ): Promise<Capture>;
  /** Retries now the lists that failed in `follow`, instead of at their next turn. It resolves after the attempt. */
  retryFailedLists?(): Promise<void>;
  /** How far this machine's clock is ahead of the cluster's, in milliseconds. Only a live cluster has a clock. */
  clockAhead?(): number;
  /**
   * The reading with this version as its control plane's. Only files have this method, since a live cluster reports its
   * own version.
   */
  withServer?(version: ReportedVersion): Reading;
}

/** A file's cluster, which never changes. */
export function fileSource(name: string, reading: Reading & { readonly capture: Capture }): ClusterSource {
  return {
    name,
    kind: "file",
    read: async () => reading,
    follow: () => () => reading,
    readKinds: async (names) => onlyKinds(reading.capture, names),
  };
}
