import * as z from "zod";
import { type AddonList, addonsSchema } from "@/lib/core/addons/schema";
import { standingOf } from "@/lib/core/addons/standing";
import { addonListOf, type ClusterWithAddons } from "@/lib/core/assess/addons";
import { parseTarget, refuseDowngrade } from "@/lib/core/assess/target";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { toAddonsCsv } from "@/lib/core/report/addons-csv";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Fleet } from "@/lib/runtime/fleet";
import { brieflyAwait } from "@/lib/runtime/patience";
import { type AddonsScreen, addonsScreen } from "../screens/addons-screen";
import { parsedBy, readParameters, toggle } from "./parameters";
import { downloadCsv, type Reply, type Route } from "./route";
import { clusterNames } from "./scope";

const addonsParameters = z.strictObject({
  cluster: z.array(z.string()).default([]).describe("Repeats; by default, all that are connected"),
  target: parsedBy(parseTarget).default("current").describe("A minor such as 1.35, next or current (the default)"),
  refresh: toggle.describe("1 reads the pods again, instead of a read up to five minutes old"),
});

const csvParameters = addonsParameters.extend({
  attention: toggle.describe("1 keeps only the clusters that need attention, or whose add-ons are not all known"),
  bom: toggle.describe("1 adds a byte-order mark, for Excel"),
  partial: toggle.describe("1 answers even though a selected cluster's pods were not all read"),
});

type Asked = z.output<typeof addonsParameters>;

function lastFound(cluster: ClusterStore): ClusterWithAddons {
  return { assessment: cluster.assessment(), found: cluster.results.addons };
}

function refuseDowngradeOfOne(clusters: readonly ClusterStore[], { target }: Asked): void {
  if (clusters.length === 1) refuseDowngrade(target, clusters[0]?.assessment().cluster?.controlPlane);
}

async function listFor(fleet: Fleet, asked: Asked): Promise<{ list: AddonList; clusters: ClusterStore[] }> {
  const clusters = fleet.select(clusterNames(fleet, asked.cluster));
  await fleet.background.findAddons(clusters, { again: asked.refresh });
  refuseDowngradeOfOne(clusters, asked);
  return { list: addonListOf(clusters.map(lastFound), asked.target, fleet.criteria().today), clusters };
}

export const addonsRoute: Route<AddonList> = {
  docs: { summary: "The add-ons, against their ranges", parameters: addonsParameters, json: ["Addons", addonsSchema] },
  answer: async ({ fleet, parameters }) => (await listFor(fleet, readParameters(addonsParameters, parameters))).list,
};

function ofClustersNeedingAttention({ addons, gaps }: AddonList): AddonList["addons"] {
  const troubled = [...gaps, ...addons.filter((addon) => standingOf(addon) === "attention")];
  const names = new Set(troubled.map(({ cluster }) => cluster));
  return addons.filter(({ cluster }) => names.has(cluster));
}

export const addonsCsvRoute: Route<Reply> = {
  docs: { summary: "Every add-on", parameters: csvParameters, text: "text/csv" },
  async answer({ fleet, parameters }) {
    const asked = readParameters(csvParameters, parameters);
    const { list, clusters } = await listFor(fleet, asked);
    if (list.gaps.length > 0 && !asked.partial) {
      throw new Problem(
        "incomplete",
        `The pods of ${listOf(list.gaps.map(({ cluster }) => cluster))} were not all read, so the export would be incomplete.`,
        `${list.gaps[0]?.reason} Add partial=1 for the rest.`,
        503,
      );
    }
    const scope = clusters.length === 1 ? shortName(clusters[0]?.source.name ?? "") : "fleet";
    const listed = asked.attention ? ofClustersNeedingAttention(list) : list.addons;
    return downloadCsv(toAddonsCsv(listed), `skewboard-${scope}-addons`, asked);
  },
};

export const addonsScreenRoute: Route<AddonsScreen> = {
  async answer({ fleet, parameters }) {
    const asked = readParameters(addonsParameters, parameters);
    // As on every page, naming no cluster means those that the server was started on.
    const names = asked.cluster.length > 0 ? asked.cluster : fleet.options.chosen.map(({ name }) => name);
    const clusters = fleet.select(clusterNames(fleet, names));
    const reading = new Set(clusters);
    const find = (cluster: ClusterStore): Promise<unknown> =>
      fleet.background.findAddons([cluster], { again: asked.refresh }).finally(() => reading.delete(cluster));
    await brieflyAwait(Promise.all(clusters.map(find)));
    refuseDowngradeOfOne(clusters, asked);
    const withAddons = clusters.map((cluster) => ({ ...lastFound(cluster), reading: reading.has(cluster) }));
    return addonsScreen(withAddons, asked.target, fleet.criteria().today);
  },
};
