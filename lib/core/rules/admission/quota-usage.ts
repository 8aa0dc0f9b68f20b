// What a ResourceQuota charges for a new pod, as the API server works it out.
import type { Admission } from "@/lib/core/evidence/admission";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { LimitRange, ResourceQuota } from "@/lib/core/evidence/kinds/quotas";
import type { Placement, Quantities } from "@/lib/core/model/placement";
import { matchesSelector } from "@/lib/core/model/selector";
import { type Amounts, requestsOf } from "@/lib/core/rehearsal/resources";

export interface Charge {
  /** Keyed by the resource names that a quota's `hard` can use. */
  readonly amounts: Amounts;
  /** The CPU and memory requests or limits that some container leaves unset. A quota on any of them refuses the pod. */
  readonly unset: readonly string[];
  /** The quota scopes that the pod is in, written as labels so that a scopeSelector can be matched against them. */
  readonly scopes: Readonly<Record<string, string>>;
}

const COMPUTE = ["cpu", "memory"];

/**
 * A pod's requests and limits after the LimitRanges' defaults. Each is a `Placement`, so that `requestsOf` can sum it.
 */
export function resourcesUnder(
  ranges: readonly LimitRange[],
  { placement }: Pod,
  { limits }: Admission,
): Record<"requests" | "limits", Placement> {
  const defaults = (of: "requests" | "limits"): Quantities =>
    Object.assign({}, ...ranges.map((range) => range[of]).reverse());
  const initContainers = placement.initContainers.map(({ sidecar }, index) => ({
    sidecar,
    requests: limits.initContainers[index] ?? {},
  }));
  return {
    requests: withDefaults(placement, defaults("requests")),
    limits: withDefaults(
      { ...placement, containers: limits.containers, initContainers, podRequests: limits.pod },
      defaults("limits"),
    ),
  };
}

export function ofEachContainer({ containers, initContainers }: Placement): Quantities[] {
  return [...containers, ...initContainers.map(({ requests }) => requests)];
}

/** What a quota would charge for this pod's replacement. */
export function chargeFor(pod: Pod, admission: Admission, ranges: readonly LimitRange[]): Charge {
  const { placement, namespace } = pod;
  const sides = resourcesUnder(ranges, pod, admission);
  const amounts = new Map([["count/pods", 1]]);
  const unset: string[] = [];
  const hasOwnResources = Object.keys({ ...placement.podRequests, ...admission.limits.pod }).length > 0;
  for (const [side, spec] of Object.entries(sides)) {
    // A quota's bare "cpu" means "requests.cpu".
    const namesOf = (resource: string): string[] => [`${side}.${resource}`, ...(side === "requests" ? [resource] : [])];
    for (const [resource, amount] of requestsOf(spec)) for (const name of namesOf(resource)) amounts.set(name, amount);
    const all = ofEachContainer(spec);
    const lacking = COMPUTE.filter((resource) => !hasOwnResources && all.some((each) => !(resource in each)));
    unset.push(...lacking.flatMap(namesOf));
  }

  const isBestEffort = !COMPUTE.some((each) => amounts.has(`requests.${each}`) || amounts.has(`limits.${each}`));
  const crossesNamespaces = [...placement.podAffinity, ...placement.podAntiAffinity].some(
    (term) => term.namespaceSelector !== null || term.namespaces.some((each) => each !== namespace),
  );
  const scopes = {
    [admission.hasDeadline ? "Terminating" : "NotTerminating"]: "",
    [isBestEffort ? "BestEffort" : "NotBestEffort"]: "",
    ...(admission.priorityClass && { PriorityClass: admission.priorityClass }),
    ...(crossesNamespaces && { CrossNamespacePodAffinity: "" }),
  };
  return { amounts, unset, scopes };
}

function withDefaults(spec: Placement, defaults: Quantities): Placement {
  return {
    ...spec,
    containers: spec.containers.map((each) => ({ ...defaults, ...each })),
    initContainers: spec.initContainers.map((each) => ({ ...each, requests: { ...defaults, ...each.requests } })),
  };
}

export function counts({ scopes }: ResourceQuota, charge: Charge): boolean {
  return matchesSelector(scopes, charge.scopes);
}
