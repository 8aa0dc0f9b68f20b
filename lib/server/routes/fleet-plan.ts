import * as z from "zod";
import { fleetPlanOf, mayBelongTo } from "@/lib/core/assess/fleet-plan";
import type { FleetRow } from "@/lib/core/assess/fleet-schema";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { settingsOf } from "@/lib/core/model/cluster-settings";
import { fleetReport, toFleetCsv } from "@/lib/core/report/fleet-exports";
import { fleetFileName, hasTags, parseTag, rowsInView, toFleetJson } from "@/lib/core/report/fleet-view";
import type { ClusterStore } from "@/lib/runtime/cluster-store";
import type { Fleet } from "@/lib/runtime/fleet";
import { nextSerial } from "@/lib/runtime/identity";
import { brieflyAwait } from "@/lib/runtime/patience";
import { bom, clusters, names, reportFormat, toggle } from "./parameters";
import { downloadCsv, downloadReports } from "./reply";
import { route } from "./route";
import { clusterNames, selectClusters } from "./scope";

const common = z.strictObject({
  cluster: clusters,
  owner: z.string().min(1).optional().describe("Only the clusters of this owner"),
  tag: z.array(parsedBy(parseTag)).default([]).describe("KEY=VALUE; repeats"),
  groupBy: z.string().min(1).optional().describe("A tag's key"),
  refresh: toggle.describe("1 judges each cluster again, instead of a verdict up to five minutes old"),
});

export const fleetPlanRoutes = {
  "GET /api/v1/fleet": route(common.extend({ format: reportFormat }), async (fleet, asked) => {
    const rows = await judgedRows(fleet, asked);
    if (asked.format === "json") return toFleetJson(rows, asked);
    return downloadReports([fleetReport(rows, fleet.criteria().today, asked)], asked.format, fleetFileName(asked));
  }),

  "GET /api/v1/fleet.csv": route(common.extend({ bom }), async (fleet, asked) =>
    downloadCsv(toFleetCsv(await judgedRows(fleet, asked), asked), fleetFileName(asked), asked),
  ),

  // Starts judging the clusters whose verdicts are due, most urgent first, and soon answers with what is ready.
  "GET /api/ui/fleet-plan": route(z.object({ cluster: names }), async (fleet, asked) => {
    const named = clusterNames(fleet, asked.cluster).flatMap((name) => fleet.find(name));
    const shown = [...new Set([...fleet.listed, ...named])];
    const since = nextSerial();
    const open = new Map(shown.filter(({ isOpen }) => isOpen).map((cluster) => [cluster.source.name, cluster]));
    const byUrgency = rowsOf(fleet, shown).flatMap(({ cluster }) => open.get(cluster) ?? []);
    await brieflyAwait(fleet.background.judgeWhileOnScreen(byUrgency));
    return { rows: rowsOf(fleet, shown, since), today: fleet.criteria().today };
  }),
};

function rowsOf(fleet: Fleet, stores: readonly ClusterStore[], since?: number): FleetRow[] {
  const judged = stores.map((each) => ({ assessment: each.assessment(), verdict: each.results.verdict(since) }));
  return fleetPlanOf(judged, fleet.criteria());
}

async function judgedRows(fleet: Fleet, asked: z.output<typeof common>): Promise<FleetRow[]> {
  const criteria = fleet.criteria();
  const stores = selectClusters(fleet, asked.cluster).filter(({ source }) => {
    const settings = settingsOf(criteria.clusters, source.name);
    return hasTags(settings, asked.tag) && mayBelongTo(asked.owner, settings.tags, criteria);
  });
  const since = nextSerial();
  await fleet.background.judge(stores, { again: asked.refresh });
  return rowsInView(rowsOf(fleet, stores, since), asked);
}
