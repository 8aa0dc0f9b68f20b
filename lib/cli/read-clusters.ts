import { addressed, strayClusterNotices } from "@/lib/core/assess/addressing";
import { type Assessment, assess, withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import type { KindName } from "@/lib/core/evidence/registry";
import { inTurn } from "@/lib/sources/scheduler";
import type { ClusterSource } from "@/lib/sources/source";
import { loadCriteria } from "./load-criteria";
import { noKubeconfig, openSources } from "./open-sources";
import type { SharedOptions } from "./options";
import { tell, tellProblem, withProgress } from "./terminal";

export interface ReadCluster {
  readonly source: ClusterSource;
  readonly assessment: Assessment;
}

/** Reads each chosen cluster once, side by side, and tells of those that fail. */
export async function readClusters(
  options: SharedOptions,
  only: readonly string[] = [],
): Promise<{ clusters: ReadCluster[]; criteria: Criteria }> {
  const loaded = await loadCriteria(options);
  const given = loaded.criteria();
  for (const notice of loaded.notices) tell(`note: ${notice}`);
  const sources = await openSources(options, given);
  if (!sources) throw noKubeconfig();
  const names = sources.chosen.map(({ name }) => name);
  const allNames = [...names, ...sources.others.map(({ name }) => name)];
  const criteria = { ...given, ...addressed(given, allNames) };
  if (options.allContexts) for (const notice of strayClusterNotices(criteria, allNames)) tell(`note: ${notice}`);
  const stranger = only.find((name) => !names.includes(name));
  if (stranger !== undefined) {
    throw new Problem(
      "unknown-cluster",
      `No cluster called "${stranger}" is being read.`,
      `There is ${listOf(names, 10)}.`,
    );
  }

  const clusters = await withProgress((onProgress) =>
    Promise.all(
      sources.chosen
        .filter(({ name }) => only.length === 0 || only.includes(name))
        .map(async (source): Promise<ReadCluster> => {
          const reading = await source.read((text) => onProgress(`${source.name}: ${text}`));
          return { source, assessment: assess(source, reading, criteria) };
        }),
    ),
  );
  for (const { name, error, capture } of clusters.map(({ assessment }) => assessment)) {
    if (error && capture) tell(`note: ${name}: ${error.message}`);
    else if (error) tellProblem(error, name);
  }
  return { clusters, criteria };
}

/** What `judge` makes of each cluster once these kinds of evidence have been read, in the clusters' order. */
export function judgeEach<Result>(
  clusters: readonly ReadCluster[],
  kinds: readonly KindName[],
  judge: (assessment: Assessment) => Result,
): Promise<Result[]> {
  return withProgress((onProgress) =>
    Promise.all(
      clusters.map(({ source, assessment }) =>
        inTurn("sweep", async () => {
          if (kinds.length === 0 || !assessment.capture) return judge(assessment);
          const later = await source.readKinds(kinds, (text) => onProgress(`${source.name}: ${text}`));
          return judge(withEvidence(assessment, later));
        }),
      ),
    ),
  );
}
