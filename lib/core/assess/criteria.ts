import type { DeclaredAdvisory, PatchWindows, Standard } from "@/lib/core/conditions/declared";
import { type ClusterSettings, settingsOf } from "@/lib/core/model/cluster-settings";
import type { Waiver } from "@/lib/core/model/finding";
import type { PolicyChoice } from "@/lib/core/model/skew";
import type { Catalogue } from "@/lib/core/reference/addons/catalogue";
import type { Day, Lifecycle } from "@/lib/core/reference/types";
import type { Situation } from "@/lib/core/rules/rule";

/**
 * Everything besides the cluster that a judgement depends on. It is plain data, so it can be sent to a worker thread.
 */
export interface Criteria {
  readonly poolLabels: readonly string[];
  /** The pools to drain first, in this order. */
  readonly poolOrder: readonly string[];
  /** The labels whose value names an owner. If an object has several, the first in this list wins. */
  readonly ownerLabels: readonly string[];
  readonly policy: PolicyChoice;
  readonly skip: readonly string[];
  readonly waivers: readonly Waiver[];
  readonly clusters: readonly ClusterSettings[];
  readonly lifecycle: Lifecycle;
  /** The bundled add-ons, and those that the settings declare. */
  readonly addons: Catalogue;
  readonly standards: readonly Standard[];
  /** The advisories that the settings declare. */
  readonly advisories: readonly DeclaredAdvisory[];
  readonly patchWithinDays: PatchWindows;
  readonly today: Day;
  /** The paths of the kubeconfig files, for the plan's commands. Left out if other people may read the plan. */
  readonly kubeconfig?: readonly string[];
}

type ClusterCriteria = Pick<
  Situation,
  "lifecycle" | "extendedSupport" | "addons" | "standards" | "advisories" | "today"
>;

/** The part of the criteria that rules see, as it holds for this cluster. */
export function criteriaFor(cluster: string, criteria: Criteria): ClusterCriteria {
  const { lifecycle, addons, advisories, today } = criteria;
  const { extendedSupport, tags } = settingsOf(criteria.clusters, cluster);
  const standards = criteria.standards.filter((standard) =>
    Object.entries(standard.tags).every(([key, value]) => tags[key] === value),
  );
  return { lifecycle, extendedSupport, addons, standards, advisories, today };
}
