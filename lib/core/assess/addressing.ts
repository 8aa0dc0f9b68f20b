// The settings may name a cluster by its alias or its short name. This resolves those to the cluster's full name.
import { listOf } from "@/lib/core/common/text";
import type { ClusterSettings } from "@/lib/core/model/cluster-settings";
import type { Waiver } from "@/lib/core/model/finding";
import { clustersCalled } from "@/lib/core/platforms/cluster-name";
import type { Criteria } from "./criteria";

type Addressed = Pick<Criteria, "waivers" | "clusters">;

export function addressed({ waivers, clusters }: Addressed, names: readonly string[]): Addressed {
  return {
    waivers: waivers.map((waiver) => addressWaiver(waiver, names, clusters)),
    clusters: clusters.map((settings) => {
      const [context, ...others] = clustersCalled(settings.context, names, []);
      return context !== undefined && others.length === 0 ? { ...settings, context } : settings;
    }),
  };
}

function addressWaiver(waiver: Waiver, names: readonly string[], settings: readonly ClusterSettings[]): Waiver {
  if (waiver.cluster === undefined) return waiver;
  const [cluster, ...others] = clustersCalled(waiver.cluster, names, settings);
  if (cluster === undefined) return { ...waiver, misaddressed: `which is none of ${listOf(names)}` };
  if (others.length === 0) return { ...waiver, cluster };
  return { ...waiver, misaddressed: `which could be ${listOf([cluster, ...others])}. Give the whole name` };
}

/**
 * A notice for the entries under `clusters` in the settings that match no cluster. Aliases must have been resolved
 * first.
 */
export function strayClusterNotices({ clusters }: Addressed, names: readonly string[]): string[] {
  const strays = clusters.map(({ context }) => context).filter((context) => !names.includes(context));
  return strays.length === 0 ? [] : [`The settings name ${listOf(strays)}, but no single cluster here is called that.`];
}
