import * as z from "zod";
import { parsedBy } from "@/lib/core/common/parsed-by";
import { listOf } from "@/lib/core/common/text";
import { dayOf } from "@/lib/core/history/time";
import { inventoryOf, rowsOf } from "@/lib/core/inventory/inventory";
import { parseKey } from "@/lib/core/inventory/parse-query";
import { filterRows, select } from "@/lib/core/inventory/query";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { toCsv } from "@/lib/core/report/csv";
import { facetOf, without } from "../screens/facet";
import { statusOf } from "../screens/fleet-status";
import { inventoryScreen } from "../screens/inventory-screen";
import { nodeDetail } from "../screens/node-detail";
import { bom, names, nodesParameters, queryParameters, time, toggle } from "./parameters";
import { downloadCsv, incompleteExport, Reply } from "./reply";
import { queryRoute, route } from "./route";
import { pageScopeOf, scopeOf } from "./scope";

const csvParameters = queryParameters.extend({
  bom,
  partial: toggle.describe("1 answers even though a selected cluster has no data"),
});

const inventoryParameters = nodesParameters.extend({
  inCluster: z.string().optional(),
  expand: z.enum(["all", "none"]).optional(),
  open: names,
  closed: names,
});

const facetParameters = queryParameters.extend({
  inCluster: z.string().optional(),
  facet: parsedBy(parseKey),
  find: z.string().optional(),
});

const nodeParameters = z.strictObject({ cluster: z.string().optional(), name: z.string(), at: time });

export const nodeRoutes = {
  "GET /api/v1/nodes": queryRoute(nodesParameters, async (fleet, asked) => {
    const { visible, query } = await scopeOf(fleet, asked);
    return inventoryOf(visible, query, asked);
  }),

  "GET /api/v1/nodes.csv": queryRoute(csvParameters, async (fleet, asked) => {
    const { selected, query } = await scopeOf(fleet, asked);
    const unread = selected.filter(({ cluster }) => !cluster).map(({ name }) => name);
    if (unread.length > 0 && !asked.partial)
      throw incompleteExport(`There is no data for ${listOf(unread)}`, "Try again.");
    const scope = selected.length === 1 ? shortName(selected[0]?.name ?? "") : "fleet";
    const day = asked.at ? `-${dayOf(asked.at.best)}` : "";
    const { body, headers } = downloadCsv(toCsv(selected, query), `skewboard-${scope}-nodes${day}`, asked);
    // A CSV has no place to say how many nodes a condition could not compare.
    return new Reply(body, { ...headers, "Skewboard-Uncompared": String(select(rowsOf(selected), query).uncompared) });
  }),

  // With `at`, the answer's `past` gives each cluster's status at that time.
  "GET /api/ui/inventory": queryRoute(inventoryParameters, async (fleet, asked) => {
    const { selected, query } = await pageScopeOf(fleet, asked);
    return { ...inventoryScreen(selected, query, asked), past: asked.at ? selected.map(statusOf) : null };
  }),

  "GET /api/ui/facet": queryRoute(facetParameters, async (fleet, { facet, find, ...asked }) => {
    const { selected, query } = await pageScopeOf(fleet, asked);
    return facetOf(filterRows(rowsOf(selected), without(query, facet)), facet, query.filters.get(facet), find);
  }),

  "GET /api/ui/node": route(nodeParameters, async (fleet, { cluster, name, at }) => {
    const store = fleet.selectOne(cluster);
    const [assessment = store.assessment()] = at ? await fleet.history.assessmentsAt([store], at) : [];
    return nodeDetail(assessment, name);
  }),
};
