// Admission webhooks for evictions. Even a healthy webhook can refuse an eviction that every budget allows.
import { unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { isKruiseManager } from "@/lib/core/evidence/kinds/kruise";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import { type NewFinding, referenceTo } from "@/lib/core/model/finding";
import { budgetLookup } from "@/lib/core/rehearsal/eviction";
import type { RequestType } from "../admission/upgrade-requests";
import { reachOf } from "../admission/webhook-reach";
import type { RuleContext } from "../rule";
import { isEvictedByDrain, nodesOf, qualifiedName } from "./drains";

export const WEBHOOK_KINDS = ["validatingWebhooks", "mutatingWebhooks", "namespaces", "unavailableBudgets"] as const;
type Context = RuleContext<(typeof WEBHOOK_KINDS)[number]>;

const EVICTION: RequestType = { operation: "CREATE", resource: "pods/eviction", group: "", scope: "Namespaced" };
const CONFIGURATIONS = [
  ["validatingWebhooks", "ValidatingWebhookConfiguration"],
  ["mutatingWebhooks", "MutatingWebhookConfiguration"],
] as const;

/** Gives no gap if the webhook configurations were not read, since the rule webhook-unavailable reports that. */
export function unknownEvictionWebhooks(pods: readonly Pod[], context: Context): NewFinding[] {
  const { drained, has, read } = context;
  const isKnown = ({ name }: Webhook): boolean =>
    /\.(strimzi|kubevirt)\.io$/.test(name) || (name === "vpodeviction.kb.io" && pods.some(isKruiseManager));
  return CONFIGURATIONS.flatMap(([evidence, kind]) =>
    (has(evidence) ? read(evidence).items : []).flatMap((configuration): NewFinding[] => {
      const webhooks = configuration.webhooks.filter((each) => isMeantForEvictions(each) && !isKnown(each));
      if (webhooks.length === 0) return [];
      const evicted = pods.filter((pod) => isEvictedByDrain(pod, drained));
      // An Eviction carries none of its pod's labels.
      const namespaces = unique(evicted.map(({ namespace }) => namespace)).filter((namespace) =>
        webhooks.some((each) => reachOf(each, EVICTION, { namespace, labels: {} }, context) !== "no"),
      );
      if (namespaces.length === 0) return [];
      const seen = new Set(namespaces);
      return [
        {
          severity: "confirm",
          subject: configuration.name,
          objects: [referenceTo(kind, configuration)],
          variant: evidence,
          title: "Webhook may refuse evictions",
          action: `check that the webhook ${configuration.name} allows evictions`,
          nodes: nodesOf(
            evicted.filter(({ namespace }) => seen.has(namespace)),
            drained,
          ),
          blocks: "nodes",
          message: `The webhook ${listOf(webhooks.map(({ name }) => name))} is asked before each eviction in ${listOf(namespaces.sort())}, and Skewboard cannot tell what it answers.`,
          fix: "Run kubectl drain with --dry-run=server, or read when the webhook's add-on refuses an eviction. If it lets the pods go, waive this.",
        },
      ];
    }),
  );
}

/** False for a policy engine such as Gatekeeper, which lists evictions only alongside a wildcard for all resources. */
function isMeantForEvictions({ rules }: Webhook): boolean {
  const resources = rules.flatMap((rule) => rule.resources ?? []);
  return resources.includes(EVICTION.resource) && !resources.some((each) => each.startsWith("*"));
}

/** Warns that kubectl drain fails, and does not retry, if a PodUnavailableBudget is used up even for a moment. */
export function kruiseDenials(pods: readonly Pod[], { drained, read }: Context): NewFinding[] {
  const allowing = read("unavailableBudgets").items.filter(({ disruptionsAllowed }) => disruptionsAllowed > 0);
  if (allowing.length === 0) return [];
  const budgetsOf = budgetLookup(allowing);
  const covered = pods.filter((pod) => budgetsOf(pod).length > 0 && isEvictedByDrain(pod, drained));
  if (covered.length === 0) return [];
  const budgets = unique(covered.flatMap(budgetsOf));
  return [
    {
      severity: "warning",
      subject: null,
      objects: budgets.map((budget) => referenceTo("PodUnavailableBudget", budget)),
      variant: "kruise",
      title: "OpenKruise paces evictions",
      nodes: nodesOf(covered, drained),
      blocks: "nodes",
      message: `While a replica under ${listOf(budgets.map(qualifiedName))} is being replaced, OpenKruise may deny the next eviction, and kubectl drain then fails.`,
      fix: "The plan's own drains retry. If another tool's drain fails, run it again once the replica is ready.",
      temporaryDenial: "pub unavailable allowed is negative",
    },
  ];
}
