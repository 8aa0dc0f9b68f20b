// Reads clusters' pods for their add-ons, a few clusters at a time.
import type { Surveyed } from "@/lib/core/assess/addons";
import { inTurn } from "@/lib/sources/scheduler";
import type { ClusterStore } from "./cluster-store";

const underWay = new WeakMap<ClusterStore, Promise<void>>();
const surveyedAt = new WeakMap<ClusterStore, number>();

/** It reads nothing. */
export function lastSurveyed(cluster: ClusterStore): Surveyed {
  return { assessment: cluster.assessment(), survey: cluster.survey };
}

export function isBeingSurveyed(cluster: ClusterStore): boolean {
  return underWay.has(cluster);
}

/** Resolves once the cluster has been surveyed within `maxAgeMs`, or has turned out not to answer. */
export async function refreshSurvey(cluster: ClusterStore, maxAgeMs: number): Promise<void> {
  // A read that failed is tried again, since its cause may have been mended.
  const hasFound = cluster.survey !== null && cluster.survey.state !== "missing";
  const isFresh = hasFound && Date.now() - (surveyedAt.get(cluster) ?? 0) < maxAgeMs;
  if (isFresh) return;
  const work = underWay.get(cluster) ?? survey(cluster, maxAgeMs === 0).finally(() => underWay.delete(cluster));
  underWay.set(cluster, work);
  await work;
}

async function survey(cluster: ClusterStore, again: boolean): Promise<void> {
  // A cluster that is slow to connect, or that is down, must not hold a turn.
  await cluster.loaded();
  if (cluster.assessment().state !== "ready") return;
  await inTurn("sweep", () => cluster.assessmentWith(["pods"], { again }));
  surveyedAt.set(cluster, Date.now());
}
