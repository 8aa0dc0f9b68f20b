import * as z from "zod";
import type { Quantities } from "@/lib/core/model/placement";
import type { Selector } from "@/lib/core/model/selector";
import { objectWith, quantities, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { amounts, selectorRecord } from "../records";

export interface ResourceQuota extends Labelled {
  readonly namespace: string;
  readonly name: string;
  readonly hard: Quantities;
  /** Empty until the quota controller has computed the usage. */
  readonly used: Quantities;
  /** The quota applies to pods that match all of these scopes. Each key is a scope's name. */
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

export interface LimitRange {
  readonly namespace: string;
  readonly name: string;
  /** Defaults for a container that sets none. They are applied before `bounds` and any quota are checked. */
  readonly requests: Quantities;
  readonly limits: Quantities;
  readonly bounds: readonly ResourceBounds[];
}

export interface ResourceBounds {
  readonly type: "Container" | "Pod";
  readonly min: Quantities;
  readonly max: Quantities;
  readonly maxLimitRequestRatio: Quantities;
}

const bounds = { min: quantities, max: quantities, maxLimitRequestRatio: quantities };
const boundsRecord = z.object({
  type: z.enum(["Container", "Pod"]),
  min: amounts,
  max: amounts,
  maxLimitRequestRatio: amounts,
});

export const LIMIT_RANGES: ResourceKind<LimitRange> = resourceKind({
  title: "the LimitRanges of every namespace",
  kind: "LimitRange",
  apiVersions: ["v1"],
  resource: "limitranges",
  scope: "all-namespaces",
  fields: objectWith({
    spec: some({ limits: z.array(some({ type: text, default: quantities, defaultRequest: quantities, ...bounds })) }),
  }),
  record: z.object({
    namespace: text,
    name: text.default(""),
    requests: amounts,
    limits: amounts,
    bounds: z.array(boundsRecord).default([]),
  }),
  keep({ metadata: { namespace = "default", name }, spec: { limits = [] } = {} }): LimitRange {
    const defaults = limits.find(({ type }) => type === "Container");
    return {
      namespace,
      name,
      requests: defaults?.defaultRequest ?? {},
      limits: defaults?.default ?? {},
      bounds: limits.flatMap(({ type, min = {}, max = {}, maxLimitRequestRatio = {} }) =>
        type === "Container" || type === "Pod" ? { type, min, max, maxLimitRequestRatio } : [],
      ),
    };
  },
});
