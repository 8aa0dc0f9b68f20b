// The filters by which Kyverno chooses requests, as a rule writes them in `match` and `exclude`.
import * as z from "zod";
import { matchesWildcards } from "@/lib/core/common/text";
import { type Selector, toSelector } from "@/lib/core/model/selector";
import { labelSelector, some, text, texts } from "../fields";
import { selectorRecord } from "../records";

/** A request must meet every field. An optional list that is empty asks for nothing. Any text may have wildcards. */
export interface KyvernoFilter {
  /** What its `kinds` cover, of "pods", "pods/eviction" and "nodes". Empty if they cover none. */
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

/**
 * The ways to write each resource as [[GROUP/]VERSION/]KIND[/SUBRESOURCE]. "Pod/" has an empty subresource and
 * "/v1/Pod/" an empty group, since a wildcard in those places matches them.
 */
const SPELLINGS: Readonly<Record<string, readonly string[]>> = {
  pods: ["Pod", "v1/Pod", "Pod/", "v1/Pod/", "/v1/Pod/"],
  "pods/eviction": ["Pod/eviction", "v1/Pod/eviction", "/v1/Pod/eviction"],
  nodes: ["Node", "v1/Node", "Node/", "v1/Node/", "/v1/Node/"],
};
export const ALL_RESOURCES: readonly string[] = Object.keys(SPELLINGS);

export function resourcesOf(kind: string): readonly string[] {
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
