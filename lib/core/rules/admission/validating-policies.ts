// Finds the requests of a drain that a ValidatingAdmissionPolicy matches and is not known to have admitted before.
import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import type { AdmissionPolicy, LabelTimes, PolicyBinding } from "@/lib/core/evidence/kinds/admission-policies";
import { changeableLabelsOf } from "@/lib/core/evidence/kinds/admission-policies";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import { referenceTo } from "@/lib/core/model/finding";
import type { TemplateKind } from "@/lib/core/rehearsal/replacement";
import type { RuleContext } from "../rule";
import { cordonOf, evictionOf, type PolicyDoubt, recreatedReplicas, templateKeyOf } from "./policy-requests";
import type { RequestTarget, RequestType } from "./upgrade-requests";
import { byKubelet, CREATE_POD, creationOf, DELETE_POD, EVICT_POD, evictedPods, UPDATE_NODE } from "./upgrade-requests";
import { hasRuleFor, labelsByNamespace, reachOf, selects } from "./webhook-reach";

export const VALIDATING_POLICY_KINDS = ["policyBindings", "admissionPolicies", "labelTimes", "namespaces"] as const;
type Context = RuleContext<"pods" | TemplateKind | (typeof VALIDATING_POLICY_KINDS)[number]>;

/** The policies that AKS, GKE and OpenShift install. The provider ensures that these allow its own upgrades. */
const PROVIDERS_POLICY =
  /^(aks-managed-|openshift-)|\.gke\.io$|^(validating-node-p4sa-audience|default-network-annotation)$/;

/** Times are in whole seconds, and an API server takes up to one more to load a policy. */
const TAKES_EFFECT_MS = 2000;

export function validatingPolicyDoubts(context: Context): PolicyDoubt[] {
  const bindingsOf = groupBy(context.read("policyBindings").items, ({ policy }) => policy);
  return context
    .read("admissionPolicies")
    .items.filter((policy) => !isLeftToOthers(policy))
    .map((policy) => doubtAbout(policy, bindingsOf.get(policy.name) ?? [], context));
}

/** A provider's own policy, or Gatekeeper's copy of one of its templates, whose constraints are judged by its audit. */
function isLeftToOthers({ name, labels = {}, parameterGroup }: AdmissionPolicy): boolean {
  return (
    PROVIDERS_POLICY.test(name) ||
    "addonmanager.kubernetes.io/mode" in labels ||
    parameterGroup === "constraints.gatekeeper.sh"
  );
}

function doubtAbout(policy: AdmissionPolicy, bindings: readonly PolicyBinding[], context: Context): PolicyDoubt {
  const matcher = { ...policy, conditional: policy.conditions.length > 0 };
  const isExcluded = (type: RequestType, { excludedRules }: AdmissionPolicy | PolicyBinding): boolean =>
    hasRuleFor({ rules: excludedRules }, type);

  /** The items whose request of this type some binding matches, without those that `isSettled` under that binding. */
  function judged<Item>(
    type: RequestType,
    itemsOf: (context: Context) => readonly Item[],
    targetOf: (item: Item) => RequestTarget,
    isSettled: (item: Item, binding: PolicyBinding) => boolean = () => false,
  ): Item[] {
    if (!hasRuleFor(policy, type) || isExcluded(type, policy)) return [];
    const bound = bindings.filter(
      (each) => (each.rules.length === 0 || hasRuleFor(each, type)) && !isExcluded(type, each),
    );
    if (bound.length === 0) return [];
    // Many requests are equal, as are the evictions in one namespace, and conditions are slow to evaluate.
    const known = new Map<string, boolean>();
    const isReached = (target: RequestTarget): boolean => {
      const key = JSON.stringify(target);
      const reached = known.get(key) ?? reachOf(matcher, type, target, context) !== "no";
      known.set(key, reached);
      return reached;
    };
    return itemsOf(context).filter((item) => {
      const target = targetOf(item);
      return bound.some((each) => selects(each, target, context) && !isSettled(item, each)) && isReached(target);
    });
  }

  const created = judged(
    CREATE_POD,
    recreatedReplicas,
    ({ first }) => creationOf(first),
    ({ first }, binding) => wasAdmitted(first, policy, binding, context),
  ).flatMap(({ all }) => all);
  const onCreation =
    policy.parameterGroup === null
      ? "No such pod is known to have been created since the policy took effect or last changed."
      : "Its parameters may have changed since these pods were admitted.";
  return {
    policy: referenceTo("ValidatingAdmissionPolicy", policy),
    reason: created.length > 0 ? onCreation : "Skewboard cannot tell whether the policy allows that.",
    created,
    evicted: judged(EVICT_POD, evictedPods, evictionOf),
    deleted: judged(DELETE_POD, evictedPods, byKubelet),
    cordoned: judged(UPDATE_NODE, ({ drained }) => [...drained.values()], cordonOf),
  };
}

const newestByTemplate = oncePer((pods: readonly Pod[]): ReadonlyMap<string, number> => {
  const newest = new Map<string, number>();
  for (const pod of pods) {
    const key = templateKeyOf(pod);
    if (pod.createdAt) newest.set(key, Math.max(newest.get(key) ?? 0, Date.parse(pod.createdAt)));
  }
  return newest;
});

const timesByNamespace = oncePer(
  (all: readonly LabelTimes[]) => new Map(all.map(({ namespace, times }) => [namespace, times])),
);

/** Whether a pod of the same template was created under the policy and the binding as they are now. */
function wasAdmitted(pod: Pod, policy: AdmissionPolicy, binding: PolicyBinding, context: Context): boolean {
  const { read } = context;
  if (policy.parameterGroup !== null) return false;
  const labelledAt = unique([policy, binding].flatMap(changeableLabelsOf))
    .filter((key) => key in (labelsByNamespace(read("namespaces").items).get(pod.namespace) ?? {}))
    .map((key) => timesByNamespace(read("labelTimes").items).get(pod.namespace)?.[key]);
  return [policy.changedAt, binding.changedAt, ...labelledAt].every((time) => wasAdmittedSince(pod, time, context));
}

/** Whether a pod of the same template was created after a change at this time took effect. */
export function wasAdmittedSince(pod: Pod, time: string | null | undefined, { read }: RuleContext<"pods">): boolean {
  const createdAt = newestByTemplate(read("pods").items).get(templateKeyOf(pod)) ?? 0;
  return createdAt >= Date.parse(time ?? "") + TAKES_EFFECT_MS;
}
