import type { Criteria } from "@/lib/core/assess/criteria";
import { isProblem } from "@/lib/core/common/problem";
import { exposureReportOf } from "@/lib/core/history/exposure/exposures";
import { termsOf } from "@/lib/core/history/exposure/terms";
import { displayNames } from "@/lib/core/platforms/cluster-name";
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
import { aligned } from "../aligned";
import { EXIT } from "../exit-code";
import { openHistoryOf } from "../open-history";
import type { SharedOptions } from "../options";
import { type ReadCluster, readClusters } from "../read-clusters";
import { painterFor, print, printCsv, printJson, tell } from "../terminal";

export interface AdvisoriesOptions extends SharedOptions {
  output: "table" | "csv" | "json" | "markdown";
}

export async function advisories(id: string | undefined, options: AdvisoriesOptions): Promise<number> {
  const { clusters: read, criteria } = await readClusters(options);
  const terms = id === undefined ? null : termsOf(id, criteria);
  const clusters = await withPasts(read, criteria);
  const answer = terms
    ? exposureReportOf(terms, await episodesOfEach(clusters, terms, criteria), Date.now())
    : await advisoryListIn(clusters, criteria, Date.now());

  if (options.output === "json") await printJson(answer);
  else if (answer.clusters.length === 0) return EXIT.failure;
  else if (options.output === "csv") await printCsv(toAdvisoriesCsv(answer));
  else if (options.output === "markdown") await print(toAdvisoriesMarkdown(answer));
  else await print(asText(answer, criteria));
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
    tell(`note: History was not read. ${error.message}`);
  }
  return clusters.map(({ assessment }) => {
    const { name, kind, capture } = assessment;
    if (!store || !capture) return { assessment, past: null };
    return { assessment, past: kind === "sample" ? pastCalled(store, name) : pastOfContext(store, name, capture) };
  });
}

function asText(answer: AdvisoriesAnswer, criteria: Criteria): string {
  const paint = painterFor(process.stdout);
  const labels = displayNames(answer.clusters, criteria.clusters);
  const { headline, details, rows } = readableAnswer(answer, (cluster) => labels.get(cluster) ?? cluster);
  const [head = "", ...body] = aligned(rows);
  return [
    ...(body.length > 0 ? [paint(head.toUpperCase(), "dim"), ...body, ""] : []),
    paint(`${headline}.`, "bold"),
    ...details.map((detail) => paint(detail)),
    ...answer.notes.map((note) => paint(note, "dim")),
    "",
  ].join("\n");
}
