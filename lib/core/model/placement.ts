// What a pod asks of the node that it runs on.
import type { Labels } from "./labels";
import type { Taint } from "./node";
import type { Selector } from "./selector";
import { matchesSelector } from "./selector";

/** Amounts by resource, as Kubernetes writes them: { cpu: "500m", memory: "1Gi" }. */
export type Quantities = Readonly<Record<string, string | number | null>>;

/** One term of a required node affinity. */
export interface NodeTerm {
  readonly labels: Selector;
  readonly fields: Selector;
}

export interface Toleration {
  readonly key?: string;
  readonly operator?: string;
  readonly value?: string;
  readonly effect?: string;
}

export interface NodeChoice {
  readonly nodeSelector: Selector;
  /** Required node affinity: a node must meet one term. Null when there is none. */
  readonly affinityTerms: readonly NodeTerm[] | null;
  readonly tolerations: readonly Toleration[];
}

/**
 * A term of pod affinity or anti-affinity: the pods that it selects, and the node label that defines a domain, such as
 * a zone.
 */
export interface PodTerm {
  /** Null matches no pod. */
  readonly selector: Selector | null;
  readonly namespaces: readonly string[];
  /** Selects namespaces in addition to `namespaces`. */
  readonly namespaceSelector: Selector | null;
  readonly topologyKey: string;
}

/** A topology spread constraint with whenUnsatisfiable: DoNotSchedule. */
export interface Spread extends PodTerm {
  readonly maxSkew: number;
  readonly minDomains: number;
  /** Whether nodes that the pod's selector and affinity rule out are left out of the count. */
  readonly honorsAffinity: boolean;
  /** Whether nodes with a taint that it does not tolerate are left out of the count. */
  readonly honorsTaints: boolean;
}

export interface HostPort {
  readonly port: number;
  readonly protocol: string;
  /** Null if the port is bound on all of the node's addresses. */
  readonly address: string | null;
}

/** All that the scheduler's filters read of a pod's spec, except its volumes. Replicas share one such object. */
export interface Placement extends NodeChoice {
  /** The requests of each container. */
  readonly containers: readonly Quantities[];
  readonly initContainers: readonly { readonly requests: Quantities; readonly sidecar: boolean }[];
  readonly podRequests: Quantities;
  readonly overhead: Quantities;
  readonly hostPorts: readonly HostPort[];
  readonly podAffinity: readonly PodTerm[];
  readonly podAntiAffinity: readonly PodTerm[];
  readonly spread: readonly Spread[];
  readonly priority: number;
  /** The pod may preempt pods of a lower priority. */
  readonly preempts: boolean;
  /** Null for Kubernetes' own scheduler. */
  readonly scheduler: string | null;
}

export const HOSTNAME_LABEL = "kubernetes.io/hostname";
export const CORDON: Taint = { key: "node.kubernetes.io/unschedulable", effect: "NoSchedule" };

interface NamedNode {
  readonly name: string;
  readonly labels: Labels;
}

export function meetsTerms(terms: readonly NodeTerm[] | null, node: NamedNode): boolean {
  if (terms === null) return true;
  // Unlike an empty selector, an empty term matches no node.
  return terms.some(
    ({ labels, fields }) =>
      labels.length + fields.length > 0 &&
      matchesSelector(labels, node.labels) &&
      matchesSelector(fields, { "metadata.name": node.name }),
  );
}

export function selectsNode({ nodeSelector, affinityTerms }: NodeChoice, node: NamedNode): boolean {
  return matchesSelector(nodeSelector, node.labels) && meetsTerms(affinityTerms, node);
}

export function toleratesTaint({ tolerations }: NodeChoice, taint: Taint): boolean {
  if (taint.effect === "PreferNoSchedule") return true;
  return tolerations.some(({ key, operator, value = "", effect }) => {
    if ((key && key !== taint.key) || (effect && effect !== taint.effect)) return false;
    if (operator === "Gt") return Number(taint.value) > Number(value);
    if (operator === "Lt") return Number(taint.value) < Number(value);
    return operator === "Exists" || value === (taint.value ?? "");
  });
}

/** As kubectl writes it: "dedicated=db:NoSchedule". */
export function formatTaint({ key, value, effect }: Taint): string {
  return `${key}${value ? `=${value}` : ""}:${effect}`;
}
