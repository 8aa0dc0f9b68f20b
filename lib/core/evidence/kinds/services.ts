import * as z from "zod";
import type { Selector } from "@/lib/core/model/selector";
import { toSelector } from "@/lib/core/model/selector";
import { flag, integer, labels, objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { selectorRecord } from "../records";
import { shared } from "../shared";
import { CONVERSIONS } from "./conversions";
import { MUTATING_WEBHOOKS, VALIDATING_WEBHOOKS } from "./webhooks";

/** Services and EndpointSlices are read only if some fail-closed webhook or conversion webhook is behind a Service. */
const BEHIND_A_WEBHOOK = [
  ...[VALIDATING_WEBHOOKS, MUTATING_WEBHOOKS].map((kind) =>
    anyOf(kind, ({ webhooks }) => webhooks.some(({ failsClosed, service }) => failsClosed && service !== null)),
  ),
  anyOf(CONVERSIONS, ({ service, versions }) => service !== null && versions.length > 1),
];

export interface Service {
  readonly namespace: string;
  readonly name: string;
  /** An ExternalName Service, which has no endpoints. */
  readonly external: boolean;
  /** Null if its endpoints are managed by something else. */
  readonly selector: Selector | null;
  /** Empty where they are not known. */
  readonly ports: readonly number[];
}

export const SERVICES: ResourceKind<Service> = resourceKind({
  title: "the Services of every namespace",
  onlyIf: BEHIND_A_WEBHOOK,
  kind: "Service",
  apiVersions: ["v1"],
  resource: "services",
  scope: "all-namespaces",
  bulk: ["managedFields"],
  fields: objectWith({ spec: some({ type: text, selector: labels, ports: z.array(some({ port: integer })) }) }),
  record: z.object({
    namespace: text,
    name: text,
    external: z.boolean(),
    selector: selectorRecord.nullable(),
    ports: z.array(z.number()).default([]),
  }),
  keep({ metadata, spec }): Service {
    const selector = toSelector({ matchLabels: spec?.selector });
    return {
      namespace: metadata.namespace ?? "default",
      name: metadata.name,
      external: spec?.type === "ExternalName",
      selector: selector.length > 0 ? selector : null,
      ports: shared(spec?.ports?.flatMap(({ port }) => port ?? []) ?? []),
    };
  },
});

export interface EndpointSlice {
  readonly namespace: string;
  readonly service: string;
  readonly readyEndpoints: number;
}

export const ENDPOINT_SLICES: ResourceKind<EndpointSlice> = resourceKind({
  title: "the EndpointSlices of every namespace",
  onlyIf: BEHIND_A_WEBHOOK,
  kind: "EndpointSlice",
  apiVersions: ["discovery.k8s.io/v1", "discovery.k8s.io/v1beta1"],
  resource: "endpointslices",
  scope: "all-namespaces",
  bulk: ["managedFields"],
  fields: objectWith({ endpoints: z.array(some({ conditions: some({ ready: flag }) })) }),
  record: z.object({ namespace: text, service: text, readyEndpoints: z.number() }),
  keep({ metadata, endpoints = [] }): EndpointSlice | null {
    const service = metadata.labels?.["kubernetes.io/service-name"];
    if (service === undefined) return null;
    // Kubernetes treats an endpoint without a `ready` condition as ready.
    const readyEndpoints = endpoints.filter(({ conditions }) => conditions?.ready !== false).length;
    return { namespace: metadata.namespace ?? "default", service, readyEndpoints };
  },
});
