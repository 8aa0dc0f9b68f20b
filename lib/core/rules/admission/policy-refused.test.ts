import { expect, test } from "vitest";
import { KINDS } from "@/lib/core/evidence/registry";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, listed, NOW, readinessFor, situationOf } from "@/lib/testing/clusters";
import { digest } from "@/lib/testing/outcomes";
import { rawPod } from "@/lib/testing/pods";
import {
  constraint,
  kyverno,
  kyvernoConfig,
  reportsController,
  requests,
  validatingPolicy,
} from "@/lib/testing/policies";
import { outcomeOf } from "../outcome-of";
import { policyRefused } from "./policy-refused";

const [EARLY, MIDDLE, LATE] = ["01", "02", "03"].map((day) => `2026-12-${day}T00:00:00Z`);
const CREATE = requests("CREATE", "pods");
const DOUBT = ["confirm team on a"];
const SHOP = { kind: "Namespace", metadata: { name: "shop", labels: { tier: "gold" } } };

function evidenceOf(objects) {
  const ofKind = ({ kind }) => objects.filter((object) => object.kind === kind);
  const kinds = Object.entries(KINDS).filter(([name, kind]) => ofKind(kind).length > 0 && name !== "componentPods");
  return Object.fromEntries(kinds.map(([name, kind]) => [name, listed(kind, ofKind(kind))]));
}
const run = (objects, { evidence = {}, ...cluster } = {}) =>
  outcomeOf(policyRefused, situationOf({ target: 35, ...cluster, evidence: { ...evidenceOf(objects), ...evidence } }));
const check = (...args) => digest(run(...args));

function pod(name, creationTimestamp, options = {}) {
  const raw = rawPod(name, options);
  return { ...raw, metadata: { ...raw.metadata, creationTimestamp } };
}
const policy = (rule = CREATE, { name = "team", metadata = {}, ...options } = {}) =>
  validatingPolicy(name, rule, "false", {
    ...options,
    metadata: { generation: 1, creationTimestamp: MIDDLE, ...metadata },
  });

test.each([
  ["predates the policy", [pod("web", EARLY)], DOUBT],
  ["was created in the same second", [pod("web", MIDDLE)], DOUBT],
  ["was created before it and started after", [pod("web", EARLY, { startedAt: LATE })], DOUBT],
  ["has no time, as in an old snapshot", [pod("web")], DOUBT],
  ["was admitted under it", [pod("web", LATE)], []],
  ["has a replica that was", [pod("web", EARLY), pod("new", LATE, { node: "elsewhere" })], []],
  ["has a neighbour that was", [pod("web", EARLY), pod("new", LATE, { owner: "ReplicaSet/other" })], DOUBT],
  [
    "has a replica of another revision that was",
    [pod("web", EARLY), pod("new", LATE, { labels: { "controller-revision-hash": "2" } })],
    DOUBT,
  ],
  ["is never made again", [pod("web", EARLY, { owner: null })], []],
])("a pod that %s", (_, pods, expected) => {
  expect(check([...policy(), ...pods])).toEqual(expected);
});

const condition = (expression) => ({ policy: { matchConditions: [{ expression }] } });
const matching = (matchResources) => ({ binding: { matchResources } });

test.each([
  ["only warns", { binding: { validationActions: ["Warn", "Audit"] } }, []],
  ["is not bound", { binding: { policyName: "other" } }, []],
  ["is bound to other namespaces", matching({ namespaceSelector: { matchLabels: { tier: "tin" } } }), []],
  ["is bound to other pods", matching({ objectSelector: { matchLabels: { app: "db" } } }), []],
  ["is bound to updates", matching({ resourceRules: [requests("UPDATE", "pods")] }), []],
  ["excludes pods", matching({ excludeResourceRules: [CREATE] }), []],
  ["excludes one name", matching({ excludeResourceRules: [{ ...CREATE, resourceNames: ["x"] }] }), DOUBT],
  ["exempts controllers", condition("!request.userInfo.username.startsWith('system:')"), []],
  ["has a condition on the spec", condition("has(object.spec.hostPID)"), DOUBT],
  ["is AKS's", { name: "aks-managed-protect-system-namespaces" }, []],
  ["is GKE's", { name: "validating-node-p4sa-audience" }, []],
  ["is the add-on manager's", { metadata: { labels: { "addonmanager.kubernetes.io/mode": "Reconcile" } } }, []],
])("a policy that %s", (_, options, expected) => {
  expect(check([...policy(CREATE, options), pod("web", EARLY), SHOP])).toEqual(expected);
});

