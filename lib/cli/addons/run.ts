import { addonsFoundIn } from "@/lib/core/addons/found";
import { addonListOf, type ClusterWithAddons } from "@/lib/core/assess/addons";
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

  const foundInEach = await judgeEach(
    clusters,
    ["pods"],
    ({ capture, cluster }) => capture && cluster && addonsFoundIn(capture, cluster.platform, criteria.addons),
  );
  const withAddons = clusters.map(
    ({ assessment }, index): ClusterWithAddons => ({ assessment, found: foundInEach[index] ?? null }),
  );
  for (const { assessment, found } of withAddons) {
    const { name } = assessment;
    if (found?.state === "partial") tell(`note: ${name}: other add-ons may run there. ${found.reason}`);
    if (found?.state === "missing") {
      tellProblem(
        { code: "no-pods", message: "Add-ons are found from pods, and none were read.", hint: found.reason },
        name,
      );
    }
  }

  const list = addonListOf(withAddons, target, criteria.today);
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
