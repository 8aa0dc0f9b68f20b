// Answers about advisories, for the server and the command line alike, with whatever history each cluster has.
import type { Assessment } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { type ClusterHistory, carriedToPresent } from "@/lib/core/history/exposure/episodes";
import { type ClusterEpisodes, episodesIn } from "@/lib/core/history/exposure/exposures";
import type { AdvisoryList } from "@/lib/core/history/exposure/schema";
import { advisoryListOf } from "@/lib/core/history/exposure/summary";
import { type AdvisoryTerms, allTerms } from "@/lib/core/history/exposure/terms";
import { nodeIdsFor, softwareHistories } from "./database/alike-nodes";
import { nodeIdsIn, PRESENT } from "./database/nodes";
import type { Past } from "./past";

export interface ClusterWithPast {
  readonly assessment: Assessment;
  readonly past: Past | null;
}

export async function advisoryListIn(
  clusters: readonly ClusterWithPast[],
  criteria: Criteria,
  now: number,
): Promise<AdvisoryList> {
  const all = allTerms(criteria);
  const histories: ClusterHistory[] = [];
  // The list shows only current exposures, so the nodes that have left are not read.
  for (const cluster of clusters) histories.push(await historyOf(cluster, all, criteria));
  return advisoryListOf(all, histories, now);
}

export async function episodesOfEach(
  clusters: readonly ClusterWithPast[],
  terms: AdvisoryTerms,
  criteria: Criteria,
): Promise<ClusterEpisodes[]> {
  const found: ClusterEpisodes[] = [];
  for (const cluster of clusters) found.push(episodesIn(await historyOf(cluster, [terms], criteria, terms), terms));
  return found;
}

/** The history of a cluster's present nodes. With `leftWith`, also of removed nodes that it may have affected. */
async function historyOf(
  { assessment, past }: ClusterWithPast,
  advisories: readonly AdvisoryTerms[],
  { poolLabels }: Criteria,
  leftWith?: AdvisoryTerms,
): Promise<ClusterHistory> {
  if (!past || !assessment.capture) return carriedToPresent(assessment, null);
  const ids = leftWith ? nodeIdsFor(past.tables, leftWith) : nodeIdsIn(past.tables, PRESENT);
  const withKubeProxy = advisories.some(({ dependsOnKubeProxy }) => dependsOnKubeProxy);
  const nodes = await softwareHistories(past.tables, ids, poolLabels, withKubeProxy);
  return carriedToPresent(assessment, { periods: past.periods(), nodes });
}
