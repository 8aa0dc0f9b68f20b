import type { FoundAddons } from "@/lib/core/addons/found";
import { toAddonRecord } from "@/lib/core/addons/record";
import type { AddonList, AddonRecord } from "@/lib/core/addons/schema";
import { ADDONS_AS_OF } from "@/lib/core/reference/addons/catalogue";
import type { Day } from "@/lib/core/reference/types";
import type { Assessment } from "./assessment";
import { resolveTarget, type TargetChoice } from "./target";

/** A cluster with the add-ons that were found in it. `found` is null if its pods have not been read. */
export interface ClusterWithAddons {
  readonly assessment: Assessment;
  readonly found: FoundAddons | null;
}

export function addonListOf(clusters: readonly ClusterWithAddons[], target: TargetChoice, today: Day): AddonList {
  return {
    addons: clusters.flatMap((cluster) => addonRecordsOf(cluster, target, today)),
    gaps: clusters.flatMap((cluster) => addonGapOf(cluster) ?? []),
    dataAsOf: ADDONS_AS_OF,
  };
}

export function addonRecordsOf(
  { assessment, found }: ClusterWithAddons,
  target: TargetChoice,
  today: Day,
): AddonRecord[] {
  const minor = resolveTarget(target, assessment.cluster?.controlPlane ?? null);
  return found?.items.map((addon) => toAddonRecord(assessment.name, addon, minor, today)) ?? [];
}

/** Why a cluster may run add-ons that were not found. */
export function addonGapOf({ assessment, found }: ClusterWithAddons): AddonList["gaps"][number] | null {
  const { name: cluster, state, error } = assessment;
  if (!found) return { cluster, state: "missing", reason: error?.message ?? "Its pods have not been read." };
  if (found.state !== "complete") return { cluster, state: found.state, reason: found.reason };
  if (state === "ready") return null;
  return { cluster, state: "partial", reason: "It has stopped answering, so these may be out of date." };
}
