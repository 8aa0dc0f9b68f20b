import * as z from "zod";
import { readParameters } from "@/lib/api/parameters";
import { nodeDetail } from "@/lib/dashboard/node-detail";
import { route } from "@/lib/server/routes/route";

const nodeParameters = z.strictObject({ cluster: z.string().optional(), name: z.string() });

export const GET = route(({ fleet, parameters }) => {
  const { cluster, name } = readParameters(nodeParameters, parameters);
  return Response.json(nodeDetail(fleet.selectOne(cluster).view(), name));
});
