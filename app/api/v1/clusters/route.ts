import { noParameters, readParameters } from "@/lib/api/parameters";
import { toCluster } from "@/lib/query/inventory";
import { route } from "@/lib/server/routes/route";

export const GET = route(({ fleet, parameters }) => {
  readParameters(noParameters, parameters);
  return Response.json({ clusters: fleet.listed.map((cluster) => toCluster(cluster.view())) });
});
