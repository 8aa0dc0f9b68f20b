import * as z from "zod";
import { nodesParameters, readQuery } from "@/lib/api/parameters";
import { inventoryScreen } from "@/lib/dashboard/inventory-screen";
import { route } from "@/lib/server/routes/route";
import { scopeOf } from "@/lib/server/routes/scope";

const screenParameters = nodesParameters.extend({
  expand: z.enum(["all", "none"]).optional(),
  open: z.array(z.string()).default([]),
  closed: z.array(z.string()).default([]),
});

export const GET = route(({ fleet, parameters }) => {
  const { query, ...window } = readQuery(screenParameters, parameters);
  return Response.json(inventoryScreen(scopeOf(fleet, query).selected, query, window));
});