test.each([
  ["was edited before", { metadata: { generation: 2, managedFields: [{ time: MIDDLE }] } }, []],
  ["was edited after", { metadata: { generation: 2, managedFields: [{ time: LATE }, { time: EARLY }] } }, DOUBT],
  ["was edited at an unknown time", { metadata: { generation: 2 } }, DOUBT],
  ["only had its labels edited", { metadata: { managedFields: [{ time: LATE }] } }, []],
  ["takes parameters", { policy: { paramKind: { apiVersion: "v1", kind: "ConfigMap" } } }, DOUBT],
])("a pod under an older policy that %s", (_, options, expected) => {
  expect(check([...policy(CREATE, options), pod("web", LATE)])).toEqual(expected);
});

test.each([
  [EARLY, []],
  [LATE, DOUBT],
  [undefined, DOUBT],
])("a pod under an older policy, in a namespace that was labelled for it at %s", (time, expected) => {
  const managedFields = [{ time, fieldsV1: { "f:metadata": { "f:labels": { ".": {}, "f:tier": {} } } } }];
  const bound = policy(CREATE, matching({ namespaceSelector: { matchLabels: { tier: "gold" } } }));
  const namespace = { ...SHOP, metadata: { ...SHOP.metadata, managedFields } };
  expect(check([...bound, pod("web", LATE), namespace])).toEqual(expected);
});

test.each([
  [requests("CREATE", "pods/eviction"), {}, DOUBT],
  [requests("DELETE", "pods"), {}, DOUBT],
  [requests("UPDATE", "nodes"), {}, ["confirm team on a,b"]],
  [requests("UPDATE", "nodes"), condition("request.userInfo.username == 'system:serviceaccount:x:agent'"), []],
  [requests("UPDATE", "nodes"), condition("'oncall' in request.userInfo.groups"), ["confirm team on a,b"]],
  [requests("*", "*/*"), {}, ["confirm team on a,b"]],
  [requests("*", "services"), {}, []],
])("no new pod settles a policy on %j with %j", (rule, options, expected) => {
  expect(check([...policy(rule, options), pod("web", LATE)])).toEqual(expected);
});

test("policies are asked for only where they could matter", () => {
  const policyBindings = FORBIDDEN;
  const old = { server: "v1.29.4", drained: ["a"] };
  const servedApis = complete(["admissionregistration.k8s.io/v1beta1"]);
  expect(check([], { evidence: { policyBindings } })).toEqual(["failed"]);
  expect(check([], { drained: [], evidence: { policyBindings } })).toEqual(["not-applicable"]);
  expect(check([], { ...old, evidence: { policyBindings } })).toEqual([]);
  expect(check([], { ...old, evidence: { policyBindings, servedApis } })).toEqual(["failed"]);
  const unread = { admissionPolicies: FORBIDDEN, kyvernoPolicies: FORBIDDEN, policyReports: FORBIDDEN };
  expect(check([pod("web")], { evidence: unread })).toEqual([]);
  expect(check([pod("web"), ...policy()], { evidence: unread })).toEqual(["failed"]);
});

test("every kubectl of a dry run names the plan's context", () => {
  const { plan } = readinessFor({ evidence: evidenceOf([...policy(), pod("web", EARLY)]) });
  const calls = plan.find(({ rule }) => rule === "policy-refused").command.split(" | ");
  expect(calls).toEqual(Array(3).fill(expect.stringMatching(/^kubectl --context/)));
});

const KYVERNO = {
  kind: "ValidatingWebhookConfiguration",
  metadata: { name: "kyverno-resource-validating-webhook-cfg" },
  webhooks: [
    { rules: [requests("*", "*/*")], clientConfig: { service: { namespace: "kyverno", name: "kyverno-svc" } } },
  ],
};
const [CLUSTER_POLICY, POLICY, VALIDATING_POLICY, REPORT, OPEN_REPORT, ...OTHER_POLICIES] = kyverno("shop", "hunter2");
const SCANNING = [KYVERNO, reportsController()];

test("each of Kyverno's enforced policies that an evicted pod fails is a confirm, without its message", () => {
  const objects = [...SCANNING, CLUSTER_POLICY, POLICY, VALIDATING_POLICY, REPORT, pod("web")];
  expect(check(objects)).toEqual(["confirm labels on a", "confirm shop/own on a", "confirm cel on a"]);
  expect(check(objects, { drained: ["b"] })).toEqual([]);
  expect(check(objects.slice(1))).toEqual([]);
  expect(check(objects, { evidence: { policyReports: FORBIDDEN } })).toEqual(["failed"]);
  expect(JSON.stringify(evidenceOf(objects))).not.toContain("hunter2");
});

