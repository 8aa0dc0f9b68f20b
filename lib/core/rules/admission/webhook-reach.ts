// Whether the API server would send a request to a webhook: by its rules, then its selectors, then its conditions.
import { oncePer } from "@/lib/core/common/collections";
import type { Namespace } from "@/lib/core/evidence/kinds/namespaces";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import type { Labels } from "@/lib/core/model/labels";
import { matchesSelector } from "@/lib/core/model/selector";
import type { EvaluateCel, RuleContext } from "../rule";
import type { RequestTarget, RequestType, UserInfo } from "./upgrade-requests";

type Context = RuleContext<"namespaces">;

type Selectors = Pick<Webhook, "namespaceSelector" | "objectSelector">;
/** The part of a webhook that chooses requests. A ValidatingAdmissionPolicy chooses them in the same way. */
type Matcher = Selectors & Pick<Webhook, "rules" | "conditional" | "conditions">;

/** Whether a request is sent to a webhook. It is "maybe" if the matchConditions could not be evaluated. */
export type Reach = "yes" | "maybe" | "no";

export const labelsByNamespace = oncePer(
  (namespaces: readonly Namespace[]): ReadonlyMap<string, Labels> =>
    new Map(namespaces.map(({ name, labels }) => [name, labels])),
);

export function hasRuleFor(
  { rules }: Pick<Webhook, "rules">,
  { operation, resource, group, scope: ofRequest }: RequestType,
): boolean {
  const [name, subresource = ""] = resource.split("/");
  const lists = (values: readonly string[] = [], value: string = ""): boolean =>
    values.includes("*") || values.includes(value);
  const covers = (pattern: string): boolean => {
    const [ofName = "", ofSubresource = ""] = pattern.split("/");
    return lists([ofName], name) && lists([ofSubresource], subresource);
  };
  return rules.some(
    ({ operations, apiGroups, apiVersions, resources = [], scope = "*" }) =>
      lists(operations, operation) &&
      lists(apiGroups, group) &&
      lists(apiVersions, "v1") &&
      lists([scope], ofRequest) &&
      resources.some(covers),
  );
}

/** Whether the webhook's selectors match. False for an unread namespace; the rule reports that as missing evidence. */
export function selects(webhook: Selectors, { namespace, labels }: RequestTarget, { read }: Context): boolean {
  if (!matchesSelector(webhook.objectSelector, labels)) return false;
  if (webhook.namespaceSelector.length === 0 || namespace === "") return true;
  const ofNamespace = labelsByNamespace(read("namespaces").items).get(namespace);
  return ofNamespace !== undefined && matchesSelector(webhook.namespaceSelector, ofNamespace);
}

export function reachOf(webhook: Matcher, type: RequestType, target: RequestTarget, context: Context): Reach {
  if (!hasRuleFor(webhook, type) || !selects(webhook, target, context)) return "no";
  if (!webhook.conditional) return "yes";
  const { conditions } = webhook;
  const { evaluateCel } = context;
  if (!conditions || !evaluateCel) return "maybe";
  const [first = "maybe", ...others] = (target.senders ?? [undefined]).map((sender) =>
    meetsAll(conditions, variablesOf(type, target, sender), evaluateCel),
  );
  return others.every((each) => each === first) ? first : "maybe";
}

/** As in the API server, one false condition skips the webhook, even if another cannot be evaluated. */
function meetsAll(conditions: readonly string[], variables: Record<string, unknown>, evaluate: EvaluateCel): Reach {
  const results = conditions.map((expression) => evaluate(expression, variables));
  if (results.includes(false)) return "no";
  return results.includes(null) ? "maybe" : "yes";
}

function variablesOf(
  { operation, resource, group }: RequestType,
  { namespace, labels }: RequestTarget,
  sender: UserInfo | undefined,
): Record<string, unknown> {
  const [name, subResource] = resource.split("/");
  const groupVersionResource = { group, version: "v1", resource: name };
  // An empty field is left out of a request, and reading it is an error.
  const place = namespace === "" ? {} : { namespace };
  const object = partlyKnown({
    metadata: partlyKnown({ ...place, ...(Object.keys(labels).length > 0 && { labels }) }),
  });
  return {
    request: partlyKnown({
      operation,
      resource: groupVersionResource,
      requestResource: groupVersionResource,
      dryRun: false,
      ...place,
      ...(subResource && { subResource }),
      ...(sender && { userInfo: partlyKnown(sender) }),
    }),
    object: operation === "DELETE" ? null : object,
    oldObject: operation === "CREATE" ? null : object,
  };
}

/** Wraps an object so that reading any unknown field throws. Otherwise `has(object.spec)` would wrongly be false. */
function partlyKnown<Known extends object>(known: Known): Known {
  const mustKnow = (key: string | symbol): void => {
    if (typeof key === "string" && !(key in known)) throw new Error(`The field ${key} is not known.`);
  };
  return new Proxy(known, {
    get(target, key) {
      mustKnow(key);
      return Reflect.get(target, key);
    },
    getOwnPropertyDescriptor(target, key) {
      mustKnow(key);
      return Reflect.getOwnPropertyDescriptor(target, key);
    },
  });
}
