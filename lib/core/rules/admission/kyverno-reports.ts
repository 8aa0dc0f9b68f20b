// Kyverno judges the running pods too, and reports those that fail a rule.
import { groupBy, unique } from "@/lib/core/common/collections";
import { listOf } from "@/lib/core/common/text";
import { matchesPattern } from "@/lib/core/conditions/truth";
import type { KyvernoRule } from "@/lib/core/evidence/kinds/kyverno";
import { matchesSelector } from "@/lib/core/model/selector";
import type { RuleContext } from "../rule";
import { qualifiedName } from "../workloads/drains";
import type { PolicyDoubt } from "./policy-requests";
import { recreatedPods } from "./upgrade-requests";
import { labelsByNamespace } from "./webhook-reach";

const POLICY_KINDS = ["kyvernoClusterPolicies", "kyvernoPolicies", "kyvernoValidatingPolicies"] as const;
export const KYVERNO_KINDS = [...POLICY_KINDS, "policyReports"] as const;
type Context = RuleContext<"pods" | "namespaces" | (typeof KYVERNO_KINDS)[number]>;

export function kyvernoDoubts(context: Context): PolicyDoubt[] {
  const { read } = context;
  if (recreatedPods(context).length === 0) return [];
  const policies = POLICY_KINDS.flatMap((name) => read(name).items);
  const reports = read("policyReports").items;
  if (reports.length === 0) return [];

  const pods = new Map(recreatedPods(context).map((pod) => [qualifiedName(pod), pod]));
  const failures = reports.flatMap(({ namespace, failures }) =>
    failures.flatMap((failure) => {
      const pod = pods.get(`${namespace}/${failure.pod}`);
      return pod ? { ...failure, pod } : [];
    }),
  );
  const failuresOf = groupBy(failures, ({ policy }) => policy);
  return policies.map(({ rules, ...policy }) => {
    const { namespace, name } = policy;
    // Some releases report a namespaced Policy by its name alone.
    const reported = [name, `${namespace}/${name}`].flatMap((key) => failuresOf.get(key) ?? []);
    const enforced = reported.filter(
      ({ pod, rule }) =>
        (namespace ?? pod.namespace) === pod.namespace &&
        rules.some((each) => (each.name ?? rule) === rule && isEnforcedIn(pod.namespace, each, context)),
    );
    const failed = listOf(unique(enforced.map(({ rule }) => rule || name)));
    return {
      policy,
      reason: `Kyverno reports that they fail ${failed}, which it enforces.`,
      created: unique(enforced.map(({ pod }) => pod)),
    };
  });
}

function isEnforcedIn(namespace: string, { actions }: KyvernoRule, { read }: Context): boolean {
  const labels = labelsByNamespace(read("namespaces").items).get(namespace) ?? {};
  const action = actions.find(
    ({ namespaces, namespaceSelector }) =>
      namespaces.some((pattern) => matchesPattern(namespace, pattern)) && matchesSelector(namespaceSelector, labels),
  );
  return action?.enforces ?? false;
}
