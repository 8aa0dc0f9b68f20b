import type { ClusterSettings } from "@/lib/core/model/cluster-settings";
import type { Waiver } from "@/lib/core/model/finding";
import type { PolicyChoice } from "@/lib/core/model/skew";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import type { Day, Lifecycle } from "@/lib/core/reference/types";

/** Everything besides the cluster that a judgement depends on. It holds no function, so that a thread can be sent it. */
export interface Criteria {
  readonly poolLabels: readonly string[];
  readonly policy: PolicyChoice;
  readonly skip: readonly string[];
  readonly waivers: readonly Waiver[];
  readonly clusters: readonly ClusterSettings[];
  readonly lifecycle: Lifecycle;
  /** The bundled add-ons, and those that the settings declare. */
  readonly addons: Catalogue;
  readonly today: Day;
}
