// Which of an upgrade's requests the API server would send to a webhook.
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { Webhook } from "@/lib/core/evidence/kinds/webhooks";
import type { Labels } from "@/lib/core/model/labels";
import { matchesSelector } from "@/lib/core/model/selector";

/** A request for a resource at v1 of its group. */
export interface Request {
  readonly operation: "CREATE" | "UPDATE" | "DELETE";
  /** As a rule writes it: "pods", "pods/eviction". */
  readonly resource: string;
  /** The core group unless given. */
  readonly group?: string;
}

export function hasRuleFor({ rules }: Webhook, { operation, resource, group = "" }: Request): boolean {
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
      lists([scope], name === "nodes" ? "Cluster" : "Namespaced") &&
      resources.some(covers),
  );
}

/** Whether its rules name nothing but pods. */
export function isOnlyForPods({ rules }: Webhook): boolean {
  return rules.every(({ resources = [] }) => resources.every((resource) => resource.split("/")[0] === "pods"));
}

/** Undefined for a namespace that was not read. */
export type NamespaceLabels = (name: string) => Labels | undefined;

/** It says no where it cannot tell, since what follows from a yes is a blocker. */
export function selectsNamespace({ namespaceSelector }: Webhook, name: string, labelsOf: NamespaceLabels): boolean {
  if (namespaceSelector.length === 0) return true;
  const labels = labelsOf(name);
  return labels !== undefined && matchesSelector(namespaceSelector, labels);
}

export function selectsPod(webhook: Webhook, { namespace, labels }: Pod, labelsOf: NamespaceLabels): boolean {
  return matchesSelector(webhook.objectSelector, labels) && selectsNamespace(webhook, namespace, labelsOf);
}
