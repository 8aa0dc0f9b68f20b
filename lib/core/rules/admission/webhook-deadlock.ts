// Finds a healthy webhook whose backends are all evicted in one drain, although they must admit their own replacements.
import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Service } from "@/lib/core/evidence/kinds/services";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import type { NewFinding } from "@/lib/core/model/finding";
import { matchesSelector } from "@/lib/core/model/selector";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import { isLive, staysOnNode } from "@/lib/core/rehearsal/pods";
import type { RuleContext } from "../rule";
import { NETWORK_AGENT } from "../workloads/daemonset-coverage";
import { isEvictedByDrain, nodesOf } from "../workloads/drains";
import { CREATE_POD, creationOf, recreatedPods } from "./upgrade-requests";
import { about, theWebhook, type WebhookGroup } from "./webhook-group";
import { hasRuleFor, type Reach, reachOf } from "./webhook-reach";

type Context = RuleContext<"pods" | "budgets" | "namespaces">;

const SPREAD_OUT = "run replicas on two nodes under a PodDisruptionBudget";

const readyByNamespace = oncePer((pods: readonly Pod[]) =>
  groupBy(
    pods.filter((pod) => pod.ready && isLive(pod)),
    ({ namespace }) => namespace,
  ),
);

export function deadlockOf(group: WebhookGroup, service: Service, context: Context): NewFinding | null {
  const onPods = group.webhooks.filter((webhook) => hasRuleFor(webhook, CREATE_POD));
  if (onPods.length === 0 || context.drained.size === 0) return null;
  const backends = backendsThatGoTogether(service, context);
  if (backends.length === 0) return null;
  const finding = locksItselfOut(group, backends, context) ?? gatesTheNetwork(group, backends, context);
  if (!finding || backends.length === 1) return finding;
  // Under a PDB the backends are evicted one by one, and the remaining ones admit each replacement.
  const budgetsOf = budgetLookup(context.read("budgets").items);
  return backends.some((pod) => budgetsOf(pod).some(({ desiredHealthy }) => desiredHealthy > 0)) ? null : finding;
}

/** The Service's backends if all of them run on one node that the plan drains, and otherwise none. */
function backendsThatGoTogether({ namespace, selector }: Service, { read, drained }: Context): Pod[] {
  if (!selector) return [];
  const pods = read("pods");
  const neighbours = readyByNamespace(pods.items).get(namespace) ?? [];
  const backends = neighbours.filter((pod) => matchesSelector(selector, pod.labels));
  const together = backends.every((pod) => pod.nodeName === backends[0]?.nodeName && isEvictedByDrain(pod, drained));
  return together && pods.state === "complete" ? backends : [];
}

function creationReach(webhook: Webhook, pod: Pod, context: Context): Reach {
  return reachOf(webhook, CREATE_POD, creationOf(pod), context);
}

function locksItselfOut(group: WebhookGroup, backends: readonly Pod[], context: Context): NewFinding | null {
  const reaches = (webhook: Webhook): Reach[] => backends.map((pod) => creationReach(webhook, pod, context));
  const guarding = group.webhooks.filter((webhook) => !reaches(webhook).includes("no"));
  if (guarding.length === 0) return null;
  const certain = guarding.some((webhook) => !reaches(webhook).includes("maybe"));
  return {
    ...about(group),
    severity: certain ? "blocker" : "confirm",
    title: "Webhook locks itself out",
    action: `exempt the webhook ${group.configuration} from itself`,
    nodes: nodesOf(backends, context.drained),
    blocks: "nodes",
    message: `${theWebhook(group, guarding)} fails closed and must admit its own pods${certain ? "" : ", unless its matchConditions exempt them"}. They all run on one node, so once that is drained, nothing is left to admit their replacements.`,
    fix: `Leave the namespace ${backends[0]?.namespace} out with a namespaceSelector, or ${SPREAD_OUT}.`,
  };
}

function gatesTheNetwork(group: WebhookGroup, backends: readonly Pod[], context: Context): NewFinding | null {
  const agents = recreatedPods(context).filter(
    (pod) => staysOnNode(pod) && NETWORK_AGENT.test(pod.controller?.name ?? ""),
  );
  // Network agents are recreated only on nodes that are replaced. One pod of each DaemonSet represents the rest.
  const beside = agents.filter(({ nodeName }) => nodeName === backends[0]?.nodeName);
  const admits = (webhook: Webhook, pod: Pod): boolean => creationReach(webhook, pod, context) !== "no";
  const gated = beside.filter((pod) => group.webhooks.some((webhook) => admits(webhook, pod)));
  if (gated.length === 0) return null;
  const gating = group.webhooks.filter((webhook) => gated.some((pod) => admits(webhook, pod)));
  const names = unique(gated.flatMap(({ controller }) => controller?.name ?? []));
  return {
    ...about(group),
    severity: "warning",
    title: "Webhook gates the network of new nodes",
    nodes: nodesOf(backends, context.drained),
    blocks: "nodes",
    message: `${theWebhook(group, gating)} fails closed and must admit the pods of ${listOf(names)}, without which a new node has no network. Its backends all run on one node that is replaced. While they move, no new node becomes ready.`,
    fix: `Leave ${listOf(unique(gated.map(({ namespace }) => namespace)))} out with a namespaceSelector, or ${SPREAD_OUT}.`,
  };
}
