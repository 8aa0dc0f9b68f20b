import * as z from "zod";
import { objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { textOrNull } from "../records";

export interface ApiService extends Labelled {
  readonly name: string;
  /** "namespace/name" of the Service behind an aggregated API; null for one that the API server serves itself. */
  readonly service: string | null;
  /** Null until the aggregator has checked it. */
  readonly available: boolean | null;
  readonly reason: string | null;
}

export const API_SERVICES: ResourceKind<ApiService> = resourceKind({
  title: "the APIServices",
  kind: "APIService",
  apiVersions: ["apiregistration.k8s.io/v1"],
  resource: "apiservices",
  scope: "cluster",
  fields: objectWith({
    spec: some({ service: some({ namespace: text, name: text }) }),
    status: some({ conditions: z.array(some({ type: text, status: text, reason: text })) }),
  }),
  record: z.object({
    name: text,
    service: textOrNull,
    available: z.boolean().nullable(),
    reason: textOrNull,
    labels: labelsRecord,
  }),
  keep({ metadata, spec, status }): ApiService {
    const condition = status?.conditions?.find(({ type }) => type === "Available");
    return {
      name: metadata.name,
      ...labelsOf(metadata),
      service: spec?.service ? `${spec.service.namespace}/${spec.service.name}` : null,
      available: condition ? condition.status === "True" : null,
      reason: condition?.reason ?? null,
    };
  },
});
