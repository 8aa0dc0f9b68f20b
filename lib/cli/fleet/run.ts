import { kindsNeeded } from "@/lib/core/assess/examine";
import { fleetPlanOf } from "@/lib/core/assess/fleet-plan";
import { NEXT_MINOR, nextVerdictOf } from "@/lib/core/assess/next-verdict";
import { toHtml } from "@/lib/core/report/document/html";
import { toMarkdown } from "@/lib/core/report/document/markdown";
import { fleetReport, toFleetCsv } from "@/lib/core/report/fleet-exports";
import { EXIT } from "../exit-code";
import type { SharedOptions } from "../options";
import { judgeEach, readClusters } from "../read-clusters";
import { painterFor, print, printCsv, printJson } from "../terminal";
import { fleetTable } from "./table";

export interface FleetOptions extends SharedOptions {
  output: "table" | "csv" | "json" | "markdown" | "html";
}

export async function fleet(options: FleetOptions): Promise<number> {
  const { clusters, criteria } = await readClusters(options);
  const verdicts = await judgeEach(clusters, kindsNeeded(NEXT_MINOR, criteria), (assessment) =>
    nextVerdictOf(assessment, criteria),
  );
  const rows = fleetPlanOf(
    clusters.map(({ assessment }, index) => ({ assessment, verdict: verdicts[index] ?? null })),
    criteria,
  );
  const printers = {
    table: () => print(fleetTable(rows, painterFor(process.stdout))),
    csv: () => printCsv(toFleetCsv(rows)),
    json: () => printJson({ clusters: rows }),
    markdown: () => print(toMarkdown([fleetReport(rows, criteria.today)])),
    html: () => print(toHtml([fleetReport(rows, criteria.today)])),
  };
  await printers[options.output]();
  return clusters.every(({ assessment }) => assessment.capture) ? EXIT.success : EXIT.failure;
}
