import * as z from "zod";
import { readParameters } from "@/lib/api/parameters";
import { ROLLED_KEYS } from "@/lib/rollout/history";
import { rolloutOf } from "@/lib/rollout/progress";
import { route } from "@/lib/server/routes/route";

const rolloutParameters = z.strictObject({ cluster: z.string(), follow: z.enum(ROLLED_KEYS) });

export const GET = route(({ fleet, parameters }) => {
  const { cluster: name, follow } = readParameters(rolloutParameters, parameters);
  const cluster = fleet.selectOne(name);
  const { assessment } = cluster.view();
  return Response.json(assessment && rolloutOf(assessment.facts, cluster.history, follow, Date.now()));
});
