// Kyverno scans the running pods too, and reports those that fail a rule. What it does not scan stays in doubt.
import { groupBy, oncePer, unique } from "@/lib/core/common/collections";
import { MINUTE_MS } from "@/lib/core/common/durations";
import { listOf } from "@/lib/core/common/text";
import type { KyvernoPolicy } from "@/lib/core/evidence/kinds/kyverno";
import type { Pod } from "@/lib/core/evidence/kinds/pods";
import type { TemplateKind } from "@/lib/core/rehearsal/replacement";
import type { RuleContext } from "../rule";
import { qualifiedName } from "../workloads/drains";
import { judgesType, type KyvernoRequest, mayRefuse } from "./kyverno-match";
import { CORDONS, CREATIONS, DELETIONS, EVICTIONS, type RequestsOfType } from "./kyverno-requests";
import type { PolicyDoubt } from "./policy-requests";
import { wasAdmittedSince } from "./validating-policies";

const POLICY_KINDS = [
  "kyvernoClusterPolicies",
  "kyvernoPolicies",
  "kyvernoValidatingPolicies",
  "kyvernoNamespacedValidatingPolicies",
  "kyvernoImagePolicies",
  "kyvernoNamespacedImagePolicies",
] as const;
const REPORT_KINDS = ["policyReports", "openReports"] as const;
export const KYVERNO_KINDS = ["validatingWebhooks", "kyvernoConfigs", ...POLICY_KINDS, ...REPORT_KINDS] as const;
type Context = RuleContext<"pods" | "namespaces" | TemplateKind | (typeof KYVERNO_KINDS)[number]>;

/** How long after a policy's change the reports are taken to reflect it. */
const SCANNED_AFTER_MS = 10 * MINUTE_MS;

export function kyvernoDoubts(context: Context): PolicyDoubt[] {
  return POLICY_KINDS.flatMap((name) => context.read(name).items).map((policy) => doubtAbout(policy, context));
}

function doubtAbout(policy: KyvernoPolicy, context: Context): PolicyDoubt {
  /** The pods or nodes whose request of this type an enforced rule may judge. */
  function judged<Item>({ type, sent }: RequestsOfType<Item>): Item[] {
    const rules = policy.rules.filter((rule) => judgesType(rule, type));
    if (rules.length === 0) return [];
    return sent(context)
      .filter(({ request }) => rules.some((rule) => mayRefuse(policy, rule, request, context)))
      .flatMap(({ items }) => items);
  }

  const failures = enforcedFailures(policy, context);
  const unscanned = whyUnscanned(policy, context);
  const untried = (unscanned ? judged(CREATIONS) : []).filter(
    (pod) => !wasAdmittedSince(pod, policy.changedAt, context),
  );
  const [evicted, deleted, cordoned] = [judged(EVICTIONS), judged(DELETIONS), judged(CORDONS)];
  const failed = listOf(unique(failures.map(({ rule }) => rule || policy.name)));
  const reasons = [
    failures.length > 0 && `Kyverno reports that the pods do not pass ${failed}, which it enforces.`,
    untried.length > 0 && `${unscanned}, and no such pod is known to have been created since the policy last changed.`,
    evicted.length + deleted.length + cordoned.length > 0 &&
      "Kyverno's reports do not cover evictions, deletions or cordons.",
  ];
  return {
    policy: { kind: policy.kind, namespace: policy.namespace, name: policy.name },
    reason: reasons.filter(Boolean).join(" "),
    created: unique([...failures.map(({ pod }) => pod), ...untried]),
    evicted,
    deleted,
    cordoned,
  };
}

/** The start of a sentence on why a pod with no reported failure may still fail. Null if the reports can be trusted. */
function whyUnscanned({ isScanned, changedAt }: KyvernoPolicy, { read, now }: Context): string | null {
  if (!isScanned) return "Background scans are off for this policy";
  if (!isReporting(read("pods").items))
    return "No ready reports controller of Kyverno's scans pods and reports failures";
  const isNew = changedAt !== null && Date.parse(now) - Date.parse(changedAt) < SCANNED_AFTER_MS;
  return isNew ? "Kyverno may not have scanned the pods yet" : null;
}

const isReporting = oncePer((pods: readonly Pod[]) => pods.some((pod) => pod.ready && pod.reportsFailingPods));

interface Failure {
  readonly pod: Pod;
  /** The request that creates the pod again. */
  readonly request: KyvernoRequest;
  readonly policy: string;
  readonly rule: string;
}

/**
 * The reported failures of the pods that will be created again, by the policy's name in the report. Kyverno also scans
 * pods whose creation it never judges, such as those of kube-system, and these are left out.
 */
const failuresByPolicy = oncePer((context: Context): ReadonlyMap<string, Failure[]> => {
  const reports = REPORT_KINDS.flatMap((name) => context.read(name).items);
  const creations = reports.length > 0 ? CREATIONS.sent(context) : [];
  const pods = groupBy(
    creations.flatMap(({ request, items }) => items.map((pod) => ({ pod, request }))),
    ({ pod }) => qualifiedName(pod),
  );
  const failures = reports.flatMap(({ namespace, failures }) =>
    failures.flatMap((failure) =>
      (pods.get(`${namespace}/${failure.pod}`) ?? []).map((each) => ({ ...failure, ...each })),
    ),
  );
  return groupBy(failures, ({ policy }) => policy);
});

function enforcedFailures(policy: KyvernoPolicy, context: Context): Failure[] {
  const { namespace, name, rules } = policy;
  // Some releases report a namespaced Policy by its name alone.
  const reported = [name, `${namespace}/${name}`].flatMap((key) => failuresByPolicy(context).get(key) ?? []);
  return reported.filter(({ request, rule: failed }) =>
    rules.some(
      (rule) =>
        ("conditions" in rule || rule.name === failed) &&
        judgesType(rule, request.type) &&
        mayRefuse(policy, rule, request, context),
    ),
  );
}
