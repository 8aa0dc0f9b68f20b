import * as z from "zod";
import { objectWith, some, text } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { textOrNull } from "../records";
import { BUDGETS } from "./budgets";

export interface Elasticsearch {
  readonly namespace: string;
  readonly name: string;
  /** "green", "yellow", "red" or "unknown". */
  readonly health: string | null;
}

/** ECK can allow no eviction although every pod is ready. The cluster's health tells why. */
export const ELASTICSEARCHES: ResourceKind<Elasticsearch> = resourceKind({
  title: "ECK's Elasticsearch clusters",
  custom: true,
  onlyIf: [
    anyOf(BUDGETS, ({ owner, disruptionsAllowed }) => owner?.kind === "Elasticsearch" && disruptionsAllowed < 1),
  ],
  kind: "Elasticsearch",
  apiVersions: ["elasticsearch.k8s.elastic.co/v1"],
  resource: "elasticsearches",
  scope: "all-namespaces",
  fields: objectWith({ status: some({ health: text }) }),
  record: z.object({ namespace: text, name: text, health: textOrNull }),
  keep: ({ metadata, status }): Elasticsearch => ({
    namespace: metadata.namespace ?? "default",
    name: metadata.name,
    health: status?.health ?? null,
  }),
});
