import * as z from "zod";
import { unique } from "@/lib/core/common/collections";
import { clientConfig, flag, objectWith, serviceOf, servicePortOf, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";

/** A CustomResourceDefinition whose versions are converted by a webhook behind a Service. */
export interface Conversion {
  readonly name: string;
  /** "namespace/name". */
  readonly service: string;
  /** Null in the snapshots of release 0.2.0. */
  readonly port: number | null;
  /** Those that are served or stored. With only one, the webhook is never called. */
  readonly versions: readonly string[];
}

export const CONVERSIONS: ResourceKind<Conversion> = resourceKind({
  title: "the CustomResourceDefinitions",
  kind: "CustomResourceDefinition",
  apiVersions: ["apiextensions.k8s.io/v1"],
  resource: "customresourcedefinitions",
  scope: "cluster",
  fields: objectWith({
    spec: some({
      conversion: some({ webhook: some({ clientConfig }) }),
      versions: z.array(some({ name: text, served: flag, storage: flag })),
    }),
    status: some({ storedVersions: texts }),
  }),
  record: z.object({ name: text, service: text, port: z.number().nullable().default(null), versions: texts }),
  keep({ metadata, spec, status }): Conversion | null {
    const config = spec?.conversion?.webhook?.clientConfig;
    const service = serviceOf(config);
    if (service === null) return null;
    const inUse = spec?.versions?.flatMap(({ name, served, storage }) => (name && (served || storage) ? name : []));
    return {
      name: metadata.name,
      service,
      port: servicePortOf(config),
      versions: unique([...(inUse ?? []), ...(status?.storedVersions ?? [])]),
    };
  },
});
