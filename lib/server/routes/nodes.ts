import * as z from "zod";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { dayOf } from "@/lib/core/history/time";
import { inventoryOf, rowsOf } from "@/lib/core/inventory/inventory";
import { parseKey } from "@/lib/core/inventory/parse-query";
import { filterRows, select } from "@/lib/core/inventory/query";
import type { Inventory } from "@/lib/core/inventory/schema";
import { inventorySchema } from "@/lib/core/inventory/schema";
import { shortName } from "@/lib/core/platforms/cluster-name";
import { toCsv } from "@/lib/core/report/csv";
import type { Facet } from "../screens/facet";
import { facetOf, without } from "../screens/facet";
import { type ClusterStanding, statusOf } from "../screens/fleet-status";
import type { InventoryScreen } from "../screens/inventory-screen";
import { inventoryScreen } from "../screens/inventory-screen";
import type { NodeDetail } from "../screens/node-detail";
import { nodeDetail } from "../screens/node-detail";
import {
  csvParameters,
  nodesParameters,
  parsedBy,
  queryParameters,
  readParameters,
  readQuery,
  time,
} from "./parameters";
import { downloadCsv, Reply, type Route } from "./route";
import { pageScopeOf, scopeOf } from "./scope";

export const nodesRoute: Route<Inventory> = {
  docs: {
    summary: "A page of the inventory",
    parameters: nodesParameters,
    filters: true,
    json: ["Inventory", inventorySchema],
  },
  async answer({ fleet, parameters }) {
    const asked = readQuery(nodesParameters, parameters);
    const { visible, query } = await scopeOf(fleet, asked);
    return inventoryOf(visible, query, asked);
  },
};

export const nodesCsvRoute: Route<Reply> = {
  docs: { summary: "Every matching row", parameters: csvParameters, filters: true, text: "text/csv" },
  async answer({ fleet, parameters }) {
    const { bom, partial, ...asked } = readQuery(csvParameters, parameters);
    const { selected, query } = await scopeOf(fleet, asked);
    const unread = selected.filter(({ cluster }) => !cluster).map(({ name }) => name);
    if (unread.length > 0 && !partial) {
      throw new Problem(
        "incomplete",
        `There is no data for ${listOf(unread)}, so the export would be incomplete.`,
        "Try again, or add partial=1 for the rest.",
        503,
      );
    }
    const scope = selected.length === 1 ? shortName(selected[0]?.name ?? "") : "fleet";
    const day = asked.at ? `-${dayOf(asked.at.best)}` : "";
    const { body, headers } = downloadCsv(toCsv(selected, query), `skewboard-${scope}-nodes${day}`, { bom });
    // A CSV has no place to say how many nodes a condition could not compare.
    return new Reply(body, { ...headers, "Skewboard-Uncompared": String(select(rowsOf(selected), query).uncompared) });
  },
};

const inventoryParameters = nodesParameters.extend({
  inCluster: z.string().optional(),
  expand: z.enum(["all", "none"]).optional(),
  open: z.array(z.string()).default([]),
  closed: z.array(z.string()).default([]),
});

/** `past` is how each cluster stood at the time that was asked for. */
export const inventoryScreenRoute: Route<InventoryScreen & { past: ClusterStanding[] | null }> = {
  async answer({ fleet, parameters }) {
    const asked = readQuery(inventoryParameters, parameters);
    const { selected, query } = await pageScopeOf(fleet, asked);
    return { ...inventoryScreen(selected, query, asked), past: asked.at ? selected.map(statusOf) : null };
  },
};

const facetParameters = queryParameters.extend({
  inCluster: z.string().optional(),
  facet: parsedBy(parseKey),
  find: z.string().optional(),
});

export const facetRoute: Route<Facet> = {
  async answer({ fleet, parameters }) {
    const { facet, find, ...asked } = readQuery(facetParameters, parameters);
    const { selected, query } = await pageScopeOf(fleet, asked);
    return facetOf(filterRows(rowsOf(selected), without(query, facet)), facet, query.filters.get(facet), find);
  },
};

const nodeParameters = z.strictObject({ cluster: z.string().optional(), name: z.string(), at: time });

export const nodeDetailRoute: Route<NodeDetail> = {
  async answer({ fleet, parameters }) {
    const { cluster, name, at } = readParameters(nodeParameters, parameters);
    const tracked = fleet.selectOne(cluster);
    const [assessment = tracked.assessment()] = at ? await fleet.history.assessmentsAt([tracked], at) : [];
    return nodeDetail(assessment, name);
  },
};
