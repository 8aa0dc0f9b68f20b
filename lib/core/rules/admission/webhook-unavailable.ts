import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { shellQuote } from "@/lib/core/common/shell";
import { listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import type { NewFinding } from "@/lib/core/model/finding";
import { upgradeOf } from "@/lib/core/model/node-upgrade";
import { matchesSelector } from "@/lib/core/model/selector";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import { isLive } from "@/lib/core/rehearsal/pods";
import type { Rule, RuleContext } from "../rule";
import { isEvictedByDrain, nodesOf, qualifiedName } from "../workloads/drains";
import type { NamespaceLabels, Request } from "./webhook-reach";
import { hasRuleFor, isOnlyForPods, selectsNamespace, selectsPod } from "./webhook-reach";

const NEEDS = [
  "validatingWebhooks",
  "mutatingWebhooks",
  "conversions",
  "services",
  "endpointSlices",
  "namespaces",
  "pods",
  "budgets",
] as const;
type Context = RuleContext<(typeof NEEDS)[number]>;

/** The fail-closed webhooks of one configuration that one Service serves. They fail together. */
interface Backed {
  readonly type: "validating" | "mutating";
  readonly configuration: string;
  readonly service: string;
  readonly webhooks: readonly Webhook[];
}

/** Webhooks that are served as an aggregated API are called through the API server's own Service. */
const API_SERVER = "default/kubernetes";
const CREATE_POD: Request = { operation: "CREATE", resource: "pods" };

export const webhookUnavailable: Rule<(typeof NEEDS)[number]> = {
  id: "webhook-unavailable",
  title: "Webhook down",
  summary: "A fail-closed webhook with no ready backend, or one that would lock its own pods out during a drain.",
  source: "https://kubernetes.io/docs/concepts/cluster-administration/admission-webhooks-good-practices/",
  needs: NEEDS,
  severities: ["blocker", "warning"],
  flagsNodes: false,
  check(context) {
    const admission = [...backedOf("validating", context), ...backedOf("mutating", context)];
    const conversions = context.read("conversions").items.filter(({ versions }) => versions.length > 1);
    if (admission.length + conversions.length === 0) return { findings: [] };

    const faultOf = faultFinder(context);
    const admissionFindings = admission.flatMap((backed) => {
      const fault = faultOf(backed.service);
      return (fault ? down(backed, fault, context) : lockedOut(backed, context)) ?? [];
    });
    const conversionFindings = [...groupBy(conversions, ({ service }) => service)].flatMap(([service, converted]) => {
      const fault = faultOf(service);
      return fault ? conversionDown(service, fault, converted) : [];
    });
    return { findings: [...admissionFindings, ...conversionFindings] };
  },
};

function backedOf(type: Backed["type"], { read }: Context): Backed[] {
  return read(`${type}Webhooks`).items.flatMap(({ name, webhooks }) => {
    const strict = webhooks.filter(({ failsClosed, rules }) => failsClosed && rules.length > 0);
    return [...groupBy(strict, ({ service }) => service)].flatMap(([service, members]) =>
      service === null || service === API_SERVER ? [] : { type, configuration: name, service, webhooks: members },
    );
  });
}

/** What is wrong with a Service, or null. Only a whole list can show that something is not there. */
function faultFinder({ read }: Context): (service: string) => string | null {
  const services = read("services");
  const slices = read("endpointSlices");
  const byName = new Map(services.items.map((service) => [qualifiedName(service), service]));
  const served = new Set(
    slices.items.flatMap(({ namespace, service, readyEndpoints }) => (readyEndpoints ? `${namespace}/${service}` : [])),
  );
  return (name) => {
    const service = byName.get(name);
    if (!service) return services.state === "complete" ? "does not exist" : null;
    return service.external || served.has(name) || slices.state !== "complete" ? null : "has no ready endpoint";
  };
}

function namespaceLabels({ read }: Context, { namespaceSelector }: Webhook): NamespaceLabels {
  const namespaces = namespaceSelector.length > 0 ? read("namespaces").items : [];
  const byName = new Map(namespaces.map(({ name, labels }) => [name, labels]));
  return (name) => byName.get(name);
}

function common({ type, configuration, service }: Backed): Pick<NewFinding, "subject" | "variant" | "commands"> {
  return {
    subject: configuration,
    variant: `${type}:${service}`,
    commands: [`kubectl describe ${type}webhookconfiguration ${shellQuote(configuration)}`],
  };
}

function down(backed: Backed, fault: string, context: Context): NewFinding | null {
  const called = backed.webhooks.filter((webhook) => {
    const labelsOf = namespaceLabels(context, webhook);
    return !isOnlyForPods(webhook) || context.read("pods").items.some((pod) => selectsPod(webhook, pod, labelsOf));
  });
  if (called.length === 0) return null;
  const stoppedBy = (webhooks: readonly Webhook[]): string[] =>
    unique(webhooks.flatMap((webhook) => stepsStoppedBy(webhook, context)));
  const certain = stoppedBy(called.filter(({ conditional }) => !conditional));
  const possible = certain.length > 0 ? [] : stoppedBy(called);
  const effect =
    certain.length > 0
      ? `The API server therefore refuses to ${listOf(certain, 4)}.`
      : possible.length > 0
        ? `Where its matchConditions hold, the API server refuses to ${listOf(possible, 4)}.`
        : "The API server refuses the requests that it should see, though none that the plan's drains need.";
  return {
    ...common(backed),
    severity: certain.length > 0 ? "blocker" : "warning",
    action: `repair or remove the webhook ${backed.configuration}`,
    nodes: [],
    blocks: "nodes",
    message: `The ${backed.type} webhook ${listOf(called.map(({ name }) => name))} fails closed, and its Service ${backed.service} ${fault}. ${effect}`,
    fix: `Repair what serves ${backed.service}. If its add-on is gone, delete the webhook configuration.`,
  };
}

/** The things that an upgrade must do and this webhook would be asked about. */
function stepsStoppedBy(webhook: Webhook, context: Context): string[] {
  const { cluster, drained, read } = context;
  const labelsOf = namespaceLabels(context, webhook);
  const nodes = [...drained.values()];
  const replaced = new Set(nodes.filter((node) => upgradeOf(node, cluster).replaces).map(({ name }) => name));
  const sees = (operation: Request["operation"], resource: string, group?: string): boolean =>
    hasRuleFor(webhook, { operation, resource, group });

  const isEvicted = (pod: Pod): boolean => isEvictedByDrain(pod, drained);
  const isRecreated = (pod: Pod): boolean =>
    pod.controller !== null && (isEvicted(pod) || (isLive(pod) && replaced.has(pod.nodeName ?? "")));
  const selectsSome = (chosen: (pod: Pod) => boolean): boolean =>
    read("pods").items.some((pod) => chosen(pod) && selectsPod(webhook, pod, labelsOf));
  // An Eviction, a Binding and a node's Lease carry none of the labels of what they are about.
  const selectsUnlabelled = (namespace: string): boolean =>
    matchesSelector(webhook.objectSelector, {}) && selectsNamespace(webhook, namespace, labelsOf);
  const selectsNamespaceOf = (chosen: (pod: Pod) => boolean): boolean =>
    read("pods").items.some((pod) => chosen(pod) && selectsUnlabelled(pod.namespace));
  const selected = nodes.filter(({ labels }) => matchesSelector(webhook.objectSelector, labels));

  const stops = {
    "cordon nodes": sees("UPDATE", "nodes") && selected.length > 0,
    "evict pods": sees("CREATE", "pods/eviction") && selectsNamespaceOf(isEvicted),
    "delete evicted pods": sees("DELETE", "pods") && selectsSome(isEvicted),
    "create the pods that replace evicted ones": hasRuleFor(webhook, CREATE_POD) && selectsSome(isRecreated),
    "bind pods to nodes": sees("CREATE", "pods/binding") && selectsNamespaceOf(isRecreated),
    "mark pods as ready": sees("UPDATE", "pods/status") && selectsSome(isRecreated),
    "replace nodes":
      (sees("CREATE", "nodes") || sees("DELETE", "nodes")) && selected.some(({ name }) => replaced.has(name)),
    "hear from nodes":
      (sees("UPDATE", "nodes/status") && selected.length > 0) ||
      (sees("UPDATE", "leases", "coordination.k8s.io") && nodes.length > 0 && selectsUnlabelled("kube-node-lease")),
  };
  return Object.entries(stops).flatMap(([step, stopped]) => (stopped ? step : []));
}

/** Every webhook looks for its backends, at every target. */
const readyByNamespace = oncePer((pods: readonly Pod[]) =>
  groupBy(
    pods.filter((pod) => pod.ready && isLive(pod)),
    ({ namespace }) => namespace,
  ),
);

/** A healthy webhook that must admit its own pods, all of which one drain takes away. */
function lockedOut(backed: Backed, context: Context): NewFinding | null {
  const { drained, read } = context;
  const onPods = backed.webhooks.filter((webhook) => hasRuleFor(webhook, CREATE_POD));
  const service = read("services").items.find((each) => qualifiedName(each) === backed.service);
  const selector = service?.selector;
  if (onPods.length === 0 || !selector || drained.size === 0) return null;

  const pods = read("pods");
  const neighbours = readyByNamespace(pods.items).get(service.namespace) ?? [];
  const backends = neighbours.filter((pod) => matchesSelector(selector, pod.labels));
  const goTogether = backends.every((pod) => pod.nodeName === backends[0]?.nodeName && isEvictedByDrain(pod, drained));
  if (backends.length === 0 || !goTogether || pods.state !== "complete") return null;
  const guarding = onPods.filter((webhook) => {
    const labelsOf = namespaceLabels(context, webhook);
    return backends.every((pod) => selectsPod(webhook, pod, labelsOf));
  });
  if (guarding.length === 0) return null;
  // Under a budget they go one by one, and the rest admit each replacement.
  const budgetsOf = budgetLookup(read("budgets").items);
  if (backends.length > 1 && backends.some((pod) => budgetsOf(pod).some((each) => each.desiredHealthy > 0)))
    return null;

  const certain = guarding.some(({ conditional }) => !conditional);
  return {
    ...common(backed),
    severity: certain ? "blocker" : "warning",
    title: "Webhook locks itself out",
    action: `exempt the webhook ${backed.configuration} from itself`,
    nodes: nodesOf(backends, drained),
    blocks: "nodes",
    message: `The ${backed.type} webhook ${listOf(guarding.map(({ name }) => name))} fails closed and must admit its own pods${certain ? "" : ", unless its matchConditions exempt them"}. They all run on one node, so once that is drained, nothing is left to admit their replacements.`,
    fix: `Leave the namespace ${service.namespace} out with a namespaceSelector, or run replicas on two nodes under a disruption budget.`,
  };
}

function conversionDown(service: string, fault: string, converted: readonly { name: string }[]): NewFinding {
  return {
    severity: "warning",
    subject: service,
    variant: "conversion",
    title: "Conversion webhook down",
    nodes: [],
    message: `The Service ${service}, which converts between the versions of ${listOf(converted.map(({ name }) => name))}, ${fault}. Reads that need a conversion fail, which can stall garbage collection and a restarted API server's caches.`,
    fix: `Repair what serves ${service}. If its add-on is gone, delete its CustomResourceDefinitions.`,
  };
}
