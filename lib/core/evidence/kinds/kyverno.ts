// A PolicyReport does not say whether a rule is enforced, so the policies are read too. No message is read, since one
// may quote a secret.
import * as z from "zod";
import { type Selector, toSelector } from "@/lib/core/model/selector";
import { flag, labelSelector, objectWith, some, text, texts, timestamp } from "../fields";
import type { ResourceKind } from "../kind";
import { anyOf, resourceKind } from "../kind";
import { selectorRecord, textOrNull } from "../records";
import {
  changedAtOf,
  MATCH_RECORD,
  matchOf,
  matchResources,
  type PolicyMatch,
  policyMetadata,
} from "./admission-policies";
import { KYVERNO_IS_INSTALLED } from "./kyverno-config";
import { filterBlock, filtersOf, filtersRecord, type KyvernoFilters } from "./kyverno-filters";

/** Only the policies that enforce some rule are kept. */
export interface KyvernoPolicy {
  readonly kind: string;
  readonly namespace: string | null;
  readonly name: string;
  readonly rules: readonly KyvernoRule[];
  /** False if the policy turns background scans off, so that only new pods are reported on. */
  readonly isScanned: boolean;
  /** When its spec last changed, if that is known. */
  readonly changedAt: string | null;
}

export type KyvernoRule = NamedRule | CelRule;

/** Its preconditions are not read, so it may judge fewer requests than it matches. */
interface NamedRule {
  readonly name: string;
  readonly match: KyvernoFilters;
  readonly exclude: KyvernoFilters;
  /** Kyverno checks no pattern, Pod Security level or image when an object is deleted. */
  readonly checksDeletions: boolean;
  /** The first that matches a namespace decides there. The last matches every namespace. */
  readonly actions: readonly FailureAction[];
}

/** The kinds of policy that are written in CEL choose their requests as a ValidatingAdmissionPolicy does. */
interface CelRule extends PolicyMatch {
  /** The CEL expressions of its matchConditions. */
  readonly conditions: readonly string[];
}

export interface FailureAction {
  readonly enforces: boolean;
  /** Names, which may have wildcards. */
  readonly namespaces: readonly string[];
  readonly namespaceSelector: Selector;
}

/** The rules that pods fail, or that end in an error. Only the reports with such a failure are kept. */
export interface PolicyReport {
  readonly namespace: string;
  readonly failures: readonly { readonly pod: string; readonly policy: string; readonly rule: string }[];
}

const namedRuleRecord = z.object({
  name: text,
  match: filtersRecord,
  exclude: filtersRecord,
  checksDeletions: z.boolean(),
  actions: z.array(z.object({ enforces: z.boolean(), namespaces: texts, namespaceSelector: selectorRecord })),
});
const POLICY = {
  custom: true,
  onlyIf: [KYVERNO_IS_INSTALLED],
  record: z.object({
    kind: text,
    namespace: textOrNull,
    name: text,
    rules: z.array(z.union([namedRuleRecord, z.object({ ...MATCH_RECORD, conditions: texts })])),
    isScanned: z.boolean(),
    changedAt: timestamp.nullable(),
  }),
} as const;

const override = some({ action: text, namespaces: texts, namespaceSelector: labelSelector });
const rule = some({
  name: text,
  match: filterBlock,
  exclude: filterBlock,
  validate: some({
    failureAction: text,
    failureActionOverrides: z.array(override),
    deny: z.unknown(),
    foreach: z.unknown(),
    cel: z.unknown(),
  }),
  verifyImages: z.array(some({ failureAction: text })),
});

function actionOf({ action, namespaces = ["*"], namespaceSelector = {} }: z.output<typeof override>): FailureAction {
  return {
    enforces: action?.toLowerCase() === "enforce",
    namespaces,
    namespaceSelector: toSelector(namespaceSelector),
  };
}

function policiesCalled(kind: string, scope: ResourceKind["scope"]) {
  const plural = kind.replace(/y$/, "ies");
  return { ...POLICY, title: `Kyverno's ${plural}`, kind, resource: plural.toLowerCase(), scope };
}

