// What the server tells a judging thread. The thread keeps what it was sent, so only changes follow.
import type { Criteria } from "@/lib/core/assess/criteria";
import { byKind, type Capture } from "@/lib/core/evidence/capture";
import type { NamedSource, Reading } from "@/lib/core/evidence/reading";
import type { KindName } from "@/lib/core/evidence/registry";
import type { Evidence } from "@/lib/core/model/evidence";

/** A part of one kind's items. */
export interface Slice {
  readonly name: KindName;
  /** The first slice starts a new list. */
  readonly isFirst: boolean;
  /** For the inventory's kinds, an unchanged item is sent as its index in the previous list. */
  readonly items: readonly unknown[];
}

export interface Order {
  /** An index in `JOBS`. */
  readonly job: number;
  readonly asked: unknown;
  /** Left out while they stay the same. */
  readonly criteria?: Criteria;
  /** Its evidence has no items, since the slices brought those. */
  readonly reading: NamedSource & Reading;
  /** While this stays the same, the nodes need not be assessed again. */
  readonly clusterId: number;
  /** While this stays the same, nothing at all has changed. */
  readonly assessmentId: number;
}

/** The capture with other items for each of its kinds. */
export function withItems(capture: Capture, itemsOf: (name: KindName) => readonly unknown[]): Capture {
  const kinds = kindsIn(capture).map(([name, evidence]) => [name, { ...evidence, items: itemsOf(name) }] as const);
  return { ...capture, evidence: byKind(kinds) };
}

export function kindsIn(capture: Capture | null): [KindName, Evidence<unknown>][] {
  return Object.entries(capture?.evidence ?? {}) as [KindName, Evidence<unknown>][];
}
