import { Command } from "@commander-js/extra-typings";
import type { Criteria } from "@/lib/core/assess/criteria";
import { isProblem } from "@/lib/core/common/problem";
import { exposureReportOf } from "@/lib/core/history/exposure/exposures";
import { termsOf } from "@/lib/core/history/exposure/terms";
import {
  type AdvisoriesAnswer,
  readableAnswer,
  toAdvisoriesCsv,
  toAdvisoriesMarkdown,
} from "@/lib/core/report/exposures";
import { historyFile } from "@/lib/history/database/open";
import { HistoryStore } from "@/lib/history/database/store";
import { advisoryListIn, type ClusterWithPast, episodesOfEach } from "@/lib/history/exposure";
import { pastCalled, pastOfContext } from "@/lib/history/find-past";
import { EXIT } from "../exit-code";
import { type Layout, layoutOf, proseWriter } from "../layout";
import { openHistoryOf } from "../open-history";
import { examples, type OptionsOf, outputOption, withSharedOptions } from "../options";
import { type ReadCluster, readClusters } from "../read-clusters";
import { type Column, narrowOrWide, type TableFormat } from "../table";
import { note, print, printCsv, printJson } from "../terminal";

export const command = withSharedOptions(
  new Command("advisories")
    .description("print which nodes are exposed to advisories, by when they must be fixed, and when each was")
    .argument("[id]", "one advisory, for each node that is or was exposed to it")
    .addOption(outputOption("table", "wide", "csv", "json", "markdown"))
    .addHelpText(
      "after",
      examples("skewboard advisories --all-contexts", "skewboard advisories CVE-2026-53488 -o csv > evidence.csv"),
    ),
);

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

/** Listing who is exposed now needs no history, so a history that cannot be opened only gives a note. */
async function withPasts(clusters: readonly ReadCluster[], criteria: Criteria): Promise<ClusterWithPast[]> {
  const sources = clusters.map(({ source }) => source);
  let store: HistoryStore | null = null;
  try {
    if (sources.some(({ kind }) => kind === "sample")) store = await openHistoryOf(sources, criteria);
    else if (sources.some(({ kind }) => kind === "live")) store = await HistoryStore.forReading(historyFile());
  } catch (error) {
    if (!isProblem(error)) throw error;
    note(`History was not read. ${error.message}`);
  }
  return clusters.map(({ assessment }) => {
    const { name, kind, capture } = assessment;
    if (!store || !capture) return { assessment, past: null };
    return { assessment, past: kind === "sample" ? pastCalled(store, name) : pastOfContext(store, name, capture) };
  });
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
