import * as z from "zod";
import type { Quantities } from "@/lib/core/model/placement";
import { nodeOf } from "@/lib/core/platforms/node-of";
import { integerOrPercent, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { type Labelled, labelsOf, labelsRecord } from "../labelled";
import { amounts } from "../records";
import { NODES } from "./nodes";

const MANAGES_NODES = [anyOf(NODES, (node) => nodeOf(node).manager?.replacesOnDrift === true)];
const API_VERSIONS = ["karpenter.sh/v1", "karpenter.sh/v1beta1"] as const;

export interface NodePool extends Labelled {
  readonly name: string;
  readonly budgets: readonly NodePoolBudget[];
  /** The pool's spec.limits, and its current usage from status.resources. Both are set only if it has limits. */
  readonly limits?: Quantities;
  readonly resources?: Quantities;
}

/** How many of a pool's nodes Karpenter may disrupt at once. */
export interface NodePoolBudget {
  readonly nodes?: number | string;
  /** If no reasons are listed, the budget applies to all of them. */
  readonly reasons?: readonly string[];
  /** A cron line in UTC. Without one, the budget always holds. */
  readonly schedule?: string;
  readonly duration?: string;
}

const budget = some({ nodes: integerOrPercent, reasons: texts, schedule: text, duration: text });
/** A limit may be a number in JSON but is text when read from YAML, so both are stored as text. */
const amountsAsText = z.record(text, z.union([text, z.number().transform(String)]));

export const NODE_POOLS: ResourceKind<NodePool> = resourceKind({
  title: "Karpenter's NodePools",
  custom: true,
  onlyIf: MANAGES_NODES,
  kind: "NodePool",
  apiVersions: API_VERSIONS,
  resource: "nodepools",
  scope: "cluster",
  fields: objectWith({
    spec: some({ disruption: some({ budgets: z.array(budget) }), limits: amountsAsText }),
    status: some({ resources: amountsAsText }),
  }),
  record: z.object({
    name: text,
    budgets: z.array(budget),
    limits: amounts.optional(),
    resources: amounts.optional(),
    labels: labelsRecord,
  }),
  keep: ({ metadata, spec, status }): NodePool => ({
    name: metadata.name,
    ...labelsOf(metadata),
    budgets: spec?.disruption?.budgets ?? [],
    ...(spec?.limits && { limits: spec.limits, resources: status?.resources ?? {} }),
  }),
});

/**
 * A NodeClaim that has a node. It keeps the terminationGracePeriod that it was created with, even if its NodePool's has
 * changed since.
 */
export interface NodeClaim {
  readonly nodeName: string;
  /** How long Karpenter waits for a drain before it deletes the remaining pods. Null means no limit. */
  readonly terminationGracePeriod: string | null;
}

export const NODE_CLAIMS: ResourceKind<NodeClaim> = resourceKind({
  title: "Karpenter's NodeClaims",
  custom: true,
  onlyIf: MANAGES_NODES,
  kind: "NodeClaim",
  apiVersions: API_VERSIONS,
  resource: "nodeclaims",
  scope: "cluster",
  bulk: ["managedFields"],
  fields: objectWith({ spec: some({ terminationGracePeriod: text }), status: some({ nodeName: text }) }),
  record: z.object({ nodeName: text, terminationGracePeriod: text.nullable() }),
  keep: ({ spec, status }): NodeClaim | null =>
    status?.nodeName
      ? { nodeName: status.nodeName, terminationGracePeriod: spec?.terminationGracePeriod ?? null }
      : null,
});
