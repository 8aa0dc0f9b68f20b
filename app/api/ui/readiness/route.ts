import { readinessParameters, readParameters } from "@/lib/api/parameters";
import { readinessScreen } from "@/lib/dashboard/readiness-screen";
import { askReadiness } from "@/lib/server/routes/ask-readiness";
import { route } from "@/lib/server/routes/route";

export const GET = route(async ({ fleet, parameters }) => {
  const { view, question } = await askReadiness(fleet, readParameters(readinessParameters, parameters));
  return Response.json(readinessScreen(view, question, fleet.criteria()));
});
