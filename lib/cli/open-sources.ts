import type { Criteria } from "@/lib/core/assess/criteria";
import { unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { listOf } from "@/lib/core/common/text";
import { newestMinorIn } from "@/lib/core/model/support";
import { ambiguousCluster, clustersCalled } from "@/lib/core/platforms/cluster-name";
import { eks } from "@/lib/core/platforms/eks";
import type { Lifecycle } from "@/lib/core/reference/types";
import type { ClusterSource } from "@/lib/sources/source";
import { badUsage, type SharedOptions } from "./options";

export interface Sources {
  /** Where the clusters come from, to be shown in the terminal. */
  readonly origin: string;
  /** The files in which kubectl would find the same contexts. */
  readonly kubeconfig?: readonly string[];
  readonly chosen: readonly ClusterSource[];
  /** The kubeconfig's other contexts. */
  readonly others: readonly ClusterSource[];
}

/**
 * Null when no flag names a source and kubectl would find none either. Each kind of source is imported only when it is
 * used, so that the command starts quickly.
 */
export async function openSources(options: SharedOptions, { lifecycle, clusters }: Criteria): Promise<Sources | null> {
  if (options.filename) return (await import("./open-files")).openFiles(options.filename, options);
  if (options.controlPlane !== undefined) {
    throw badUsage(
      "--control-plane is only for files, since a live cluster reports its own version.",
      "Add -f, or leave it out.",
    );
  }
  if (options.complete) {
    throw badUsage("--complete is only for files, since a live cluster is read in full.", "Add -f, or leave it out.");
  }
  return options.demo ? openSamples(lifecycle, true) : openContexts(options, clusters);
}

export async function openSamples(lifecycle: Lifecycle, play: boolean): Promise<Sources> {
  const { sampleFleet } = await import("@/lib/sources/sample");
  return {
    origin: "the sample fleet",
    chosen: sampleFleet(newestMinorIn(lifecycle, eks.calendar), { play }),
    others: [],
  };
}

export function noKubeconfig(): Problem {
  return new Problem(
    "no-kubeconfig",
    "No kubeconfig was found in KUBECONFIG or ~/.kube/config, and this is not a pod.",
    "Give one with --kubeconfig, read kubectl's saved output with -f, or try --demo.",
  );
}

async function openContexts(options: SharedOptions, settings: Criteria["clusters"]): Promise<Sources | null> {
  const { openKubeconfig } = await import("@/lib/sources/kube");
  const kubeconfig = await openKubeconfig({ path: options.kubeconfig, requestTimeoutMs: options.requestTimeout });
  if (!kubeconfig) {
    if (options.context || options.allContexts) throw noKubeconfig();
    return null;
  }

  const { origin, contexts, currentContext } = kubeconfig;
  const hint =
    contexts.length > 0 ? `Choose with --context: ${listOf(contexts, 10)}.` : "Add a context to it, or try --demo.";
  const contextCalled = (given: string): string => {
    const [context, ...others] = clustersCalled(given, contexts, settings);
    if (context === undefined) throw new Problem("no-context", `There is no context "${given}" in ${origin}.`, hint);
    if (others.length > 0) throw ambiguousCluster(given, [context, ...others]);
    return context;
  };
  const given = options.allContexts ? contexts : (options.context ?? (currentContext ? [currentContext] : []));
  const names = unique(given.map(contextCalled));
  if (names.length === 0) throw new Problem("no-context", `There is no current context in ${origin}.`, hint);
  return {
    origin: `${listOf(names)} (${origin})`,
    kubeconfig: kubeconfig.files,
    chosen: names.map((name) => kubeconfig.source(name)),
    others: contexts.filter((name) => !names.includes(name)).map((name) => kubeconfig.source(name)),
  };
}
