import { groupBy, isPresent, least, oncePer, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Conversion } from "@/lib/core/evidence/kinds/conversions";
import type { EndpointSlice, Service } from "@/lib/core/evidence/kinds/services";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import { compareSeverity, type NewFinding, referenceTo, serviceReference } from "@/lib/core/model/finding";
import { matchesSelector } from "@/lib/core/model/selector";
import { isLive } from "@/lib/core/rehearsal/pods";
import type { Rule, RuleContext } from "../rule";
import { qualifiedName } from "../workloads/drains";
import { inNamespace } from "./refusal";
import { UPGRADE_REQUESTS, type UpgradeRequest } from "./upgrade-requests";
import { deadlockOf } from "./webhook-deadlock";
import { about, theWebhook, type WebhookGroup, webhookGroups } from "./webhook-group";
import { hasRuleFor, reachOf, selects } from "./webhook-reach";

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

export const webhookUnavailable: Rule<(typeof NEEDS)[number]> = {
  id: "webhook-unavailable",
  title: "Webhook down",
  summary: "A fail-closed webhook with no ready backend, or one that would lock its own pods out during a drain.",
  source: "https://kubernetes.io/docs/concepts/cluster-administration/admission-webhooks-good-practices/",
  needs: NEEDS,
  severities: ["blocker", "confirm", "warning"],
  flagsNodes: false,
  check(context) {
    const conversions = context.read("conversions").items.filter(({ versions }) => versions.length > 1);
    const findings = [
      ...webhookGroups(context).map((group) => judge(group, context)),
      ...[...groupBy(conversions, ({ service }) => service)].map(([service, converted]) =>
        service === null ? null : conversionDown(service, converted, context),
      ),
    ];
    return { findings: findings.filter(isPresent) };
  },
};

const NO_ENDPOINT = "has no ready endpoint";
/** A pod that started this recently may just not be ready yet. */
const STARTING_MS = 5 * 60_000;

const servicesByName = oncePer(
  (services: readonly Service[]) => new Map(services.map((service) => [qualifiedName(service), service])),
);
const servedNames = oncePer(
  (slices: readonly EndpointSlice[]) =>
    new Set(
      slices.flatMap(({ namespace, service, readyEndpoints }) => (readyEndpoints ? `${namespace}/${service}` : [])),
    ),
);

/** Why a call to this Service port would fail, or null. "Does not exist" needs a complete list of Services. */
function faultOf(name: string, port: number | null, { read }: Context): string | null {
  const services = read("services");
  const slices = read("endpointSlices");
  const service = servicesByName(services.items).get(name);
  if (!service) return services.state === "complete" ? "does not exist" : null;
  if (service.external) return null;
  if (port !== null && service.ports.length > 0 && !service.ports.includes(port)) return `has no port ${port}`;
  return slices.state !== "complete" || servedNames(slices.items).has(name) ? null : NO_ENDPOINT;
}

function hasStartingBackend(name: string, { read, now }: Context): boolean {
  const { namespace = "", selector } = servicesByName(read("services").items).get(name) ?? {};
  if (!selector) return false;
  return inNamespace(read("pods").items, namespace).some(
    (pod) =>
      isLive(pod) &&
      matchesSelector(selector, pod.labels) &&
      Date.parse(now) - Date.parse(pod.startedAt ?? "") < STARTING_MS,
  );
}

/** Some of a group's webhooks may be down while the others would lock their pods out. The worse is reported. */
function judge(group: WebhookGroup, context: Context): NewFinding | null {
  const faults = group.webhooks.map(({ port }) => faultOf(group.service, port, context));
  const down = group.webhooks.filter((webhook, index) => faults[index] && isEverCalled(webhook, context));
  const fault = faults.find(isPresent);
  const service = servicesByName(context.read("services").items).get(group.service);
  const answering = group.webhooks.filter((_, index) => !faults[index]);
  const findings = [
    fault && down.length > 0 ? unreachable(group, down, fault, context) : null,
    service && answering.length > 0 ? deadlockOf({ ...group, webhooks: answering }, service, context) : null,
  ];
  return least(findings.filter(isPresent), (a, b) => compareSeverity(a.severity, b.severity)) ?? null;
}

