import * as z from "zod";
import type { Quantities } from "@/lib/core/model/placement";
import type { Selector } from "@/lib/core/model/selector";
import { objectWith, quantities, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { amounts, selectorRecord } from "../records";

export interface ResourceQuota extends Labelled {
  readonly namespace: string;
  readonly name: string;
  readonly hard: Quantities;
  /** Empty until the quota controller has counted. */
  readonly used: Quantities;
  /** A pod counts if it is in all of these. Each key is a scope's name. */
  readonly scopes: Selector;
}

export const RESOURCE_QUOTAS: ResourceKind<ResourceQuota> = resourceKind({
  title: "the ResourceQuotas of every namespace",
  kind: "ResourceQuota",
  apiVersions: ["v1"],
  resource: "resourcequotas",
  scope: "all-namespaces",
  fields: objectWith({
    spec: some({
      hard: quantities,
      scopes: texts,
      scopeSelector: some({ matchExpressions: z.array(some({ scopeName: text, operator: text, values: texts })) }),
    }),
    status: some({ used: quantities }),
  }),
  record: z.object({
    namespace: text,
    name: text,
    hard: amounts,
    used: amounts,
    scopes: selectorRecord,
    labels: labelsRecord,
  }),
  keep: ({ metadata: { namespace = "default", name, labels }, spec = {}, status }): ResourceQuota => ({
    namespace,
    name,
    ...labelsOf({ labels }),
    hard: spec.hard ?? {},
    used: status?.used ?? {},
    scopes: [
      ...(spec.scopes ?? []).map((key) => ({ key, operator: "Exists", values: [] })),
      ...(spec.scopeSelector?.matchExpressions ?? []).map(({ scopeName = "", operator = "Exists", values = [] }) => ({
        key: scopeName,
        operator,
        values,
      })),
    ],
  }),
});

/** What a LimitRange gives to a container that does not say. A quota judges the pod after that. */
export interface LimitRange {
  readonly namespace: string;
  readonly requests: Quantities;
  readonly limits: Quantities;
}

export const LIMIT_RANGES: ResourceKind<LimitRange> = resourceKind({
  title: "the LimitRanges of every namespace",
  onlyIf: [anyOf(RESOURCE_QUOTAS, () => true)],
  kind: "LimitRange",
  apiVersions: ["v1"],
  resource: "limitranges",
  scope: "all-namespaces",
  fields: objectWith({
    spec: some({ limits: z.array(some({ type: text, default: quantities, defaultRequest: quantities })) }),
  }),
  record: z.object({ namespace: text, requests: amounts, limits: amounts }),
  keep({ metadata: { namespace = "default" }, spec }): LimitRange | null {
    const defaults = spec?.limits?.find(({ type }) => type === "Container");
    return defaults ? { namespace, requests: defaults.defaultRequest ?? {}, limits: defaults.default ?? {} } : null;
  },
});
