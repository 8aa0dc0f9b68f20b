// Gatekeeper's audit writes its results into each constraint. No message is read, since one may quote a secret.
import * as z from "zod";
import { integer, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { VALIDATING_WEBHOOKS } from "./webhooks";

/** Only the constraints that deny are kept. */
export interface Constraint {
  readonly kind: string;
  readonly name: string;
  /** The kinds of object that it judges. "*" stands for all. */
  readonly judges: readonly string[];
  /** The pods, as "namespace/name", and the nodes that its audit lists as violating it. */
  readonly pods: readonly string[];
  readonly nodes: readonly string[];
  /** False if it has not been audited, or has more violations than the audit lists, which by default is 20. */
  readonly listsAll: boolean;
}

export const CONSTRAINTS: ResourceKind<Constraint> = resourceKind({
  title: "Gatekeeper's constraints",
  custom: true,
  category: true,
  onlyIf: [
    anyOf(VALIDATING_WEBHOOKS, ({ webhooks }) => webhooks.some(({ name }) => name === "validation.gatekeeper.sh")),
  ],
  kind: "Constraint",
  apiVersions: ["constraints.gatekeeper.sh/v1beta1"],
  resource: "constraints",
  scope: "cluster",
  fields: objectWith({
    kind: text,
    spec: some({
      enforcementAction: text,
      scopedEnforcementActions: z.array(some({ action: text })),
      match: some({ kinds: z.array(some({ kinds: texts })) }),
    }),
    status: some({ totalViolations: integer, violations: z.array(some({ kind: text, namespace: text, name: text })) }),
  }),
  record: z.object({ kind: text, name: text, judges: texts, pods: texts, nodes: texts, listsAll: z.boolean() }),
  keep({
    kind = "Constraint",
    metadata,
    spec = {},
    status: { totalViolations, violations = [] } = {},
  }): Constraint | null {
    const { enforcementAction = "deny", scopedEnforcementActions = [], match } = spec;
    const actions = enforcementAction === "scoped" ? scopedEnforcementActions : [{ action: enforcementAction }];
    if (!actions.some(({ action }) => action === "deny")) return null;
    const judges = match?.kinds?.flatMap(({ kinds = ["*"] }) => kinds) ?? [];
    return {
      kind,
      name: metadata.name,
      judges: judges.length > 0 ? judges : ["*"],
      pods: violations.flatMap((each) => (each.kind === "Pod" ? `${each.namespace}/${each.name}` : [])),
      nodes: violations.flatMap((each) => (each.kind === "Node" && each.name ? each.name : [])),
      listsAll: totalViolations !== undefined && totalViolations <= violations.length,
    };
  },
});
