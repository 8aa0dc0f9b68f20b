// The requests of a drain that reach Kyverno's policies: those that its webhooks select and its ConfigMap does not exempt.
import { groupBy, oncePer } from "@/lib/core/common/collections";
import { configOf, KYVERNO_WEBHOOKS } from "@/lib/core/evidence/kinds/kyverno-config";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { ClusterNode } from "@/lib/core/model/node";
import type { TemplateKind } from "@/lib/core/rehearsal/replacement";
import type { RuleContext } from "../rule";
import { isExempt, type KyvernoRequest } from "./kyverno-match";
import { cordonOf, evictionOf, recreatedReplicas } from "./policy-requests";
import type { RequestTarget, RequestType } from "./upgrade-requests";
import { byKubelet, CREATE_POD, creationOf, DELETE_POD, EVICT_POD, evictedPods, UPDATE_NODE } from "./upgrade-requests";
import { labelsByNamespace, reachOf } from "./webhook-reach";

export type RequestContext = RuleContext<
  "pods" | "namespaces" | "validatingWebhooks" | "kyvernoConfigs" | TemplateKind
>;

/** One request, and the pods or nodes for each of which an equal one is sent. */
export interface Sent<Item> {
  readonly request: KyvernoRequest;
  readonly items: readonly Item[];
}

export interface RequestsOfType<Item> {
  readonly type: RequestType;
  sent(context: RequestContext): readonly Sent<Item>[];
}

/** Stands in for a ConfigMap of another name, which is not read. By default, Kyverno exempts the kubelets. */
const UNREAD_CONFIG = configOf("", { excludeGroups: "system:nodes" });

function requestsOf<Item>(
  type: RequestType,
  list: (context: RequestContext) => { target: RequestTarget; name: string; items: readonly Item[] }[],
): RequestsOfType<Item> {
  const sent = oncePer((context: RequestContext): Sent<Item>[] => {
    const { read } = context;
    const { webhooks = [] } = read("validatingWebhooks").items.find(({ name }) => name === KYVERNO_WEBHOOKS) ?? {};
    const configs = groupBy(read("kyvernoConfigs").items, ({ service }) => service);
    const labelsOf = labelsByNamespace(read("namespaces").items);
    return list(context).flatMap(({ target, name, items }) => {
      const request = { ...target, type, name, namespaceLabels: labelsOf.get(target.namespace) ?? {} };
      const isJudged = webhooks.some(
        (webhook) =>
          !isExempt(request, configs.get(webhook.service ?? "")?.[0] ?? UNREAD_CONFIG) &&
          reachOf(webhook, type, target, context) !== "no",
      );
      return isJudged ? { request, items } : [];
    });
  });
  return { type, sent };
}

/** Kubernetes keeps this much of a generateName, and adds five random characters. */
const MOST_GENERATE_NAME = 58;

function startOfNextName({ name, controller }: Pod): string {
  const start = `${controller?.name}-`.slice(0, MOST_GENERATE_NAME);
  return name.startsWith(start) ? start : "";
}

export const CREATIONS: RequestsOfType<Pod> = requestsOf(CREATE_POD, (context) =>
  recreatedReplicas(context).map(({ first, all }) => ({
    target: creationOf(first),
    name: startOfNextName(first),
    items: all,
  })),
);

export const EVICTIONS: RequestsOfType<Pod> = requestsOf(EVICT_POD, (context) =>
  evictedPods(context).map((pod) => ({ target: evictionOf(pod), name: pod.name, items: [pod] })),
);

export const DELETIONS: RequestsOfType<Pod> = requestsOf(DELETE_POD, (context) =>
  evictedPods(context).map((pod) => ({ target: byKubelet(pod), name: pod.name, items: [pod] })),
);

export const CORDONS: RequestsOfType<ClusterNode> = requestsOf(UPDATE_NODE, ({ drained }) =>
  [...drained.values()].map((node) => ({ target: cordonOf(node), name: node.name, items: [node] })),
);
