// Answers about advisories, for the server and the command line alike, with whatever history each cluster has.
import type { Assessment } from "@/lib/core/assess/assessment";
import { nodeReaderFor } from "@/lib/core/assess/cluster-of";
import type { Criteria } from "@/lib/core/assess/criteria";
import { type ClusterHistory, carriedToPresent } from "@/lib/core/history/exposure/episodes";
import { type ClusterEpisodes, episodesIn } from "@/lib/core/history/exposure/exposures";
import type { AdvisoryList } from "@/lib/core/history/exposure/schema";
import { advisoryListOf } from "@/lib/core/history/exposure/summary";
import { type AdvisoryTerms, allTerms, type Software } from "@/lib/core/history/exposure/terms";
import type { NodeState } from "@/lib/core/history/timeline";
import { complete, missing } from "@/lib/core/model/evidence";
import { kubeProxyLookup } from "@/lib/core/model/kube-proxy";
import { traitsOf } from "@/lib/core/model/traits";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { softwareHistories } from "./database/software";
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
  for (const cluster of clusters) histories.push(await historyOf(cluster, all, null, criteria));
  return advisoryListOf(all, histories, now);
}

export async function episodesOfEach(
  clusters: readonly ClusterWithPast[],
  terms: AdvisoryTerms,
  criteria: Criteria,
): Promise<ClusterEpisodes[]> {
  const found: ClusterEpisodes[] = [];
  for (const cluster of clusters) {
    found.push(episodesIn(await historyOf(cluster, [terms], Math.max(0, terms.start), criteria), terms));
  }
  return found;
}

async function historyOf(
  { assessment, past }: ClusterWithPast,
  advisories: readonly AdvisoryTerms[],
  leftAfter: number | null,
  { poolLabels }: Criteria,
): Promise<ClusterHistory> {
  if (!past || !assessment.capture) return carriedToPresent(assessment, null);
  const softwareOf = ({ node: reported, proxies }: NodeState): Software => {
    const node = nodeReaderFor(poolLabels)(reported);
    return { traits: traitsOf(node), kubeProxy: kubeProxyLookup(complete(proxies))(node) };
  };
  // All but the nodeInfo is unknown here, so if no advisory can match, none can match any node with this nodeInfo.
  const matters = (state: NodeState): boolean => {
    const node = nodeOf(state.node);
    const traits = { ...traitsOf(node), nodeImage: "", imageDate: "" };
    const kubeProxy = kubeProxyLookup(missing("failed", "It is not in a nodeInfo."))(node);
    return advisories.some(({ affects }) => affects({ traits, kubeProxy }) !== false);
  };
  const withKubeProxy = advisories.some(({ dependsOnKubeProxy }) => dependsOnKubeProxy);
  const nodes = await softwareHistories(past.tables, { leftAfter, matters, softwareOf, withKubeProxy });
  return carriedToPresent(assessment, { periods: past.periods(), nodes });
}