const LABELS = ["confirm labels on a"];

test("Kyverno's OpenReports count as its PolicyReports do, and so does a rule that ends in an error", () => {
  const objects = [...SCANNING, CLUSTER_POLICY, pod("web")];
  const errors = { ...REPORT, results: REPORT.results.map((each) => ({ ...each, result: "error" })) };
  expect(check(objects)).toEqual([]);
  expect(check([...objects, OPEN_REPORT])).toEqual(LABELS);
  expect(check([...objects, errors])).toEqual(LABELS);
  expect(check(objects, { evidence: { openReports: FORBIDDEN } })).toEqual(["failed"]);
});

test.each(OTHER_POLICIES)("Kyverno's $kind is judged too", (other) => {
  expect(check([...SCANNING, other, REPORT, pod("web")])).toEqual([
    expect.stringMatching(/^confirm (shop\/)?cel on a/),
  ]);
});

test("a pod that Kyverno's webhooks leave out may fail its scan", () => {
  const webhooks = [{ ...KYVERNO.webhooks[0], namespaceSelector: { matchLabels: { tier: "silver" } } }];
  expect(check([{ ...KYVERNO, webhooks }, reportsController(), CLUSTER_POLICY, REPORT, SHOP, pod("web")])).toEqual([]);
});

const created = (object, creationTimestamp, spec = {}) => ({
  ...object,
  metadata: { ...object.metadata, generation: 1, creationTimestamp },
  spec: { ...object.spec, ...spec },
});
const SCANNED = created(CLUSTER_POLICY, MIDDLE);
const CHART_FLAGS = [
  "--backgroundScan=true",
  "--backgroundScanWorkers=2",
  "--enableReporting=validate,mutate,imageVerify",
];

test.each([
  ["the reports controller scans", [SCANNED, reportsController(...CHART_FLAGS)], false],
  ["there is no reports controller", [SCANNED], true],
  ["it is not ready", [SCANNED, { ...reportsController(), status: {} }], true],
  ["it does not scan", [SCANNED, reportsController("--backgroundScan=false")], true],
  ["it writes no reports", [SCANNED, reportsController("--policyReports=false")], true],
  ["it reports only on mutations", [SCANNED, reportsController("--enableReporting=mutate")], true],
  ["the policy is not scanned", [created(CLUSTER_POLICY, MIDDLE, { background: false }), reportsController()], true],
  [
    "one in CEL is not scanned",
    [created(VALIDATING_POLICY, MIDDLE, { evaluation: { background: { enabled: false } } }), reportsController()],
    true,
  ],
])("where %s, a pod with no report is in doubt until its like has been admitted", (_, objects, isInDoubt) => {
  expect(check([KYVERNO, ...objects, pod("web", EARLY)])).toHaveLength(isInDoubt ? 1 : 0);
  expect(check([KYVERNO, ...objects, pod("web", LATE)])).toEqual([]);
});

test("a policy of a moment ago may not have been scanned yet", () => {
  expect(check([...SCANNING, created(CLUSTER_POLICY, NOW), pod("web", LATE)])).toEqual(LABELS);
});

const WEB = pod("web-5d9-x7k2p", EARLY, { owner: "ReplicaSet/web-5d9", labels: { app: "web" } });

/** What a policy that is not scanned may refuse of a drain of WEB's node. */
function refusals(policy, ...others) {
  const { findings } = run([KYVERNO, created(policy, MIDDLE), SHOP, WEB, ...others]);
  return findings.flatMap(({ message }) => message.match(/(?<=to )(cordon|evict|delete|replace)/g)).join(" ");
}
const withRule = (rule) => ({ ...CLUSTER_POLICY, spec: { rules: [{ ...CLUSTER_POLICY.spec.rules[0], ...rule }] } });

test.each([
  [{ kinds: ["v1/Pod"], namespaces: ["sh*"] }, "replace"],
  [{ kinds: ["Pod"], namespaces: ["sh??"] }, "replace"],
  [{ kinds: ["*"] }, "cordon replace"],
  [{ kinds: ["*/*"] }, "cordon evict replace"],
  [{ kinds: ["Pod"], namespaces: ["other"] }, ""],
  [{ kinds: ["Pod"], operations: ["UPDATE"] }, ""],
  [{ kinds: ["Pod/exec", "PodTemplate", "apps/v1/*", "longhorn.io/v1beta2/Node"] }, ""],
  [{ kinds: ["Pod/eviction"] }, "evict"],
  [{ kinds: ["Pod.eviction"] }, "evict"],
  [{ kinds: ["Pod/?*"] }, "evict"],
  [{ kinds: ["Eviction"] }, "evict"],
  [{ kinds: ["Node"] }, "cordon"],
  [{ kinds: ["Node"], operations: ["CREATE"] }, ""],
])("with no scan, a rule of Kyverno's for %j may refuse to: %s", (resources, expected) => {
  expect(refusals(withRule({ match: { all: [{ resources }] } }))).toBe(expected);
});

