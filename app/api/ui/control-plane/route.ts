import * as z from "zod";
import { parsedBy, readParameters, toggle } from "@/lib/api/parameters";
import { assumedServer } from "@/lib/model/snapshot";
import { route } from "@/lib/server/routes/route";
import { parseControlPlane } from "@/lib/sources/file/control-plane";

const controlPlaneParameters = z.strictObject({
  cluster: z.string(),
  version: parsedBy(parseControlPlane),
  assumed: toggle,
});

export const POST = route(({ fleet, parameters }) => {
  const { cluster, version, assumed } = readParameters(controlPlaneParameters, parameters);
  fleet.selectOne(cluster).setServerVersion(assumed ? assumedServer(version) : version);
  return Response.json({});
});
