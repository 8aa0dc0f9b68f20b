// Admission policies for tests. The real API server accepts them too.
import type { RawPod } from "@/lib/core/evidence/wire";
import type { Installed } from "./operators";
import { rawPod } from "./pods";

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
  const match = { any: [{ resources: { kinds: ["Pod"] } }] };
  const exclude = { all: [{ resources: { namespaces: ["ci"], annotations: { note: message } } }, { roles: ["ci:x"] }] };
  const validate = { failureAction: "Enforce", message, deny: { conditions: [{ key: message }] } };
  const spec = { rules: [{ name: "has-team", match, exclude, validate }] };
  const results = ["labels", `${namespace}/own`].map((policy) => ({ policy, rule: "has-team" }));
  const inCel = (kind: string, metadata: { namespace?: string; name: string }) => ({
    apiVersion: "policies.kyverno.io/v1",
    kind,
    metadata,
    spec: { matchConstraints: { resourceRules: [requests("CREATE", "pods")] } },
  });
  const report = {
    metadata: { namespace, name: "web" },
    scope: { kind: "Pod", name: "web" },
    results: [...results, { policy: "cel" }].map((each) => ({ ...each, result: "fail", message })),
  };
  return [
    { apiVersion: "kyverno.io/v1", kind: "ClusterPolicy", metadata: { name: "labels" }, spec },
    { apiVersion: "kyverno.io/v1", kind: "Policy", metadata: { namespace, name: "own" }, spec },
    inCel("ValidatingPolicy", { name: "cel" }),
    { apiVersion: "wgpolicyk8s.io/v1alpha2", kind: "PolicyReport", ...report },
    { apiVersion: "openreports.io/v1alpha1", kind: "Report", ...report },
    inCel("NamespacedValidatingPolicy", { namespace, name: "cel" }),
    inCel("ImageValidatingPolicy", { name: "cel" }),
    inCel("NamespacedImageValidatingPolicy", { namespace, name: "cel" }),
  ];
}

/** Kyverno's ConfigMap. Unless `data` overrides them, it has the chart's settings that bear on a drain. */
export function kyvernoConfig(data: object = {}, namespace: string = "kyverno"): Installed[number] {
  const resourceFilters = "[Event,*,*] [*/*,kube-system,*] [Node,*,*] [Node/?*,*,*] [Pod/binding,*,*]";
  const metadata = { namespace, name: "kyverno" };
  return {
    apiVersion: "v1",
    kind: "ConfigMap",
    metadata,
    data: { excludeGroups: "system:nodes", resourceFilters, ...data },
  };
}

/** Kyverno's reports controller. It has no owner, so that no policy judges its replacement. */
export function reportsController(...args: string[]): RawPod {
  const labels = { "app.kubernetes.io/component": "reports-controller" };
  const containers = [{ name: "controller", image: "reg.kyverno.io/kyverno/reports-controller:v1.18.1", args }];
  return rawPod("reports-controller", { owner: null, labels, spec: { containers } });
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
