// Kyverno's ConfigMap, which exempts some objects and users from every policy.
import * as z from "zod";
import { objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, configMapsNamed, resourceKind } from "../kind";
import { ALL_RESOURCES, filtersRecord, type KyvernoFilters, resourcesOf } from "./kyverno-filters";
import { VALIDATING_WEBHOOKS } from "./webhooks";

export interface KyvernoConfig {
  /** "namespace/name" of the Service of the Kyverno that reads this ConfigMap. */
  readonly service: string;
  readonly resourceFilters: KyvernoFilters;
  readonly excludedUsers: KyvernoFilters;
  /** Those written with "!", which are judged even if they are excluded too. */
  readonly includedUsers: KyvernoFilters;
}

/** Kyverno refuses nothing but through this configuration. */
export const KYVERNO_WEBHOOKS = "kyverno-resource-validating-webhook-cfg";
export const KYVERNO_IS_INSTALLED = anyOf(VALIDATING_WEBHOOKS, ({ name }) => name === KYVERNO_WEBHOOKS);

const settings = some({
  resourceFilters: text,
  excludeUsernames: text,
  excludeGroups: text,
  excludeRoles: text,
  excludeClusterRoles: text,
});

export function configOf(service: string, data: z.output<typeof settings>): KyvernoConfig {
  const resourceFilters = [...(data.resourceFilters ?? "").matchAll(/\[([^[\]]*)\]/g)].flatMap(([, entry = ""]) => {
    const [kind = "", namespace = "", name = ""] = entry.split(",");
    const resources = resourcesOf(kind);
    return resources.length > 0 ? [[{ resources, namespaces: [namespace], names: [name] }]] : [];
  });
  return { service, resourceFilters, excludedUsers: usersIn(data, false), includedUsers: usersIn(data, true) };
}

function usersIn(data: z.output<typeof settings>, negated: boolean): KyvernoFilters {
  const listed = (list: string = ""): string[] =>
    list
      .split(",")
      .map((each) => each.trim())
      .filter((each) => each !== "" && each.startsWith("!") === negated)
      .map((each) => each.replace(/^!\s*/, ""));
  const [usernames, groups] = [listed(data.excludeUsernames), listed(data.excludeGroups)];
  const roles = [...listed(data.excludeRoles), ...listed(data.excludeClusterRoles)];
  return [
    ...(usernames.length + groups.length > 0 ? [[{ resources: ALL_RESOURCES, usernames, groups }]] : []),
    ...(roles.length > 0 ? [[{ resources: ALL_RESOURCES, asksMore: true }]] : []),
  ];
}

/** The chart gives its ConfigMap this name, and its Service the same with "-svc". */
const NAME = "kyverno";

export const KYVERNO_CONFIGS: ResourceKind<KyvernoConfig> = resourceKind({
  title: "Kyverno's ConfigMap",
  onlyIf: [KYVERNO_IS_INSTALLED],
  ...configMapsNamed(NAME),
  fields: objectWith({ data: settings }),
  record: z.object({
    service: text,
    resourceFilters: filtersRecord,
    excludedUsers: filtersRecord,
    includedUsers: filtersRecord,
  }),
  keep: ({ metadata: { namespace = "default", name }, data = {} }): KyvernoConfig | null =>
    name === NAME ? configOf(`${namespace}/${NAME}-svc`, data) : null,
});
