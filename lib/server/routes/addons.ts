import * as z from "zod";
import type { AddonList } from "@/lib/core/addons/schema";
import { standingOf } from "@/lib/core/addons/standing";
import { addonListOf, type ClusterWithAddons } from "@/lib/core/assess/addons";
import { parseTarget, refuseDowngrade } from "@/lib/core/assess/target";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { listOf } from "@/lib/core/common/text";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { toAddonsCsv } from "@/lib/core/report/addons-csv";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Fleet } from "@/lib/runtime/fleet";
import { brieflyAwait } from "@/lib/runtime/patience";
import { addonsScreen } from "../screens/addons-screen";
import { bom, clusters, toggle } from "./parameters";
import { downloadCsv, incompleteExport } from "./reply";
import { route } from "./route";
import { orThoseAtStart, selectClusters } from "./scope";

const addonsParameters = z.strictObject({
  cluster: clusters,
  target: parsedBy(parseTarget).default("current").describe("A minor such as 1.35, next or current (the default)"),
  refresh: toggle.describe("1 reads the pods again, instead of a read up to five minutes old"),
});

const csvParameters = addonsParameters.extend({
  attention: toggle.describe("1 keeps only the clusters that need attention, or whose add-ons are not all known"),
  bom,
  partial: toggle.describe("1 answers even though a selected cluster's pods were not all read"),
});

type Asked = z.output<typeof addonsParameters>;

export const addonRoutes = {
  "GET /api/v1/addons": route(addonsParameters, (fleet, asked) =>
    listFor(fleet, selectClusters(fleet, asked.cluster), asked),
  ),

  "GET /api/v1/addons.csv": route(csvParameters, async (fleet, asked) => {
    const selected = selectClusters(fleet, asked.cluster);
    const list = await listFor(fleet, selected, asked);
    if (list.gaps.length > 0 && !asked.partial) {
      const unread = listOf(list.gaps.map(({ cluster }) => cluster));
      throw incompleteExport(`The pods of ${unread} were not all read`, list.gaps[0]?.reason);
    }
    const scope = selected.length === 1 ? shortName(selected[0]?.source.name ?? "") : "fleet";
    const listed = asked.attention ? ofClustersNeedingAttention(list) : list.addons;
    return downloadCsv(toAddonsCsv(listed), `skewboard-${scope}-addons`, asked);
  }),

  "GET /api/ui/addons": route(addonsParameters, async (fleet, asked) => {
    const selected = selectClusters(fleet, orThoseAtStart(fleet, asked.cluster));
    const reading = new Set(selected);
    const find = (cluster: ClusterStore): Promise<unknown> =>
      fleet.background.findAddons([cluster], { again: asked.refresh }).finally(() => reading.delete(cluster));
    await brieflyAwait(Promise.all(selected.map(find)));
    refuseDowngradeOfOne(selected, asked);
    const withAddons = selected.map((cluster) => ({ ...lastFound(cluster), reading: reading.has(cluster) }));
    return addonsScreen(withAddons, asked.target, fleet.criteria().today);
  }),
};

function lastFound(cluster: ClusterStore): ClusterWithAddons {
  return { assessment: cluster.assessment(), found: cluster.results.addons };
}

function refuseDowngradeOfOne(selected: readonly ClusterStore[], { target }: Asked): void {
  if (selected.length === 1) refuseDowngrade(target, selected[0]?.assessment().cluster?.controlPlane);
}

async function listFor(fleet: Fleet, selected: readonly ClusterStore[], asked: Asked): Promise<AddonList> {
  await fleet.background.findAddons(selected, { again: asked.refresh });
  refuseDowngradeOfOne(selected, asked);
  return addonListOf(selected.map(lastFound), asked.target, fleet.criteria().today);
}

function ofClustersNeedingAttention({ addons, gaps }: AddonList): AddonList["addons"] {
  const troubled = [...gaps, ...addons.filter((addon) => standingOf(addon) === "attention")];
  const names = new Set(troubled.map(({ cluster }) => cluster));
  return addons.filter(({ cluster }) => names.has(cluster));
}
