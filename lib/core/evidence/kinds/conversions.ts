import * as z from "zod";
import { unique } from "@/lib/core/common/collections";
import { clientConfig, flag, objectWith, serviceOf, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";

/** A CustomResourceDefinition whose versions are converted by a webhook behind a Service. */
export interface Conversion {
  readonly name: string;
  /** "namespace/name". */
  readonly service: string;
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
  record: z.object({ name: text, service: text, versions: texts }),
  keep({ metadata, spec, status }): Conversion | null {
    const service = serviceOf(spec?.conversion?.webhook?.clientConfig);
    if (service === null) return null;
    const inUse = spec?.versions?.flatMap(({ name, served, storage }) => (name && (served || storage) ? name : []));
    return { name: metadata.name, service, versions: unique([...(inUse ?? []), ...(status?.storedVersions ?? [])]) };
  },
});
