// The fields of a pod's spec that decide where it can run, and their plain records.
import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import { labelValue } from "@/lib/core/model/labels";
import type { HostPort, NodeChoice, NodeTerm, Placement, PodTerm, Spread } from "@/lib/core/model/placement";
import { toSelector } from "@/lib/core/model/selector";
import { integer, labelSelector, labels, quantities, requirements, some, text, texts } from "./fields";

export const nodeSelector = some({
  nodeSelectorTerms: z.array(some({ matchExpressions: requirements, matchFields: requirements })),
});

const podTerm = some({ labelSelector, namespaces: texts, namespaceSelector: labelSelector, topologyKey: text });
const podTerms = some({ requiredDuringSchedulingIgnoredDuringExecution: z.array(podTerm) });
const resources = some({ requests: quantities });
export const CONTAINER_FIELDS = {
  image: text,
  restartPolicy: text,
  resources,
  ports: z.array(some({ hostPort: integer, hostIP: text, protocol: text })),
};
const container = some(CONTAINER_FIELDS);
const spreadConstraint = some({
  labelSelector,
  matchLabelKeys: texts,
  topologyKey: text,
  whenUnsatisfiable: text,
  maxSkew: integer,
  minDomains: integer,
  nodeAffinityPolicy: text,
  nodeTaintsPolicy: text,
});

export const NODE_CHOICE_FIELDS = {
  nodeSelector: labels,
  affinity: some({
    nodeAffinity: some({ requiredDuringSchedulingIgnoredDuringExecution: nodeSelector }),
    podAffinity: podTerms,
    podAntiAffinity: podTerms,
  }),
  tolerations: z.array(some({ key: text, operator: text, value: text, effect: text })),
};

export const PLACEMENT_FIELDS = {
  ...NODE_CHOICE_FIELDS,
  containers: z.array(container),
  initContainers: z.array(container),
  resources,
  overhead: quantities,
  topologySpreadConstraints: z.array(spreadConstraint),
  priority: integer,
  preemptionPolicy: text,
  schedulerName: text,
};

export type PodSpec = Partial<z.output<z.ZodObject<typeof PLACEMENT_FIELDS>>>;

export function nodeTermsOf(selector: z.output<typeof nodeSelector> | undefined): NodeTerm[] | null {
  return (
    selector?.nodeSelectorTerms?.map(({ matchExpressions, matchFields }) => ({
      labels: toSelector({ matchExpressions }),
      fields: toSelector({ matchExpressions: matchFields }),
    })) ?? null
  );
}

export function nodeChoiceOf(spec: PodSpec): NodeChoice {
  return {
    nodeSelector: toSelector({ matchLabels: spec.nodeSelector }),
    affinityTerms: nodeTermsOf(spec.affinity?.nodeAffinity?.requiredDuringSchedulingIgnoredDuringExecution),
    tolerations: spec.tolerations ?? [],
  };
}

export function placementOf(spec: PodSpec, namespace: string, podLabels: Labels): Placement {
  const { containers = [], initContainers = [], affinity, schedulerName } = spec;
  const { nodeSelector, affinityTerms, tolerations } = nodeChoiceOf(spec);
  const isSidecar = ({ restartPolicy }: z.output<typeof container>): boolean => restartPolicy === "Always";
  const termsOf = (terms: z.output<typeof podTerms> | undefined): PodTerm[] =>
    terms?.requiredDuringSchedulingIgnoredDuringExecution?.map((term) => podTermOf(term, namespace)) ?? [];
  return {
    nodeSelector,
    affinityTerms,
    tolerations,
    containers: containers.map((each) => each.resources?.requests ?? {}),
    initContainers: initContainers.map((each) => ({
      requests: each.resources?.requests ?? {},
      sidecar: isSidecar(each),
    })),
    podRequests: spec.resources?.requests ?? {},
    overhead: spec.overhead ?? {},
    hostPorts: [...initContainers.filter(isSidecar), ...containers].flatMap(hostPortsOf),
    podAffinity: termsOf(affinity?.podAffinity),
    podAntiAffinity: termsOf(affinity?.podAntiAffinity),
    spread: (spec.topologySpreadConstraints ?? [])
      .filter(({ whenUnsatisfiable }) => whenUnsatisfiable === "DoNotSchedule")
      .map((constraint) => spreadOf(constraint, namespace, podLabels)),
    priority: spec.priority ?? 0,
    preempts: spec.preemptionPolicy !== "Never",
    scheduler: schedulerName && schedulerName !== "default-scheduler" ? schedulerName : null,
  };
}

function hostPortsOf({ ports = [] }: z.output<typeof container>): HostPort[] {
  return ports.flatMap(({ hostPort, hostIP, protocol = "TCP" }) =>
    hostPort ? { port: hostPort, protocol, address: hostIP && hostIP !== "0.0.0.0" ? hostIP : null } : [],
  );
}

/** The API server has already merged a term's matchLabelKeys into its selector. */
function podTermOf(term: z.output<typeof podTerm>, ownNamespace: string): PodTerm {
  const { namespaces = [], namespaceSelector } = term;
  return {
    selector: term.labelSelector ? toSelector(term.labelSelector) : null,
    namespaces: namespaces.length > 0 || namespaceSelector ? namespaces : [ownNamespace],
    namespaceSelector: namespaceSelector ? toSelector(namespaceSelector) : null,
    topologyKey: term.topologyKey ?? "",
  };
}

function spreadOf(constraint: z.output<typeof spreadConstraint>, namespace: string, podLabels: Labels): Spread {
  const sameAsOwn = (constraint.matchLabelKeys ?? []).flatMap((key) => {
    const value = labelValue(podLabels, key);
    return value === undefined ? [] : { key, operator: "In", values: [value] };
  });
  const selector = constraint.labelSelector ? [...toSelector(constraint.labelSelector), ...sameAsOwn] : [];
  return {
    // In a spread constraint, the scheduler counts no pod for an empty selector.
    selector: selector.length > 0 ? selector : null,
    namespaces: [namespace],
    namespaceSelector: null,
    topologyKey: constraint.topologyKey ?? "",
    maxSkew: constraint.maxSkew ?? 1,
    minDomains: constraint.minDomains ?? 1,
    honorsAffinity: constraint.nodeAffinityPolicy !== "Ignore",
    honorsTaints: constraint.nodeTaintsPolicy === "Honor",
  };
}