function policiesWithRules(kind: string, scope: ResourceKind["scope"]): ResourceKind<KyvernoPolicy> {
  return resourceKind({
    ...policiesCalled(kind, scope),
    apiVersions: ["kyverno.io/v1"],
    fields: z.object({
      metadata: policyMetadata,
      spec: some({
        admission: flag,
        background: flag,
        validationFailureAction: text,
        validationFailureActionOverrides: z.array(override),
        rules: z.array(rule),
      }).nullish(),
    }),
    keep({ metadata, spec }): KyvernoPolicy | null {
      if (!spec || spec.admission === false) return null;
      const rules = (spec.rules ?? []).flatMap(({ name = "", match, exclude, validate, verifyImages }) => {
        if (!validate && !verifyImages) return [];
        const own = validate?.failureAction ?? verifyImages?.find((each) => each.failureAction)?.failureAction;
        const overrides = [
          ...(validate?.failureActionOverrides ?? []),
          ...(own ? [] : (spec.validationFailureActionOverrides ?? [])),
        ].filter(({ namespaces, namespaceSelector }) => namespaces ?? namespaceSelector);
        const actions = [...overrides, { action: own ?? spec.validationFailureAction }].map(actionOf);
        if (!actions.some(({ enforces }) => enforces)) return [];
        const checksDeletions = Boolean(validate?.deny ?? validate?.foreach ?? validate?.cel);
        return { name, match: filtersOf(match), exclude: filtersOf(exclude), checksDeletions, actions };
      });
      return rules.length > 0 ? policyOf(kind, metadata, rules, spec.background) : null;
    },
  });
}

function policiesInCel(kind: string, scope: ResourceKind["scope"]): ResourceKind<KyvernoPolicy> {
  const toggle = some({ enabled: flag });
  return resourceKind({
    ...policiesCalled(kind, scope),
    apiVersions: ["policies.kyverno.io/v1", "policies.kyverno.io/v1beta1", "policies.kyverno.io/v1alpha1"],
    fields: z.object({
      metadata: policyMetadata,
      spec: some({
        validationActions: texts,
        matchConstraints: matchResources,
        matchConditions: z.array(some({ expression: text })),
        evaluation: some({ admission: toggle, background: toggle }),
      }).nullish(),
    }),
    keep({ metadata, spec }): KyvernoPolicy | null {
      const { validationActions = ["Deny"], matchConstraints, matchConditions = [], evaluation } = spec ?? {};
      if (!validationActions.includes("Deny") || evaluation?.admission?.enabled === false) return null;
      const conditions = matchConditions.map(({ expression = "" }) => expression);
      const rules = [{ ...matchOf(metadata, matchConstraints), conditions }];
      return policyOf(kind, metadata, rules, evaluation?.background?.enabled);
    },
  });
}

function policyOf(
  kind: string,
  metadata: z.output<typeof policyMetadata>,
  rules: readonly KyvernoRule[],
  isScanned: boolean = true,
): KyvernoPolicy {
  const { namespace = null, name } = metadata;
  return { kind, namespace, name, rules, isScanned, changedAt: changedAtOf(metadata) };
}

export const KYVERNO_POLICY_KINDS = {
  kyvernoClusterPolicies: policiesWithRules("ClusterPolicy", "cluster"),
  kyvernoPolicies: policiesWithRules("Policy", "all-namespaces"),
  kyvernoValidatingPolicies: policiesInCel("ValidatingPolicy", "cluster"),
  kyvernoNamespacedValidatingPolicies: policiesInCel("NamespacedValidatingPolicy", "all-namespaces"),
  kyvernoImagePolicies: policiesInCel("ImageValidatingPolicy", "cluster"),
  kyvernoNamespacedImagePolicies: policiesInCel("NamespacedImageValidatingPolicy", "all-namespaces"),
};

const subject = some({ kind: text, name: text });

function reports(title: string, kind: string, apiVersion: string): ResourceKind<PolicyReport> {
  return resourceKind({
    title,
    custom: true,
    onlyIf: Object.values(KYVERNO_POLICY_KINDS).map((policies) => anyOf(policies, () => true)),
    kind,
    apiVersions: [apiVersion],
    resource: `${kind.toLowerCase()}s`,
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
          (result === "fail" || result === "error") && kind === "Pod" && pod ? { pod, policy, rule } : [],
        ),
      );
      return failures.length > 0 ? { namespace, failures } : null;
    },
  });
}

export const POLICY_REPORTS = reports(
  "the PolicyReports of every namespace",
  "PolicyReport",
  "wgpolicyk8s.io/v1alpha2",
);
/** Kyverno writes these instead if it is run with --openreportsEnabled. */
export const OPEN_REPORTS = reports("the OpenReports of every namespace", "Report", "openreports.io/v1alpha1");
