// Whether one request is left out by Kyverno's ConfigMap, or by a rule.
import { matchesWildcards } from "@/lib/core/common/text";
import type { Truth } from "@/lib/core/conditions/condition";
import { allOf, anyOf } from "@/lib/core/conditions/truth";
import type { KyvernoPolicy, KyvernoRule } from "@/lib/core/evidence/kinds/kyverno";
import type { KyvernoConfig } from "@/lib/core/evidence/kinds/kyverno-config";
import type { KyvernoFilter, KyvernoFilters } from "@/lib/core/evidence/kinds/kyverno-filters";
import type { Labels } from "@/lib/core/model/labels";
import { matchesSelector, type Selector } from "@/lib/core/model/selector";
import type { RuleContext } from "../rule";
import type { RequestTarget, RequestType, UserInfo } from "./upgrade-requests";
import { hasRuleFor, reachOf } from "./webhook-reach";

export interface KyvernoRequest extends RequestTarget {
  readonly type: RequestType;
  /** The object's name. For a pod that is yet to be created, only its start. */
  readonly name: string;
  readonly namespaceLabels: Labels;
}

/** Whether the ConfigMap surely lets the request through before any policy sees it. */
export function isExempt(request: KyvernoRequest, config: KyvernoConfig): boolean {
  const isExemptUser = covers(config.excludedUsers, request) && covers(config.includedUsers, request) === false;
  return isExemptUser || covers(config.resourceFilters, request) === true;
}

/** False if the rule judges no request of this type, whatever its object. */
export function judgesType(rule: KyvernoRule, type: RequestType): boolean {
  if ("conditions" in rule) return hasRuleFor(rule, type) && !hasRuleFor({ rules: rule.excludedRules }, type);
  return (
    (type.operation !== "DELETE" || rule.checksDeletions) &&
    rule.match.some((all) => all.every((filter) => meetsType(type, filter)))
  );
}

/** False if the rule surely leaves the request out, or only audits it. */
export function mayRefuse(
  policy: KyvernoPolicy,
  rule: KyvernoRule,
  request: KyvernoRequest,
  context: RuleContext<"namespaces">,
): boolean {
  const { namespace, namespaceLabels } = request;
  if ((policy.namespace ?? namespace) !== namespace) return false;
  if ("conditions" in rule) {
    return reachOf({ ...rule, conditional: rule.conditions.length > 0 }, request.type, request, context) !== "no";
  }
  if (covers(rule.match, request) === false || covers(rule.exclude, request) === true) return false;
  const action = rule.actions.find(
    ({ namespaces, namespaceSelector }) =>
      namespaces.some((pattern) => matchesWildcards(namespace, pattern)) &&
      (namespace === "" || matchesSelector(namespaceSelector, namespaceLabels)),
  );
  return action?.enforces ?? false;
}

/** Null if the answer depends on something that is not known. */
function covers(filters: KyvernoFilters, request: KyvernoRequest): Truth {
  return anyOf(filters.map((all) => allOf(all.map((filter) => meets(request, filter)))));
}

function meetsType({ resource, operation }: RequestType, { resources, operations }: KyvernoFilter): boolean {
  return resources.includes(resource) && isAmong(operation, operations);
}

function meets(request: KyvernoRequest, filter: KyvernoFilter): Truth {
  const isPossible =
    meetsType(request.type, filter) &&
    isAmong(request.namespace, filter.namespaces) &&
    selectorCovers(request.labels, filter.selector) &&
    selectorCovers(request.namespaceLabels, filter.namespaceSelector);
  return isPossible && allOf([hasName(request, filter), hasSender(request, filter), filter.asksMore ? null : true]);
}

function isAmong(text: string, patterns: readonly string[] = []): boolean {
  return patterns.length === 0 || patterns.some((pattern) => matchesWildcards(text, pattern));
}

/** Unlike Kubernetes, Kyverno allows wildcards in the keys and values of matchLabels. */
function selectorCovers(labels: Labels, selector: Selector = []): boolean {
  return selector.every((requirement) =>
    requirement.operator === "In"
      ? Object.entries(labels).some(
          ([key, value]) => isAmong(key, [requirement.key]) && isAmong(value, requirement.values),
        )
      : matchesSelector([requirement], labels),
  );
}

function hasName({ type, name }: KyvernoRequest, { names = [] }: KyvernoFilter): Truth {
  const isNewPod = type.operation === "CREATE" && type.resource === "pods";
  if (!isNewPod || names.length === 0) return isAmong(name, names);
  return anyOf(
    names.map((pattern) => {
      if (pattern.endsWith("*") && matchesWildcards(name, pattern)) return true;
      const [start = ""] = pattern.split(/[*?]/);
      return start.startsWith(name) || name.startsWith(start) ? null : false;
    }),
  );
}

function hasSender({ senders = [] }: KyvernoRequest, { usernames = [], groups = [] }: KyvernoFilter): Truth {
  if (usernames.length + groups.length === 0) return true;
  const isListed = (sender: UserInfo): Truth => {
    if (usernames.some((pattern) => matchesWildcards(sender.username, pattern))) return true;
    return groups.length > 0 && (sender.groups?.some((group) => isAmong(group, groups)) ?? null);
  };
  const [first = null, ...others] = senders.map(isListed);
  return others.every((each) => each === first) ? first : null;
}
