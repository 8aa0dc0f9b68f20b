// What the server tells a judging thread. The thread keeps what it was sent, so only changes follow.
import type { Criteria } from "@/lib/core/assess/criteria";
import { byKind, type Capture } from "@/lib/core/evidence/capture";
import type { NamedSource, Reading } from "@/lib/core/evidence/reading";
import type { KindName } from "@/lib/core/evidence/registry";
import type { Evidence } from "@/lib/core/model/evidence";

/** A batch of one kind's items. Long lists are sent in several slices. */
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
  /** Left out if the criteria are the same as in the previous order. */
  readonly criteria?: Criteria;
  /** The reading with empty lists, since the items were sent ahead as slices. */
  readonly reading: NamedSource & Reading;
  /** If this is the same as in the previous order, the nodes need not be assessed again. */
  readonly clusterId: number;
  /** If this is the same as in the previous order, the whole assessment is reused. */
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
