import { REMOVED_APIS } from "@/lib/core/reference/removed-apis";
import type { Minor } from "@/lib/core/versions/kubernetes";
import { NO_TARGET } from "../nodes/node-limits";
import { notApplicable, type Rule, type RuleContext, unchecked } from "../rule";
import { type ApiUse, apiUses } from "./api-use";
import { findingOf } from "./api-use-finding";
import { refusedManifests } from "./manifests";

const NEEDS = ["servedApis", "apiWriters", "deprecatedApis", "apiRequestCounts"] as const;
type Context = RuleContext<(typeof NEEDS)[number]>;

export const removedApi: Rule<(typeof NEEDS)[number]> = {
  id: "removed-api",
  title: "Removed API in use",
  summary: "An API that is gone by the target, and that a caller, an object, a Helm release or a manifest still uses.",
  source: "https://kubernetes.io/docs/reference/using-api/deprecation-guide/",
  needs: NEEDS,
  severities: ["blocker", "confirm"],
  flagsNodes: false,
  check(context) {
    const { cluster, target, manifests } = context;
    if (target === null) return unchecked(NO_TARGET);
    const current = cluster.controlPlane?.oldest ?? 0;
    const ofManifests = refusedManifests(manifests, current, target);
    if (target > current) {
      return {
        findings: [...ofManifests, ...usesOnTheWay(context, current, target).map((use) => findingOf(use, current))],
      };
    }
    return ofManifests.length > 0
      ? { findings: ofManifests }
      : notApplicable("The control plane stays at its minor, so no API goes away.");
  },
};

/**
 * An API that is not served cannot be in use, so the other evidence is required only if discovery lists one at risk.
 */
function usesOnTheWay({ read, has }: Context, current: Minor, target: Minor): ApiUse[] {
  const ahead = REMOVED_APIS.filter(({ removed }) => current < removed && removed <= target);
  const served = ahead.length > 0 ? read("servedApis") : null;
  const isAtRisk = ahead.some(({ apiVersion }) => served?.items.includes(apiVersion));
  // The server's own counts also cover removals that the table lacks, so they are used whenever they were read.
  return apiUses(target, {
    objects: isAtRisk || has("apiWriters") ? read("apiWriters").items : [],
    requested: isAtRisk || has("deprecatedApis") ? read("deprecatedApis").items : [],
    counts: isAtRisk || has("apiRequestCounts") ? read("apiRequestCounts").items : [],
    current,
  });
}
