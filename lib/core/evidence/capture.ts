import type { Evidence } from "@/lib/core/model/evidence";
import { missing } from "@/lib/core/model/evidence";
import type { Manifest } from "./manifest";
import type { ItemOf, KindName } from "./registry";
import { KINDS } from "./registry";

export type EvidenceByKind = { readonly [Name in KindName]?: Evidence<ItemOf<Name>> };

/**
 * All that a cluster reported at one time, as plain JSON. Versions are kept as raw text, so that an improved parser
 * never looks like a change in the cluster. A capture is immutable, so results can be cached by its identity.
 */
export interface Capture {
  readonly version: 1;
  readonly capturedAt: string;
  /** The UID of the kube-system Namespace, where a live read could get it. No verdict depends on it. */
  readonly clusterUid?: string;
  /** If a kind is absent here, it was never asked for. */
  readonly evidence: EvidenceByKind;
  /**
   * The manifests that the user is going to apply. They are not part of the cluster, so snapshots and history leave
   * them out.
   */
  readonly manifests?: readonly Manifest[];
  /** What the user should know about the read, such as a node that a file holds twice. */
  readonly notices: readonly string[];
}

export function captureOf(capturedAt: string, evidence: EvidenceByKind, notices: readonly string[] = []): Capture {
  return { version: 1, capturedAt, evidence, notices };
}

export function evidenceOf<Name extends KindName>(capture: Capture, name: Name): Evidence<ItemOf<Name>> {
  return capture.evidence[name] ?? missing("failed", `Skewboard has not read ${KINDS[name].title}.`);
}

/** A live read gives the UID directly. A file has it only if it lists the namespaces. */
export function clusterUidOf({ clusterUid, evidence }: Capture): string | null {
  return clusterUid ?? evidence.namespaces?.items.find(({ name }) => name === "kube-system")?.uid ?? null;
}

/**
 * Builds `EvidenceByKind` without checking the items' types. The caller must pair each name with that kind's own items.
 */
export function byKind(entries: Iterable<readonly [KindName, Evidence<unknown>]>): EvidenceByKind {
  return Object.fromEntries(entries);
}

export function onlyKinds(capture: Capture, names: readonly KindName[]): Capture {
  return { ...capture, evidence: byKind(names.map((name) => [name, evidenceOf(capture, name)])) };
}

/** Adds kinds from a separate read. `capturedAt` becomes the time of that read, because rules compute ages from it. */
export function withKinds(capture: Capture, { capturedAt, evidence }: Capture): Capture {
  return { ...capture, capturedAt, evidence: { ...capture.evidence, ...evidence } };
}

export function withManifests(manifests: readonly Manifest[], capture: Capture): Capture {
  return manifests.length === 0 ? capture : { ...capture, manifests: [...(capture.manifests ?? []), ...manifests] };
}
