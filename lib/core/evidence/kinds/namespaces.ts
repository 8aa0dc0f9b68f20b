import * as z from "zod";
import type { Labels } from "@/lib/core/model/labels";
import { labels, objectWith, text } from "../fields";
import type { ResourceKind } from "../kind";
import { resourceKind } from "../kind";

/** Webhooks and pod affinities choose namespaces by their labels. */
export interface Namespace {
  readonly name: string;
  readonly labels: Labels;
  /** Kept only for kube-system, whose UID identifies the cluster. */
  readonly uid?: string;
}

export const NAMESPACES: ResourceKind<Namespace> = resourceKind({
  title: "the namespaces",
  kind: "Namespace",
  apiVersions: ["v1"],
  resource: "namespaces",
  scope: "cluster",
  fields: objectWith({}),
  record: z.object({ name: text, labels, uid: text.optional() }),
  keep: ({ metadata: { name, labels = {}, uid } }): Namespace =>
    name === "kube-system" && uid ? { name, labels, uid } : { name, labels },
});
