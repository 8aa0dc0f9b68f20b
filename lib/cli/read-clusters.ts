import { addressed, strayClusterNotices } from "@/lib/core/assess/addressing";
import { type Assessment, assess, withEvidence } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { failedReadsOf } from "@/lib/core/diff/failed-reads";
import type { KindName } from "@/lib/core/evidence/registry";
import { asOfThen, type Moment } from "@/lib/core/history/time";
import { ambiguousCluster, clustersCalled, displayNames } from "@/lib/core/platforms/cluster-name";
import { inTurn } from "@/lib/runtime/limits";
import type { ClusterSource } from "@/lib/sources/source";
import { loadCriteria } from "./load-criteria";
import { noKubeconfig, openSources } from "./open-sources";
import type { SharedOptions } from "./options";
import { note, tellProblem, withProgress } from "./terminal";

export interface ReadCluster {
  readonly source: ClusterSource;
  readonly assessment: Assessment;
}

export interface ReadClusters {
  readonly clusters: readonly ReadCluster[];
  readonly assessments: readonly Assessment[];
  /** What to call each cluster in a table, by its name. */
  readonly labels: ReadonlyMap<string, string>;
  readonly criteria: Criteria;
}

/** Reads the chosen clusters concurrently, and prints the failures. `only` may hold aliases and short names. */
export async function readClusters(
  options: SharedOptions & { at?: Moment },
  only: readonly string[] = [],
): Promise<ReadClusters> {
  const { at } = options;
  const loaded = await loadCriteria(options);
  const given = at ? asOfThen(loaded.criteria(), at.best) : loaded.criteria();
  for (const notice of loaded.notices) note(notice);
  const sources = await (at
    ? (await import("./open-history")).openPastSources(options, given, at)
    : openSources(options, given));
  if (!sources) throw noKubeconfig();
  const names = sources.chosen.map(({ name }) => name);
  const allNames = [...names, ...sources.others.map(({ name }) => name)];
  const criteria = { ...given, ...addressed(given, allNames), kubeconfig: sources.kubeconfig };
  if (options.allContexts) for (const notice of strayClusterNotices(criteria, allNames)) note(notice);
  const wanted = only.map((name) => ownNameOf(name, names, given));

  const clusters = await withProgress((onProgress) =>
    Promise.all(
      sources.chosen
        .filter(({ name }) => wanted.length === 0 || wanted.includes(name))
        .map(async (source): Promise<ReadCluster> => {
          const reading = await source.read((text) => onProgress(`${source.name}: ${text}`));
          return { source, assessment: assess(source, reading, criteria) };
        }),
    ),
  );
  const assessments = clusters.map(({ assessment }) => assessment);
  for (const { name, error, capture } of assessments) {
    if (error && capture) note(`${name}: ${error.message}`);
    else if (error) tellProblem(error, name);
  }
  const labels = displayNames(wanted.length > 0 ? unique(wanted) : names, criteria.clusters);
  return { clusters, assessments, labels, criteria };
}

function ownNameOf(given: string, names: readonly string[], { clusters }: Criteria): string {
  const [name, ...others] = clustersCalled(given, names, clusters);
  if (name === undefined) {
    const hint = `Choose from ${listOf(names, 10)}.`;
    throw new Problem("unknown-cluster", `No cluster called "${given}" is being read.`, hint);
  }
  if (others.length > 0) throw ambiguousCluster(given, [name, ...others]);
  return name;
}

/**
 * Reads these kinds from each cluster, and returns what `judge` makes of each, in order. A fleet's pods do not fit in
 * memory, so a result that keeps an assessment should keep `before`, which lacks these kinds.
 */
export function judgeEach<Result>(
  clusters: readonly ReadCluster[],
  kinds: readonly KindName[],
  judge: (assessment: Assessment, before: Assessment) => Result,
): Promise<Result[]> {
  return withProgress((onProgress) =>
    Promise.all(
      clusters.map(({ source, assessment }) =>
        inTurn("sweep", async () => {
          if (kinds.length === 0 || !assessment.capture) return judge(assessment, assessment);
          const tellProgress = (text: string): void => onProgress(`${source.name}: ${text}`);
          const later = await source.readKinds(kinds, tellProgress, undefined, assessment.capture.evidence);
          return judge(withEvidence(assessment, later), assessment);
        }),
      ),
    ),
  );
}

/** Prints the reads of a live cluster that failed, and returns whether there were any. */
export function tellFailedReads({ name, kind, capture }: Assessment): boolean {
  const reasons = kind === "live" && capture ? failedReadsOf(capture) : [];
  for (const message of reasons) tellProblem({ code: "read-failed", message, hint: "Run the command again." }, name);
  return reasons.length > 0;
}
