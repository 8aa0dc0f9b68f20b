// What the server and a judging thread tell each other. The thread keeps what it was sent, so only changes follow.
import type { Criteria } from "@/lib/core/assess/criteria";
import type { ProblemDetail } from "@/lib/core/common/problem";
import type { NamedSource, Reading } from "@/lib/core/evidence/reading";
import type { KindName } from "@/lib/core/evidence/registry";

/** A part of one kind's items. */
export interface Slice {
  readonly type: "slice";
  readonly name: KindName;
  /** The first slice starts a new list. */
  readonly isFirst: boolean;
  /** For the inventory's kinds, an unchanged item is sent as its index in the previous list. */
  readonly items: readonly unknown[];
}

export interface Order {
  readonly type: "order";
  /** An index in `JOBS`. */
  readonly job: number;
  readonly asked: unknown;
  /** Its evidence has no items, since the slices brought those. */
  readonly reading: NamedSource & Reading;
  /** While this stays the same, the nodes need not be assessed again. */
  readonly clusterId: number;
  /** While this stays the same, nothing at all has changed. */
  readonly assessmentId: number;
}

export type ToThread = Slice | Order | { readonly type: "criteria"; readonly criteria: Criteria };

export type FromThread = { readonly result: unknown } | { readonly problem: ProblemDetail; readonly status: number };
