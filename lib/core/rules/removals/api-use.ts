// Gathers all the evidence that a removed API is in use, so that each API gets one finding.
import { API_WRITERS, type Write, type WrittenObject } from "@/lib/core/evidence/kinds/api-writers";
import type { DeprecatedApi } from "@/lib/core/evidence/kinds/deprecated-apis";
import type { ApiRequestCount } from "@/lib/core/evidence/kinds/openshift";
import type { RemovedApi } from "@/lib/core/reference/removed-apis";
import { REMOVED_APIS, removalOf, resourceOf } from "@/lib/core/reference/removed-apis";
import { type Minor, parseKubernetesVersion } from "@/lib/core/versions/kubernetes";

export interface ApiUse {
  /** "group/version/resource". */
  readonly api: string;
  readonly removed: Minor;
  readonly replacement: string | null;
  readonly written: { readonly object: WrittenObject; readonly write: Write }[];
  /** Set if the API server's metric shows a request. */
  requested?: { readonly since: string | null };
  /** Who called the API, from OpenShift's request counts. */
  callers?: readonly string[];
}

interface UsageEvidence {
  readonly current: Minor;
  readonly objects: readonly WrittenObject[];
  readonly requested: readonly DeprecatedApi[];
  readonly counts: readonly ApiRequestCount[];
}

export function apiOf(removal: RemovedApi): string {
  return `${removal.apiVersion}/${resourceOf(removal)}`;
}

/**
 * A kind with no stable version, such as PodSecurityPolicy, can be listed only at a deprecated version. Skewboard and
 * the garbage collector both list it, which sets the deprecated APIs metric. So the metric is ignored for such a kind,
 * and only its objects show that it is in use.
 */
const LISTED_AT_OLD_VERSION = new Set(
  API_WRITERS.lists.flatMap(({ resource, oldVersions, stableVersion }) =>
    stableVersion ? [] : `${oldVersions.at(-1)}/${resource}`,
  ),
);

export function apiUses(target: Minor, { current, objects, requested, counts }: UsageEvidence): ApiUse[] {
  const uses = new Map<string, ApiUse>();
  const note = (api: string, removed: Minor | null, add: (use: ApiUse) => void): void => {
    if (removed === null || removed > target) return;
    const replacement = REMOVED_APIS.find((each) => apiOf(each) === api)?.replacement ?? null;
    const use = uses.get(api) ?? { api, removed, replacement, written: [] };
    uses.set(api, use);
    add(use);
  };

  for (const object of objects) {
    for (const write of object.writes) {
      const removal = removalOf(write.apiVersion, object.kind);
      // An entry stays in managedFields after its version has been removed. Such an entry is ignored, since this
      // upgrade does not affect it.
      if (removal && removal.removed > current)
        note(apiOf(removal), removal.removed, (use) => use.written.push({ object, write }));
    }
  }
  const counted = new Set<string>();
  for (const { name, removedRelease, callers } of counts) {
    const [resource, version, ...group] = name.split(".");
    const api = `${group.join(".")}/${version}/${resource}`;
    const removed = parseKubernetesVersion(removedRelease).minor ?? 0;
    counted.add(api);
    if (callers.length > 0 && removed > current) note(api, removed, (use) => Object.assign(use, { callers }));
  }
  for (const { group, version, resource, removedRelease, since } of requested) {
    const api = [group, version, resource].filter(Boolean).join("/");
    // OpenShift's counts are preferred, since they cover every API server and tell the control plane's own requests
    // from others.
    if (counted.has(api) || LISTED_AT_OLD_VERSION.has(api)) continue;
    note(api, parseKubernetesVersion(removedRelease ?? "").minor, (use) =>
      Object.assign(use, { requested: { since: since ?? null } }),
    );
  }
  return [...uses.values()];
}