const sentBy = (kind, name) => ({ subjects: [{ kind, name, namespace: "kube-system" }] });

test.each([
  [{ resources: { namespaces: ["shop"] } }, true],
  [{ resources: { namespaces: ["shop"], kinds: ["Service"] } }, false],
  [{ resources: { namespaces: ["shop"], operations: ["UPDATE"] } }, false],
  [{ resources: { namespaces: ["Shop"] } }, false],
  [{ resources: { selector: { matchLabels: { app: "web" } } } }, true],
  [{ resources: { selector: { matchLabels: { "a*": "?*" } } } }, true],
  [{ resources: { selector: { matchLabels: { app: "db" } } } }, false],
  [{ resources: { selector: { matchExpressions: [{ key: "app", operator: "DoesNotExist" }] } } }, false],
  [{ resources: { namespaceSelector: { matchLabels: { tier: "gold" } } } }, true],
  [{ resources: { namespaceSelector: { matchLabels: { tier: "tin" } } } }, false],
  [{ resources: { names: ["db-*", "web-*"] } }, true],
  [{ resources: { name: "db-*" } }, false],
  [{ resources: { name: "web-5d9-x7k2p" } }, null],
  [{ resources: { name: "*-canary" } }, null],
  [{ resources: { namespaces: ["shop"], annotations: { exempt: "true" } } }, null],
  [{ resources: { namespaces: ["other"], annotations: { exempt: "true" } } }, false],
  [{ clusterRoles: ["cluster-admin"] }, null],
  [sentBy("Group", "system:authenticated"), true],
  [sentBy("Group", "oncall"), false],
  [sentBy("User", "system:*"), true],
  [sentBy("User", "alice"), false],
  [sentBy("ServiceAccount", "replicaset-controller"), null],
])("Kyverno's filter %j covers the new pod: %s", (filter, isCovered) => {
  const pods = { resources: { kinds: ["Pod"] } };
  expect(refusals(withRule({ match: { all: [pods, filter] } }))).toBe(isCovered === false ? "" : "replace");
  for (const exclude of [filter, { any: [{ roles: ["x"] }, filter] }, { all: [pods, filter] }]) {
    expect(refusals(withRule({ exclude }))).toBe(isCovered ? "" : "replace");
  }
});

test.each([
  {},
  { resources: {} },
  { resources: { kinds: [], name: "" } },
  { any: [{ resources: {} }] },
  { all: [{ resources: { namespaces: ["shop"] } }, { resources: {} }] },
])("the empty exclusion %j excludes nothing", (exclude) => {
  expect(refusals(withRule({ exclude }))).toBe("replace");
});

const EVERYTHING = withRule({ match: { resources: { kinds: ["*/*"] } } });

test.each([
  [{}, "evict replace"],
  [{ resourceFilters: "" }, "cordon evict replace"],
  [{ resourceFilters: "[Node,*,*][Pod,shop,*]" }, "evict"],
  [{ resourceFilters: "[Node,*,*]\n[*/*,shop,web-*]" }, ""],
  [{ resourceFilters: "[Node,*,*] [*/*,shop,db-*] [Pod,shop]" }, "evict replace"],
  [{ excludeGroups: "" }, "evict delete replace"],
  [{ excludeGroups: "system:nodes, !system:authenticated" }, "evict delete replace"],
  [{ excludeClusterRoles: "!system:node" }, "evict delete replace"],
  [{ excludeUsernames: "system:*" }, "evict"],
  [{ excludeUsernames: "system:*,!system:kube-controller-manager" }, "evict replace"],
])("with %j in Kyverno's ConfigMap, a rule for everything may refuse to: %s", (data, expected) => {
  expect(refusals(EVERYTHING, kyvernoConfig(data))).toBe(expected);
});

test("Kyverno's ConfigMap counts only beside its own Service, and is evidence like any other", () => {
  const resourceFilters = "[*/*,*,*]";
  expect(refusals(EVERYTHING, kyvernoConfig({ resourceFilters }, "old"))).toBe("cordon evict replace");
  expect(check([...SCANNING, CLUSTER_POLICY, REPORT, pod("web"), kyvernoConfig({ resourceFilters })])).toEqual([]);
  expect(check([...SCANNING, CLUSTER_POLICY], { evidence: { kyvernoConfigs: FORBIDDEN } })).toEqual(["failed"]);
});

