import { parsedBy, queryParameters, readQuery } from "@/lib/api/parameters";
import { facetOf, without } from "@/lib/dashboard/facet";
import { rowsOf } from "@/lib/query/inventory";
import { parseKey } from "@/lib/query/parse-query";
import { filterRows } from "@/lib/query/query";
import { route } from "@/lib/server/routes/route";
import { scopeOf } from "@/lib/server/routes/scope";

const facetParameters = queryParameters.extend({ facet: parsedBy(parseKey) });

export const GET = route(({ fleet, parameters }) => {
  const { query, facet } = readQuery(facetParameters, parameters);
  const rows = rowsOf(scopeOf(fleet, query).selected);
  return Response.json(facetOf(filterRows(rows, without(query, "cluster", facet)), facet));
});
