import { Command } from "@commander-js/extra-typings";
import { exposureReportOf } from "@/lib/core/history/exposure/exposures";
import { termsOf } from "@/lib/core/history/exposure/terms";
import {
  type AdvisoriesAnswer,
  readableAnswer,
  toAdvisoriesCsv,
  toAdvisoriesMarkdown,
} from "@/lib/core/report/exposures";
import { advisoryListIn, episodesOfEach } from "@/lib/history/exposure";
import { EXIT } from "../exit-code";
import { type Layout, layoutOf, proseWriter } from "../layout";
import { withPasts } from "../open-history";
import { type OptionsOf, outputOption, withSharedOptions } from "../options";
import { readClusters } from "../read-clusters";
import { type Column, narrowOrWide, type TableFormat } from "../table";
import { print, printCsv, printJson } from "../terminal";

export const command = withSharedOptions(
  new Command("advisories")
    .description("print which nodes are exposed to advisories, their deadlines, and when each was fixed")
    .argument("[id]", "one advisory, for each node that is or was exposed to it")
    .addOption(outputOption("table", "wide", "csv", "json", "markdown")),
);

export const examples = [
  "skewboard advisories --all-contexts",
  "skewboard advisories CVE-2026-53488 -o csv > evidence.csv",
];

const WIDE_ONLY = ["Published", "Oldest exposure", "Pool", "Since (UTC)", "Until (UTC)", "Ran"];

export async function run(options: OptionsOf<typeof command>, id?: string): Promise<number> {
  const { clusters: read, labels, criteria } = await readClusters(options);
  const terms = id === undefined ? null : termsOf(id, criteria);
  const clusters = await withPasts(read, criteria);
  const answer = terms
    ? exposureReportOf(terms, await episodesOfEach(clusters, terms, criteria), Date.now())
    : await advisoryListIn(clusters, criteria, Date.now());

  if (options.output === "json") await printJson(answer);
  else if (answer.clusters.length === 0) return EXIT.failure;
  else if (options.output === "csv") await printCsv(toAdvisoriesCsv(answer));
  else if (options.output === "markdown") await print(toAdvisoriesMarkdown(answer));
  else await print(asText(answer, labels, options.output, layoutOf(process.stdout)));
  return answer.unread.length === 0 ? EXIT.success : EXIT.failure;
}

function asText(
  answer: AdvisoriesAnswer,
  labels: ReadonlyMap<string, string>,
  format: TableFormat,
  layout: Layout,
): string {
  const { headline, details, rows } = readableAnswer(answer, (cluster) => labels.get(cluster) ?? cluster);
  const [titles = [], ...body] = rows;
  const wideOnly = labels.size > 1 ? WIDE_ONLY : ["Cluster", ...WIDE_ONLY];
  const columns = titles.map(
    (title, index): Column<readonly string[]> => ({
      title,
      text: (cells) => cells[index] ?? null,
      wideOnly: wideOnly.includes(title),
    }),
  );
  const prose = proseWriter(layout);
  return [
    ...narrowOrWide(format, columns, body, layout),
    ...prose("", `${headline}.`, "bold"),
    ...details.flatMap((detail) => prose("", detail)),
    ...answer.notes.flatMap((text) => prose("", text, "dim")),
    "",
  ].join("\n");
}