/** Whether the webhook matches anything. One that matches nothing, such as an unused sidecar injector, does no harm. */
function isEverCalled(webhook: Webhook, context: Context): boolean {
  const isOnlyForPods = webhook.rules.every(({ resources = [] }) =>
    resources.every((each) => /^pods(\/|$)/.test(each)),
  );
  if (!isOnlyForPods || refusalsBy(webhook, context).length > 0) return true;
  return context.read("pods").items.some((pod) => selects(webhook, pod, context));
}

interface Refusal {
  readonly request: UpgradeRequest;
  /** Why the upgrade may never make this request. */
  readonly doubt: string | null;
}

function refusalsBy(webhook: Webhook, context: Context): Refusal[] {
  return UPGRADE_REQUESTS.filter(({ type }) => hasRuleFor(webhook, type)).flatMap((request) => {
    for (const target of request.targets(context)) {
      const reach = reachOf(webhook, request.type, target, context);
      if (reach === "maybe")
        return { request, doubt: "Its matchConditions could not be evaluated, and may exempt those requests." };
      if (reach === "yes") return { request, doubt: request.occasional ? "Not every upgrade needs that." : null };
    }
    return [];
  });
}

function unreachable(group: WebhookGroup, down: readonly Webhook[], fault: string, context: Context): NewFinding {
  const all = down.flatMap((webhook) => refusalsBy(webhook, context));
  const certain = all.filter(({ doubt }) => doubt === null);
  const refusals = certain.length > 0 ? certain : all;
  const steps = listOf(unique(refusals.map(({ request }) => request.does)), 4);
  const mayRecover = refusals.length > 0 && fault === NO_ENDPOINT && hasStartingBackend(group.service, context);
  const effect =
    refusals.length > 0
      ? [`The API server therefore refuses to ${steps}.`, ...unique(refusals.flatMap(({ doubt }) => doubt ?? []))]
      : ["The API server refuses every request that this webhook matches, but the upgrade makes no such request."];
  return {
    ...about(group),
    severity: certain.length > 0 && !mayRecover ? "blocker" : all.length > 0 ? "confirm" : "warning",
    action: `repair or remove the webhook ${group.configuration}`,
    nodes: [],
    blocks: all.some(({ request }) => request.blocks === "control-plane") ? "control-plane" : "nodes",
    message: [`${theWebhook(group, down)} fails closed, and its Service ${group.service} ${fault}.`, ...effect].join(
      " ",
    ),
    fix: `${mayRecover ? "A pod behind it has only just started, so check again in a few minutes. " : ""}${fixFor(group.service, fault, "the webhook configuration")}`,
  };
}

function conversionDown(service: string, converted: readonly Conversion[], context: Context): NewFinding | null {
  const fault = converted.map(({ port }) => faultOf(service, port, context)).find(isPresent);
  if (!fault) return null;
  return {
    severity: "warning",
    subject: service,
    objects: [serviceReference(service), ...converted.map((crd) => referenceTo("CustomResourceDefinition", crd))],
    variant: "conversion",
    title: "Conversion webhook down",
    nodes: [],
    message: `The Service ${service}, which converts between the versions of ${listOf(converted.map(({ name }) => name))}, ${fault}. Reads that need a conversion fail, which can stall garbage collection and a restarted API server's caches.`,
    fix: fixFor(service, fault, "its CustomResourceDefinitions"),
  };
}

function fixFor(service: string, fault: string, leftOver: string): string {
  if (fault.startsWith("has no port")) return `Set clientConfig.service.port to a port that ${service} has.`;
  return `Repair what serves ${service}. If its add-on is gone, delete ${leftOver}.`;
}
