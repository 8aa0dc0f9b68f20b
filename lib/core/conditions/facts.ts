import type { KubeProxy } from "@/lib/core/model/kube-proxy";
import type { Traits } from "@/lib/core/model/traits";
import type { Day } from "@/lib/core/reference/types";
import type { Truth } from "./condition";

/** All that a condition can ask of a node. */
export interface NodeFacts {
  readonly traits: Traits;
  readonly kubeProxy: KubeProxy;
  /** Ages are counted up to this day. */
  readonly today: Day;
  readonly createdAt?: string | null;
  isExposedTo?(advisory: string): Truth;
}
