import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import { labels, objectWith, text } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";

/** Webhooks and pod affinities choose namespaces by their labels. */
export interface Namespace {
  readonly name: string;
  readonly labels: Labels;
}

export const NAMESPACES: ResourceKind<Namespace> = resourceKind({
  title: "the namespaces",
  kind: "Namespace",
  apiVersions: ["v1"],
  resource: "namespaces",
  scope: "cluster",
  fields: objectWith({}),
  record: z.object({ name: text, labels }),
  keep: ({ metadata: { name, labels = {} } }): Namespace => ({ name, labels }),
});
