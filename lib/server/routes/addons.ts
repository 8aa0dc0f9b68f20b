import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { type AddonList, addonsSchema } from "@/lib/core/addons/schema";
import { addonListOf } from "@/lib/core/assess/addons";
import { parseTarget, refuseDowngrade } from "@/lib/core/assess/target";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { toAddonsCsv } from "@/lib/core/report/addons-csv";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Fleet } from "@/lib/runtime/fleet";
import { isBeingSurveyed, lastSurveyed, refreshSurvey } from "@/lib/runtime/surveys";
import { type AddonsScreen, addonsScreen } from "../screens/addons-screen";
import { parsedBy, readParameters, toggle } from "./parameters";
import { download, type Reply, type Route } from "./route";
import { clusterNames } from "./scope";

/** Add-ons change seldom, and the page and its export should show the same read. */
const FRESH_MS = 300_000;
/** The page gets what has been read by then, and asks again for the rest. */
const PAGE_WAITS_MS = 700;

const addonsParameters = z.strictObject({
  cluster: z.array(z.string()).default([]).describe("Repeats; by default, all that are connected"),
  target: parsedBy(parseTarget).default("current").describe("A minor such as 1.35, next or current (the default)"),
  refresh: toggle.describe("1 reads the pods again, instead of a read up to five minutes old"),
});

const csvParameters = addonsParameters.extend({
  bom: toggle.describe("1 adds a byte-order mark, for Excel"),
  partial: toggle.describe("1 answers even though a selected cluster's pods were not all read"),
});

type Asked = z.output<typeof addonsParameters>;

async function surveyAll(clusters: readonly ClusterStore[], { target, refresh }: Asked): Promise<void> {
  await Promise.all(clusters.map((cluster) => refreshSurvey(cluster, refresh ? 0 : FRESH_MS)));
  if (clusters.length === 1) refuseDowngrade(target, clusters[0]?.assessment().cluster?.controlPlane);
}

async function listFor(fleet: Fleet, asked: Asked): Promise<{ list: AddonList; clusters: ClusterStore[] }> {
  const clusters = fleet.select(clusterNames(fleet, asked.cluster));
  await surveyAll(clusters, asked);
  return { list: addonListOf(clusters.map(lastSurveyed), asked.target, fleet.criteria().today), clusters };
}

export const addonsRoute: Route<AddonList> = {
  docs: { summary: "The add-ons, against their ranges", parameters: addonsParameters, json: ["Addons", addonsSchema] },
  answer: async ({ fleet, parameters }) => (await listFor(fleet, readParameters(addonsParameters, parameters))).list,
};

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
    return download(
      (asked.bom ? "\ufeff" : "") + toAddonsCsv(list.addons),
      "text/csv",
      `skewboard-${scope}-addons.csv`,
    );
  },
};

export const addonsScreenRoute: Route<AddonsScreen> = {
  async answer({ fleet, parameters }) {
    const asked = readParameters(addonsParameters, parameters);
    // As on every page, naming no cluster means those that the server was started on.
    const names = asked.cluster.length > 0 ? asked.cluster : fleet.options.chosen.map(({ name }) => name);
    const clusters = fleet.select(clusterNames(fleet, names));
    await Promise.race([surveyAll(clusters, asked), sleep(PAGE_WAITS_MS, undefined, { ref: false })]);
    const surveyed = clusters.map((cluster) => ({ ...lastSurveyed(cluster), reading: isBeingSurveyed(cluster) }));
    return addonsScreen(surveyed, asked.target, fleet.criteria().today);
  },
};
