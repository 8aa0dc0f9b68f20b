import { assess } from "@/lib/core/assess/assessment";
import type { Criteria } from "@/lib/core/assess/criteria";
import { isProblem, Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { type Baseline, baselineOf } from "@/lib/core/rollout/baseline";
import type { ClusterSource } from "@/lib/sources/source";
import type { ReadCluster } from "../read-clusters";
import type { VerifyOptions } from "./run";

interface Found {
  readonly baseline: Baseline | null;
  readonly notices: readonly string[];
}

const NONE: Found = { baseline: null, notices: [] };

/** Reads the file of --baseline, and gives each cluster's part of it. */
export async function baselineFinder(
  { baseline: path, filename }: VerifyOptions,
  clusters: readonly ReadCluster[],
  criteria: Criteria,
): Promise<(cluster: string) => Found> {
  if (path === undefined) return () => NONE;
  if (path === "-" && filename?.includes("-")) {
    throw new Problem("bad-usage", "-f and --baseline cannot both read standard input.", "Save one of them to a file.");
  }
  const { openFiles } = await import("../open-files");
  const { chosen } = await openFiles([path], {}).catch((error: unknown) => {
    if (!isProblem(error)) throw error;
    throw new Problem(error.code, `--baseline: ${error.message}`, "Give a file that skewboard snapshot wrote.");
  });
  const found = new Map<string, Found>();
  for (const { assessment } of clusters) {
    const source = partFor(assessment.name, chosen, clusters.length);
    const { cluster, capture, error } = assess(source, await source.read(() => undefined), criteria);
    if (!cluster || !capture) throw new Problem("bad-file", `--baseline: ${error?.message}`, error?.hint);
    const baseline = baselineOf(cluster, capture, criteria.addons);
    const isNamedOtherwise =
      source.name !== assessment.name && assessment.kind !== "file" && !path.endsWith(source.name);
    const notices = isNamedOtherwise ? [`The baseline was taken of a cluster called ${source.name}.`] : [];
    found.set(assessment.name, { baseline, notices });
  }
  return (name) => found.get(name) ?? NONE;
}

/** By name. One cluster and a file of one belong together whatever they are called, as contexts differ between machines. */
function partFor(name: string, sources: readonly ClusterSource[], clusterCount: number): ClusterSource {
  const source = sources.length === 1 && clusterCount === 1 ? sources[0] : sources.find((each) => each.name === name);
  if (source) return source;
  const held = listOf(
    sources.map((each) => each.name),
    10,
  );
  throw new Problem("unknown-cluster", `The baseline holds no cluster called "${name}".`, `It holds ${held}.`);
}