test("a pattern cannot refuse a deletion", () => {
  const validate = { failureAction: "Enforce", pattern: {} };
  expect(refusals(withRule({ validate }), kyvernoConfig({ excludeGroups: "" }))).toBe("replace");
});

test.each([
  [{}, [], "replace"],
  [{ excludeResourceRules: [CREATE] }, [], ""],
  [{ objectSelector: { matchLabels: { app: "db" } } }, [], ""],
  [{ namespaceSelector: { matchLabels: { tier: "tin" } } }, [], ""],
  [{}, [{ expression: "request.namespace != 'shop'" }], ""],
  [{}, [{ expression: "has(object.spec.hostPID)" }], "replace"],
])("one of Kyverno's in CEL with %j and %j may refuse to: %s", (constraints, matchConditions, expected) => {
  const spec = { matchConstraints: { resourceRules: [CREATE], ...constraints }, matchConditions };
  expect(refusals({ ...VALIDATING_POLICY, spec })).toBe(expected);
});

test("no scan settles a rule of Kyverno's for nodes", () => {
  const rules = [{ ...CLUSTER_POLICY.spec.rules[0], match: { resources: { kinds: ["Node"] } } }];
  expect(check([...SCANNING, created(CLUSTER_POLICY, MIDDLE, { rules })])).toEqual(["confirm labels on a,b"]);
});

const overrides = (action, where) => ({ validationFailureActionOverrides: [{ action, ...where }] });

test.each([
  [{}, {}, false],
  [{ validationFailureAction: "enforce" }, {}, true],
  [{ validationFailureAction: "Enforce", admission: false }, {}, false],
  [{ validationFailureAction: "Enforce" }, { failureAction: "Audit" }, false],
  [{ validationFailureAction: "Enforce", ...overrides("Audit", { namespaces: ["sh*"] }) }, {}, false],
  [overrides("Enforce", { namespaceSelector: { matchLabels: { tier: "gold" } } }), {}, true],
  [overrides("Enforce", { namespaces: ["other"] }), {}, false],
  [{ validationFailureAction: "Enforce", ...overrides("Audit", { namespaces: [] }) }, {}, true],
  [{ validationFailureAction: "Enforce", ...overrides("Audit", {}) }, {}, true],
  [{}, { failureActionOverrides: [{ action: "Enforce", namespaces: ["shop"] }] }, true],
])("Kyverno enforces a rule under %j with %j: %s", (spec, validate, enforces) => {
  const clusterPolicy = {
    ...CLUSTER_POLICY,
    spec: { ...spec, rules: [{ ...CLUSTER_POLICY.spec.rules[0], validate }] },
  };
  expect(check([...SCANNING, clusterPolicy, REPORT, SHOP, pod("web")])).toEqual(
    enforces ? ["confirm labels on a"] : [],
  );
});

const GATEKEEPER = { ...KYVERNO, metadata: { name: "gatekeeper" }, webhooks: [{ name: "validation.gatekeeper.sh" }] };
const violating = (kind, name, totalViolations = 1) => ({
  status: { totalViolations, violations: [{ kind, namespace: "shop", name }] },
});
const judging = (kind) => ({ spec: { match: { kinds: [{ kinds: [kind] }] } } });

test.each([
  ["an evicted pod violates", {}, DOUBT],
  ["only warns", { spec: { enforcementAction: "warn" } }, []],
  [
    "denies in a scope",
    { spec: { enforcementAction: "scoped", scopedEnforcementActions: [{ action: "deny" }] } },
    DOUBT,
  ],
  ["another pod violates", violating("Pod", "other"), []],
  ["has more violations than it lists", violating("Pod", "other", 21), DOUBT],
  ["has more, of Services", { ...judging("Service"), ...violating("Service", "web", 21) }, []],
  ["has not been audited", { status: undefined }, DOUBT],
  ["a node violates", { ...judging("Node"), ...violating("Node", "b") }, ["confirm team on b"]],
  ["judges evictions", { ...judging("Eviction"), status: { totalViolations: 0 } }, DOUBT],
])("a constraint of Gatekeeper's that %s", (_, change, expected) => {
  const constraints = listed(KINDS.constraints, [{ ...constraint("K8sRequiredLabels", "hunter2"), ...change }]);
  expect(check([GATEKEEPER, pod("web")], { evidence: { constraints } })).toEqual(expected);
  expect(check([pod("web")], { evidence: { constraints } })).toEqual([]);
});
