// Who owns a finding: by the labels of its objects or their pods, then of their namespace, then of its nodes.

import { groupBy, isPresent, unique } from "@/lib/core/common/collections";
import { Problem } from "@/lib/core/common/problem";
import { compareText } from "@/lib/core/common/text";
import { type Capture, evidenceOf } from "@/lib/core/evidence/capture";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Service } from "@/lib/core/evidence/kinds/services";
import { WORKLOAD_KINDS } from "@/lib/core/evidence/kinds/workloads";
import type { Labelled } from "@/lib/core/evidence/labelled";
import { KINDS, type KindName } from "@/lib/core/evidence/registry";
import { workloadObjectOf } from "@/lib/core/evidence/workload-of";
import { type NewFinding, type ObjectReference, objectKey, referenceTo } from "@/lib/core/model/finding";
import { labelValue } from "@/lib/core/model/labels";
import { selectorIndex } from "@/lib/core/model/selector-index";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import { memo } from "@/lib/core/rehearsal/memo";

/** These kinds are read for their labels, even if no enabled rule needs them. */
export const OWNER_KINDS: readonly KindName[] = ["pods", "namespaces"];

const LABELLED_KINDS = [
  ...WORKLOAD_KINDS,
  "budgets",
  "daemonSets",
  "resourceQuotas",
  "validatingWebhooks",
  "mutatingWebhooks",
  "apiServices",
  "nodePools",
  "namespaces",
] as const;

type OwnerOf = (labelled: Labelled) => string | undefined;
export type OwnersOf = (finding: Pick<NewFinding, "objects" | "nodes">) => string[];

export function ownerLookup(capture: Capture, ownerLabels: readonly string[]): OwnersOf {
  if (ownerLabels.length === 0) return () => [];
  const ownerOf: OwnerOf = ({ labels = {} }) => ownerLabels.map((key) => labelValue(labels, key)).find(Boolean);
  const byOwnLabel = ownersByOwnLabel(capture, ownerOf);
  const byPods = ownersByPods(capture, ownerOf);

  const ownersOfObject = (object: ObjectReference): string[] => {
    const own = byOwnLabel.get(objectKey(object));
    if (own) return [own];
    const ofPods = byPods(object);
    if (ofPods.length > 0 || object.namespace === null) return ofPods;
    return [byOwnLabel.get(objectKey(referenceTo("Namespace", { name: object.namespace })))].filter(isPresent);
  };
  return ({ objects = [], nodes }) => {
    const ofObjects = objects.flatMap(ownersOfObject);
    return unique(ofObjects.length > 0 ? ofObjects : nodes.map(ownerOf).filter(isPresent)).sort(compareText);
  };
}

export function refuseOwnerWithoutLabels(owner: string | undefined, ownerLabels: readonly string[]): void {
  if (owner === undefined || ownerLabels.length > 0) return;
  throw new Problem(
    "bad-parameter",
    "No finding has an owner, because the settings have no ownerLabels.",
    "Name the label that holds the owner in the settings file, as in ownerLabels: [team].",
  );
}

/** Whether every label that could name the owner of an object in a namespace was read. */
export function hasOwnerEvidence(capture: Capture): boolean {
  return OWNER_KINDS.every((name) => evidenceOf(capture, name).state === "complete");
}

function ownersByOwnLabel(capture: Capture, ownerOf: OwnerOf): Map<string, string> {
  const owners = new Map<string, string>();
  for (const name of LABELLED_KINDS) {
    const definition = KINDS[name];
    if (!("kind" in definition)) continue;
    for (const item of evidenceOf(capture, name).items) {
      const owner = ownerOf(item);
      if (owner) owners.set(objectKey(referenceTo(definition.kind, item)), owner);
    }
  }
  return owners;
}

/** Finds owners by the pods of a workload, a PodDisruptionBudget or a Service. Namespaces are indexed on first use. */
function ownersByPods(capture: Capture, ownerOf: OwnerOf): (object: ObjectReference) => string[] {
  const podsIn = groupBy<Pod, string | null>(evidenceOf(capture, "pods").items, ({ namespace }) => namespace);
  const budgetsOf = budgetLookup(evidenceOf(capture, "budgets").items);
  const servicesIn = groupBy<Service, string | null>(
    evidenceOf(capture, "services").items,
    ({ namespace }) => namespace,
  );
  const indexes = new Map<string | null, Map<string, Set<string>>>();
  const indexOf = (namespace: string | null): Map<string, Set<string>> => {
    const servicesOf = selectorIndex(servicesIn.get(namespace) ?? []);
    const owners = new Map<string, Set<string>>();
    for (const pod of podsIn.get(namespace) ?? []) {
      const owner = ownerOf(pod);
      if (!owner) continue;
      const budgets = budgetsOf(pod).map((budget) => referenceTo("PodDisruptionBudget", budget));
      const services = servicesOf(pod.labels).map((service) => referenceTo("Service", service));
      for (const object of [workloadObjectOf(pod), ...budgets, ...services])
        memo(owners, objectKey(object), () => new Set<string>()).add(owner);
    }
    return owners;
  };
  return (object) => [
    ...(memo(indexes, object.namespace, () => indexOf(object.namespace)).get(objectKey(object)) ?? []),
  ];
}
