// A PolicyReport does not say whether a rule is enforced, so the policies are read too. No message is read, since one
// may quote a secret.
import * as z from "zod";
import { type Selector, toSelector } from "@/lib/core/model/selector";
import { flag, labelSelector, objectWith, some, text, texts } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { selectorRecord, textOrNull } from "../records";
import { VALIDATING_WEBHOOKS } from "./webhooks";

/** Only the policies that enforce some rule are kept. */
export interface KyvernoPolicy {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly rules: readonly KyvernoRule[];
}

export interface KyvernoRule {
  /** Null for a ValidatingPolicy, which has no named rules. */
  readonly name: string | null;
  /** The first that matches a namespace decides there. The last matches every namespace. */
  readonly actions: readonly FailureAction[];
}

export interface FailureAction {
  readonly enforces: boolean;
  /** Names, in which `*` stands for any text. */
  readonly namespaces: readonly string[];
  readonly namespaceSelector: Selector;
}

/** The rules that pods fail. Only the reports with such a failure are kept. */
export interface PolicyReport {
  readonly namespace: string;
  readonly failures: readonly { readonly pod: string; readonly policy: string; readonly rule: string }[];
}

const actionRecord = z.object({ enforces: z.boolean(), namespaces: texts, namespaceSelector: selectorRecord });
const POLICY = {
  custom: true,
  // Kyverno refuses nothing but through this configuration.
  onlyIf: [anyOf(VALIDATING_WEBHOOKS, ({ name }) => name === "kyverno-resource-validating-webhook-cfg")],
  bulk: ["managedFields"],
  record: z.object({
    kind: text,
    namespace: textOrNull,
    name: text,
    rules: z.array(z.object({ name: textOrNull, actions: z.array(actionRecord) })),
  }),
} as const;

const override = some({ action: text, namespaces: texts, namespaceSelector: labelSelector });
const rule = some({
  name: text,
  validate: some({ failureAction: text, failureActionOverrides: z.array(override) }),
  verifyImages: z.array(some({ failureAction: text })),
});

function actionOf({ action, namespaces = ["*"], namespaceSelector = {} }: z.output<typeof override>): FailureAction {
  return {
    enforces: action?.toLowerCase() === "enforce",
    namespaces,
    namespaceSelector: toSelector(namespaceSelector),
  };
}

function policiesWithRules(kind: string, resource: string, scope: ResourceKind["scope"]): ResourceKind<KyvernoPolicy> {
  return resourceKind({
    ...POLICY,
    title: `Kyverno's ${kind.replace(/y$/, "ies")}`,
    kind,
    apiVersions: ["kyverno.io/v1"],
    resource,
    scope,
    fields: objectWith({
      spec: some({
        admission: flag,
        validationFailureAction: text,
        validationFailureActionOverrides: z.array(override),
        rules: z.array(rule),
      }),
    }),
    keep({ metadata: { namespace = null, name }, spec = {} }): KyvernoPolicy | null {
      const rules = (spec.rules ?? []).flatMap(({ name = "", validate, verifyImages }) => {
        if (!validate && !verifyImages) return [];
        const own = validate?.failureAction ?? verifyImages?.find((each) => each.failureAction)?.failureAction;
        const actions = [
          ...(validate?.failureActionOverrides ?? []),
          ...(own ? [] : (spec.validationFailureActionOverrides ?? [])),
          { action: own ?? spec.validationFailureAction },
        ].map(actionOf);
        return actions.some(({ enforces }) => enforces) ? { name, actions } : [];
      });
      return spec.admission !== false && rules.length > 0 ? { kind, namespace, name, rules } : null;
    },
  });
}

export const KYVERNO_CLUSTER_POLICIES = policiesWithRules("ClusterPolicy", "clusterpolicies", "cluster");
export const KYVERNO_POLICIES = policiesWithRules("Policy", "policies", "all-namespaces");

export const KYVERNO_VALIDATING_POLICIES: ResourceKind<KyvernoPolicy> = resourceKind({
  ...POLICY,
  title: "Kyverno's ValidatingPolicies",
  kind: "ValidatingPolicy",
  apiVersions: ["policies.kyverno.io/v1", "policies.kyverno.io/v1beta1", "policies.kyverno.io/v1alpha1"],
  resource: "validatingpolicies",
  scope: "cluster",
  fields: objectWith({
    spec: some({ validationActions: texts, evaluation: some({ admission: some({ enabled: flag }) }) }),
  }),
  keep({ metadata: { name }, spec: { validationActions = ["Deny"], evaluation } = {} }): KyvernoPolicy | null {
    if (!validationActions.includes("Deny") || evaluation?.admission?.enabled === false) return null;
    const rules = [{ name: null, actions: [actionOf({ action: "Enforce" })] }];
    return { kind: "ValidatingPolicy", namespace: null, name, rules };
  },
});

const subject = some({ kind: text, name: text });

export const POLICY_REPORTS: ResourceKind<PolicyReport> = resourceKind({
  title: "the PolicyReports of every namespace",
  custom: true,
  onlyIf: [KYVERNO_CLUSTER_POLICIES, KYVERNO_POLICIES, KYVERNO_VALIDATING_POLICIES].map((kind) =>
    anyOf(kind, () => true),
  ),
  kind: "PolicyReport",
  apiVersions: ["wgpolicyk8s.io/v1alpha2"],
  resource: "policyreports",
  scope: "all-namespaces",
  bulk: ["managedFields"],
  fields: objectWith({
    scope: subject,
    results: z.array(some({ policy: text, rule: text, result: text, resources: z.array(subject) })),
  }),
  record: z.object({ namespace: text, failures: z.array(z.object({ pod: text, policy: text, rule: text })) }),
  keep({ metadata: { namespace = "default" }, scope = {}, results = [] }): PolicyReport | null {
    // A report is about the one object in its scope, or else each result lists its own.
    const failures = results.flatMap(({ policy = "", rule = "", result, resources = [scope] }) =>
      resources.flatMap(({ kind, name: pod }) =>
        result === "fail" && kind === "Pod" && pod ? { pod, policy, rule } : [],
      ),
    );
    return failures.length > 0 ? { namespace, failures } : null;
  },
});
