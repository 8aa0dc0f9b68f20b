// The reads and evidence that a cluster's store hands out, each stamped so that its age can be checked later.
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Capture } from "@/lib/core/evidence/capture";
import type { KindName } from "@/lib/core/evidence/registry";
import type { ReadTimes } from "./ages";

/** One read of kinds that are not followed, such as the pods. */
export interface Read {
  readonly capture: Capture;
  readonly times: ReadTimes;
  /** Orders the start of this read among other events. It comes from `nextSerial()`. */
  readonly serial: number;
}

/** Describes some evidence, so that a result can be checked for staleness without keeping the evidence in memory. */
export interface Stamp {
  /** Orders the taking of this evidence among other events. It comes from `nextSerial()`. */
  readonly serial: number;
  /** Differs whenever anything in the evidence but `observedAt` does. */
  readonly revision: string;
  /** The id of the parsed cluster, which changes with the nodes, the control plane or the day. */
  readonly inventory: number | null;
  /** The kinds that were read beyond the inventory's, and when. */
  readonly kinds: readonly KindName[];
  readonly read: ReadTimes;
  readonly state: Assessment["state"];
  readonly outages: number;
}

export type Stamped<Value> = Value & { readonly stamp: Stamp };
