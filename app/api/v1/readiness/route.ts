import { readinessParameters, readParameters } from "@/lib/api/parameters";
import { readinessOf } from "@/lib/assess/readiness";
import { refuseDowngrade } from "@/lib/assess/target";
import { shortName } from "@/lib/common/cluster-name";
import { toMarkdown } from "@/lib/export/markdown";
import { askReadiness } from "@/lib/server/routes/ask-readiness";
import { download, route } from "@/lib/server/routes/route";

export const GET = route(async ({ fleet, parameters }) => {
  const asked = readParameters(readinessParameters, parameters);
  const { view, question } = await askReadiness(fleet, asked);
  refuseDowngrade(asked.target, view.assessment?.facts.controlPlane);
  const readiness = readinessOf(view, question, fleet.criteria());
  if (asked.format === "json") return Response.json(readiness);
  return download(
    toMarkdown(readiness),
    "text/markdown",
    `skewboard-${shortName(view.name)}-${readiness.target ?? "readiness"}.md`,
  );
});
