import { surveyOf } from "@/lib/core/addons/survey";
import { addonListOf, type Surveyed } from "@/lib/core/assess/addons";
import { refuseDowngrade, type TargetChoice } from "@/lib/core/assess/target";
import { displayNames } from "@/lib/core/platforms/cluster-name";
import { toAddonsCsv } from "@/lib/core/report/addons-csv";
import { EXIT } from "../exit-code";
import type { SharedOptions } from "../options";
import { judgeEach, readClusters } from "../read-clusters";
import { painterFor, print, printCsv, printJson, tell, tellProblem } from "../terminal";
import { addonsTable } from "./table";

export interface AddonsOptions extends SharedOptions {
  target: TargetChoice;
  output: "table" | "csv" | "json";
}

export async function addons(options: AddonsOptions): Promise<number> {
  const { target, output } = options;
  const { clusters, criteria } = await readClusters(options);
  if (clusters.length === 1) refuseDowngrade(target, clusters[0]?.assessment.cluster?.controlPlane);

  const surveys = await judgeEach(
    clusters,
    ["pods"],
    ({ capture, cluster }) => capture && cluster && surveyOf(capture, cluster.platform, criteria.addons),
  );
  const surveyed = clusters.map(({ assessment }, index): Surveyed => ({ assessment, survey: surveys[index] ?? null }));
  for (const { assessment, survey } of surveyed) {
    const { name } = assessment;
    if (survey?.state === "partial") tell(`note: ${name}: other add-ons may run there. ${survey.reason}`);
    if (survey?.state === "missing") {
      tellProblem(
        { code: "no-pods", message: "Add-ons are found from pods, and none were read.", hint: survey.reason },
        name,
      );
    }
  }

  const list = addonListOf(surveyed, target, criteria.today);
  const unread = list.gaps.filter(({ state }) => state === "missing").length;
  const labels = displayNames(
    clusters.map(({ source }) => source.name),
    criteria.clusters,
  );
  if (output === "json") await printJson(list);
  else if (unread < clusters.length && output === "csv") await printCsv(toAddonsCsv(list.addons));
  else if (unread < clusters.length) await print(addonsTable(list, labels, painterFor(process.stdout)));
  return unread === 0 ? EXIT.success : EXIT.failure;
}
