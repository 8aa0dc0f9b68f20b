// How Kyverno chooses requests: by a rule's `match` and `exclude`, and before any rule by its ConfigMap.
import * as z from "zod";
import { matchesWildcards } from "@/lib/core/common/text";
import { type Selector, toSelector } from "@/lib/core/model/selector";
import { labelSelector, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, configMapsNamed, resourceKind } from "../kind";
import { selectorRecord } from "../records";
import { VALIDATING_WEBHOOKS } from "./webhooks";

/** A request must meet every field. An absent or empty list asks for nothing, and any text may have wildcards. */
export interface KyvernoFilter {
  /** Those of the resources that a drain writes which its `kinds` cover. */
  readonly resources: readonly string[];
  readonly operations?: readonly string[];
  readonly namespaces?: readonly string[];
  readonly names?: readonly string[];
  readonly selector?: Selector;
  readonly namespaceSelector?: Selector;
  /** One of these two lists must have the sender. */
  readonly usernames?: readonly string[];
  readonly groups?: readonly string[];
  /** It also asks for annotations or roles, which are not read. */
  readonly asksMore?: boolean;
}

/** A request must meet all the filters of any one inner list. */
export type KyvernoFilters = readonly (readonly KyvernoFilter[])[];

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

/** Kyverno writes a kind as [[GROUP/]VERSION/]KIND[/SUBRESOURCE]. The core group and a lack of subresource are empty. */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  pods: ["Pod", "v1/Pod", "Pod/", "v1/Pod/", "/v1/Pod/"],
  "pods/eviction": ["Pod/eviction", "v1/Pod/eviction", "/v1/Pod/eviction"],
  nodes: ["Node", "v1/Node", "Node/", "v1/Node/", "/v1/Node/"],
};
const ALL_RESOURCES: readonly string[] = Object.keys(SPELLINGS);

function resourcesOf(kind: string): readonly string[] {
  if (/(^|\/)Eviction$/.test(kind)) return ["pods/eviction"];
  const patterns = kind.split(/[/.]/);
  const covers = (parts: readonly string[]): boolean =>
    parts.length === patterns.length && parts.every((part, at) => matchesWildcards(part, patterns[at] ?? ""));
  return ALL_RESOURCES.filter((resource) => SPELLINGS[resource]?.some((each) => covers(each.split("/"))));
}

// Every field that narrows a filter must be here. An exclusion that lost one would seem to cover more than it does.
const FILTER_FIELDS = {
  resources: some({
    kinds: texts,
    operations: texts,
    namespaces: texts,
    name: text,
    names: texts,
    selector: labelSelector,
    namespaceSelector: labelSelector,
    annotations: z.unknown(),
  }),
  subjects: z.array(some({ kind: text, namespace: text, name: text })),
  roles: texts,
  clusterRoles: texts,
};
const filter = some(FILTER_FIELDS);

/** A rule's `match` or `exclude`. */
export const filterBlock = some({ ...FILTER_FIELDS, any: z.array(filter), all: z.array(filter) });

export function filtersOf({ any = [], all = [], ...own }: z.output<typeof filterBlock> = {}): KyvernoFilters {
  const alternatives = any.length > 0 ? any.map((each) => [each]) : [all.length > 0 ? all : [own]];
  return alternatives.filter((filters) => !filters.some(isEmpty)).map((filters) => filters.map(filterOf));
}

/** An empty filter matches nothing. Kyverno's own defaults can leave `resources: {}` in one. */
function isEmpty({ resources = {}, ...users }: z.output<typeof filter>): boolean {
  return Object.values({ ...resources, ...users }).every(
    (value) => value === "" || (Array.isArray(value) && !value[0]),
  );
}

function filterOf({ resources = {}, subjects = [], roles, clusterRoles }: z.output<typeof filter>): KyvernoFilter {
  const { kinds = [], operations = [], namespaces = [], name, names = [], annotations } = resources;
  const isGroup = ({ kind }: { kind?: string }): boolean => kind === "Group";
  return {
    resources: kinds.length > 0 ? kinds.flatMap(resourcesOf) : ALL_RESOURCES,
    operations,
    namespaces,
    // Kyverno refuses a policy that gives both.
    names: name ? [name] : names,
    selector: toSelector(resources.selector ?? {}),
    namespaceSelector: toSelector(resources.namespaceSelector ?? {}),
    usernames: subjects
      .filter((subject) => !isGroup(subject))
      .map(({ kind, namespace, name = "" }) =>
        kind === "ServiceAccount" ? `system:serviceaccount:${namespace}:${name}` : name,
      ),
    groups: subjects.filter(isGroup).map(({ name = "" }) => name),
    asksMore: annotations !== undefined || Boolean(roles?.length || clusterRoles?.length),
  };
}

const filterRecord = z
  .object({
    operations: texts,
    namespaces: texts,
    names: texts,
    selector: selectorRecord,
    namespaceSelector: selectorRecord,
    usernames: texts,
    groups: texts,
    asksMore: z.boolean(),
  })
  .partial()
  .extend({ resources: texts });
export const filtersRecord = z.array(z.array(filterRecord));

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
