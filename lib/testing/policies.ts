// Admission policies for tests. The real API server accepts them too.
import type { Installed } from "./operators";

const API = "admissionregistration.k8s.io/v1";

export function requests(operation: string, resource: string): object {
  return { operations: [operation], apiGroups: [""], apiVersions: ["v1"], resources: [resource] };
}

export interface PolicyOptions {
  /** Laid over the policy's spec, the binding's spec, and the metadata of both. */
  policy?: object;
  binding?: object;
  metadata?: object;
}

/** A ValidatingAdmissionPolicy and its binding, which deny the requests of `rule` that fail `expression`. */
export function validatingPolicy(
  name: string,
  rule: object,
  expression: string,
  { policy, binding, metadata }: PolicyOptions = {},
): Installed {
  const common = { apiVersion: API, metadata: { name, ...metadata } };
  const spec = { matchConstraints: { resourceRules: [rule] }, validations: [{ expression }], ...policy };
  const bound = { policyName: name, validationActions: ["Deny"], ...binding };
  return [
    { ...common, kind: "ValidatingAdmissionPolicy", spec },
    { ...common, kind: "ValidatingAdmissionPolicyBinding", spec: bound },
  ];
}

/** A policy of each of Kyverno's kinds, all enforced, and a report that the pod web fails each. */
export function kyverno(namespace: string, message: string): Installed {
  const spec = { rules: [{ name: "has-team", validate: { failureAction: "Enforce", message } }] };
  const results = ["labels", `${namespace}/own`].map((policy) => ({ policy, rule: "has-team" }));
  return [
    { apiVersion: "kyverno.io/v1", kind: "ClusterPolicy", metadata: { name: "labels" }, spec },
    { apiVersion: "kyverno.io/v1", kind: "Policy", metadata: { namespace, name: "own" }, spec },
    { apiVersion: "policies.kyverno.io/v1", kind: "ValidatingPolicy", metadata: { name: "cel" }, spec: {} },
    {
      apiVersion: "wgpolicyk8s.io/v1alpha2",
      kind: "PolicyReport",
      metadata: { namespace, name: "web" },
      scope: { kind: "Pod", name: "web" },
      results: [...results, { policy: "cel" }].map((each) => ({ ...each, result: "fail", message })),
    },
  ];
}

/** A constraint of Gatekeeper's whose audit found the pod shop/web in violation. */
export function constraint(kind: string, message: string): Installed[number] {
  return {
    apiVersion: "constraints.gatekeeper.sh/v1beta1",
    kind,
    metadata: { name: "team" },
    spec: { match: { kinds: [{ apiGroups: [""], kinds: ["Pod"] }] }, parameters: { message } },
    status: { totalViolations: 1, violations: [{ kind: "Pod", namespace: "shop", name: "web", message }] },
  };
}
