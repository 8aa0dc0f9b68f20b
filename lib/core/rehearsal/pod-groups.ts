// Affinity, anti-affinity and spread all ask how many pods of some group there are in a node's domain.
import { unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Labels } from "@/lib/core/model/labels";
import { labelValue } from "@/lib/core/model/labels";
import type { Placement, PodTerm, Spread } from "@/lib/core/model/placement";
import { CORDON, selectsNode, toleratesTaint } from "@/lib/core/model/placement";
import type { Selector } from "@/lib/core/model/selector";
import { matchesSelector } from "@/lib/core/model/selector";
import { selectorIndex } from "@/lib/core/model/selector-index";
import { memo } from "./memo";
import type { ModelNode } from "./nodes";

/** A division of the nodes into domains, such as zones. */
export interface Topology {
  readonly id: number;
  /** The node label whose values name the domains. */
  readonly key: string;
  /** Undefined for a node that is in no domain. */
  domainOf(node: ModelNode): string | undefined;
  /** True if a cordoned node and its pods count in no domain, as under `nodeTaintsPolicy: Honor`. */
  readonly leavesOutCordoned: boolean;
}

/** The pods that a term or a constraint counts. */
export interface PodGroup {
  readonly id: number;
  readonly topology: Topology;
  /** A member matches all of these. */
  readonly terms: readonly PodTerm[];
  /** All the terms' selectors combined. Null matches no pod. */
  readonly selector: Selector | null;
  /** Whether a pod counts as a member when the labels of its namespace are not known. */
  readonly memberInDoubt: boolean;
}

/** What a pod asks of other pods. */
export interface Relations {
  readonly seeks: readonly PodGroup[];
  readonly avoids: readonly PodGroup[];
  readonly spreads: readonly { readonly group: PodGroup; readonly constraint: Spread }[];
}

export class PodGroups {
  readonly topologies = new Map<string, Topology>();
  readonly #groups = new Map<string, PodGroup>();

  constructor(private readonly nodes: readonly ModelNode[]) {}

  relationsOf(placement: Placement): Relations {
    const { podAffinity, podAntiAffinity, spread } = placement;
    // Missing evidence must never keep a pod off a node. So a pod whose membership is unknown counts for an affinity,
    // and not for an anti-affinity.
    return {
      // The scheduler only counts a pod that matches all of the affinity terms.
      seeks: podAffinity.map(({ topologyKey }) => this.#group(podAffinity, this.#byLabel(topologyKey), true)),
      avoids: podAntiAffinity.map((term) => this.#group([term], this.#byLabel(term.topologyKey), false)),
      spreads: spread.map((constraint) => ({
        constraint,
        group: this.#group([constraint], this.#forSpread(constraint, placement), false),
      })),
    };
  }

  /** Returns a function that finds a pod's groups, among those that `relationsOf` has created so far. */
  membership(labelsOfNamespace: (name: string) => Labels | undefined): (pod: Pod) => PodGroup[] {
    const matching = selectorIndex([...this.#groups.values()]);
    return ({ namespace, labels }) =>
      matching(labels).filter(({ terms, memberInDoubt }) =>
        terms.every(({ namespaces, namespaceSelector }) => {
          if (namespaces.includes(namespace) || namespaceSelector?.length === 0) return true;
          if (namespaceSelector === null) return false;
          const known = labelsOfNamespace(namespace);
          return known ? matchesSelector(namespaceSelector, known) : memberInDoubt;
        }),
      );
  }

  #group(terms: readonly PodTerm[], topology: Topology, memberInDoubt: boolean): PodGroup {
    return memo(this.#groups, JSON.stringify([terms, topology.id, memberInDoubt]), () => ({
      id: this.#groups.size,
      topology,
      terms,
      selector: terms.every(({ selector }) => selector) ? terms.flatMap(({ selector }) => selector ?? []) : null,
      memberInDoubt,
    }));
  }

  #byLabel(key: string): Topology {
    return memo(this.topologies, key, () => this.#topology(key, () => true, false));
  }

  /** A spread counts only on the nodes that its policies admit, and that have the labels of all the pod's spreads. */
  #forSpread({ topologyKey, honorsAffinity, honorsTaints }: Spread, placement: Placement): Topology {
    const keys = placement.spread.map((each) => each.topologyKey);
    const { nodeSelector, affinityTerms, tolerations } = placement;
    const admits = (node: ModelNode): boolean =>
      keys.every((key) => labelValue(node.labels, key) !== undefined) &&
      (!honorsAffinity || selectsNode(placement, node)) &&
      (!honorsTaints || node.taints.every((taint) => toleratesTaint(placement, taint)));
    const policies = [honorsAffinity && [nodeSelector, affinityTerms], honorsTaints && tolerations];
    const identity = JSON.stringify([topologyKey, keys, policies]);
    const leavesOutCordoned = honorsTaints && !toleratesTaint(placement, CORDON);
    return memo(this.topologies, identity, () => this.#topology(topologyKey, admits, leavesOutCordoned));
  }

  #topology(key: string, admits: (node: ModelNode) => boolean, leavesOutCordoned: boolean): Topology {
    const domains = this.nodes.map((node) => (admits(node) ? labelValue(node.labels, key) : undefined));
    return { id: this.topologies.size, key, domainOf: ({ index }) => domains[index], leavesOutCordoned };
  }
}

/** " by topology.kubernetes.io/zone", to follow the name of a constraint. Empty if there are no terms. */
export function byTopologyKeys(terms: readonly PodTerm[]): string {
  return terms.length > 0 ? ` by ${listOf(unique(terms.map(({ topologyKey }) => topologyKey)))}` : "";
}
