import { expect, test } from "vitest";
import { BUDGETS } from "@/lib/core/evidence/kinds/budgets";
import { CONVERSIONS } from "@/lib/core/evidence/kinds/conversions";
import { NAMESPACES } from "@/lib/core/evidence/kinds/namespaces";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { ENDPOINT_SLICES, SERVICES } from "@/lib/core/evidence/kinds/services";
import { VALIDATING_WEBHOOKS } from "@/lib/core/evidence/kinds/webhooks";
import { FORBIDDEN, listed, NOW, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { outcomeOf } from "../outcome-of";
import { webhookUnavailable } from "./webhook-unavailable";

const RBAC = "rbac.authorization.k8s.io";
const clientConfig = { service: { namespace: "policy", name: "hook" } };
const on = (operation: string, resource: string, more = {}) => ({
  rules: [{ operations: [operation], apiGroups: [""], apiVersions: ["v1"], resources: [resource], ...more }],
});
const backend = (node: string, index = 0) =>
  rawPod(`hook-${index}`, { namespace: "policy", node, labels: { app: "hook" }, owner: "ReplicaSet/hook" });

function check(webhook: object, { endpoints = [], backends = [], service = {}, evidence = {}, ...cluster } = {}) {
  const hook = { name: "check.example.com", clientConfig, ...on("CREATE", "pods"), ...webhook };
  const metadata = { namespace: "policy", name: "hook", labels: { "kubernetes.io/service-name": "hook" } };
  const namespaces = ["shop", "policy"].map((name) => ({ metadata: { name, labels: { team: name } } }));
  const all = {
    validatingWebhooks: listed(VALIDATING_WEBHOOKS, [{ metadata: { name: "policy" }, webhooks: [hook] }]),
    services: listed(SERVICES, service ? [{ metadata, spec: { selector: { app: "hook" }, ...service } }] : []),
    endpointSlices: listed(ENDPOINT_SLICES, [{ metadata, endpoints }]),
    namespaces: listed(NAMESPACES, namespaces),
    pods: listed(PODS, [rawPod("web"), ...backends]),
  };
  return digest(
    outcomeOf(webhookUnavailable, situationOf({ target: 35, ...cluster, evidence: { ...all, ...evidence } })),
  );
}

test.each([
  ["new pods", "blocker", {}],
  ["evictions", "blocker", on("CREATE", "pods/eviction")],
  ["everything", "blocker", on("*", "*/*", { apiGroups: ["*"], apiVersions: ["*"] })],
  [
    "changes to nodes, whatever namespaces it selects",
    "blocker",
    { ...on("UPDATE", "nodes"), namespaceSelector: { matchLabels: { a: "b" } } },
  ],
  ["the namespace of a drained pod", "blocker", { namespaceSelector: { matchLabels: { team: "shop" } } }],
  ["the labels of a drained pod", "blocker", { objectSelector: { matchLabels: { app: "web" } } }],
  ["new nodes, where none is replaced", "warning", on("CREATE", "nodes")],
  ["exec", "warning", on("CONNECT", "pods/exec")],
  ["cluster-scoped objects only", "warning", on("CREATE", "*", { scope: "Cluster" })],
  ["its own API group", "warning", on("*", "*", { apiGroups: ["cert-manager.io"] })],
  ["changes to ClusterRoles", "blocker", on("UPDATE", "clusterroles", { apiGroups: [RBAC] })],
  ["new RoleBindings, which few minors bring", "confirm", on("CREATE", "rolebindings", { apiGroups: [RBAC] })],
  ["changes to Deployments, such as CoreDNS's", "confirm", on("UPDATE", "deployments", { apiGroups: ["apps"] })],
  ["the pods of no namespace", null, { namespaceSelector: { matchLabels: { team: "none" } } }],
  ["pods with a label that none has", null, { objectSelector: { matchLabels: { inject: "true" } } }],
  ["pods, failing open", null, { failurePolicy: "Ignore" }],
  ["pods, by URL", null, { clientConfig: { url: "https://hook.example.com" } }],
])("a dead webhook on %s: %s", (_, severity, webhook) => {
  expect(check(webhook)).toEqual(severity ? [`${severity} policy`] : []);
});

test.each([
  ["a missing Service", { service: null }, ["blocker policy"]],
  ["an endpoint that is not ready", { endpoints: [{ conditions: { ready: false } }] }, ["blocker policy"]],
  ["an endpoint that does not say", { endpoints: [{}] }, []],
  ["a Service without its port", { endpoints: [{}], service: { ports: [{ port: 8443 }] } }, ["blocker policy"]],
  ["a Service with its port", { endpoints: [{}], service: { ports: [{ port: 80 }, { port: 443 }] } }, []],
  ["an ExternalName", { service: { type: "ExternalName" } }, []],
  ["Services that cannot be read", { evidence: { services: FORBIDDEN } }, ["failed"]],
  ["endpoints that cannot be read", { evidence: { endpointSlices: FORBIDDEN } }, ["failed"]],
])("behind it, %s", (_, options, expected) => {
  expect(check({}, options)).toEqual(expected);
});

test.each([
  [1, "confirm"],
  [6, "blocker"],
])("a backend that started %i minutes ago, and is not ready, is a %s", (minutes, severity) => {
  const startedAt = new Date(Date.parse(NOW) - minutes * 60_000).toISOString();
  const pod = rawPod("hook", { namespace: "policy", labels: { app: "hook" }, ready: false, startedAt });
  expect(check({}, { backends: [pod] })).toEqual([`${severity} policy`]);
  expect(check({}, { backends: [pod], service: { ports: [{ port: 8443 }] } })).toEqual(["blocker policy"]);
});

test("a dead webhook on ClusterRoles stops no roll of nodes alone", () => {
  expect(check(on("UPDATE", "clusterroles", { apiGroups: [RBAC] }), { target: 34, drained: ["a"] })).toEqual([
    "warning policy",
  ]);
});

const when = (...expressions: string[]) => ({ matchConditions: expressions.map((expression) => ({ expression })) });

test.each([
  ["blocker", ['request.namespace != "kube-system"']],
  ["blocker", ['!("system:nodes" in request.userInfo.groups)', "object != null"]],
  ["blocker", ['object.metadata.?labels[?"app"].orValue("") == "web"']],
  ["warning", ['request.namespace == "kube-system"']],
  ["warning", ['!request.userInfo.username.startsWith("system:")']],
  ["warning", ["has(object.spec.hostNetwork)", "has(object.metadata.labels.inject)"]],
  ["confirm", ["has(object.spec)"]],
  ["confirm", ['"spec" in object']],
  ["confirm", ["object.metadata.?annotations.hasValue()"]],
  ["confirm", ['request.userInfo.username == "system:kube-controller-manager"']],
  ["confirm", ['!authorizer.group("").resource("pods").check("bypass").allowed()']],
  ["confirm", ['request.namespace.matches("^(a+)+$")']],
  ["confirm", ["not CEL ("]],
])("a dead webhook on new pods is a %s under %j", (severity, expressions) => {
  expect(check(when(...expressions))).toEqual([`${severity} policy`]);
});

test("one backend that must admit the network agents is a warning where its node is replaced", () => {
  const agent = rawPod("aws-node-b", { namespace: "shop", node: "b", owner: "DaemonSet/aws-node" });
  const notItself = { namespaceSelector: { matchLabels: { team: "shop" } } };
  const labels = { "eks.amazonaws.com/nodegroup": "main" };
  const eks = { server: "v1.34.3-eks-1", nodes: ["a", "b"].map((name) => rawNode(name, { labels })) };
  const run = (nodes: string, cluster = {}) =>
    check(notItself, { endpoints: [{}], backends: [agent, ...[...nodes].map(backend)], ...cluster });
  expect(run("b", eks)).toEqual(["warning policy on b"]);
  expect(run("ab", eks)).toEqual([]);
  expect(run("b")).toEqual([]);
});

test("a healthy webhook locks itself out only if one drain takes all the pods that it must admit", () => {
  const healthy = (nodes: string, webhook = {}, evidence = {}) =>
    check(webhook, { endpoints: [{}], backends: [...nodes].map(backend), evidence });
  const spec = { maxUnavailable: 1, selector: {} };
  const budgets = listed(BUDGETS, [rawBudget("hook", { namespace: "policy", spec, counts: [2, 1, 2] })]);
  expect(healthy("bb")).toEqual(["blocker policy on b"]);
  expect(healthy("b", when('request.namespace != "policy"'))).toEqual([]);
  expect(healthy("b", when("has(object.spec.os)"))).toEqual(["confirm policy on b"]);
  expect(healthy("ab")).toEqual([]);
  expect(healthy("bb", {}, { budgets })).toEqual([]);
  expect(healthy("b", { namespaceSelector: { matchLabels: { team: "shop" } } })).toEqual([]);
  expect(healthy("b", on("CREATE", "pods/eviction"))).toEqual([]);
});

test.each([
  [["v1"], []],
  [["v1", "v1beta1"], ["warning policy/hook"]],
])("a dead conversion webhook with the stored versions %j", (storedVersions, expected) => {
  const spec = { conversion: { webhook: { clientConfig } }, versions: [{ name: "v1", served: true }, { name: "v0" }] };
  const conversions = listed(CONVERSIONS, [
    { metadata: { name: "widgets.example.com" }, spec, status: { storedVersions } },
  ]);
  expect(check({ failurePolicy: "Ignore" }, { evidence: { conversions } })).toEqual(expected);
});

test("a webhook on a missing port does not hide that another locks its own pods out", () => {
  const onOtherPort = { service: { ...clientConfig.service, port: 9 } };
  const webhooks = [
    { name: "pods.example.com", clientConfig, ...on("CREATE", "pods") },
    { name: "secrets.example.com", clientConfig: onOtherPort, ...on("CREATE", "secrets") },
  ];
  const evidence = { validatingWebhooks: listed(VALIDATING_WEBHOOKS, [{ metadata: { name: "policy" }, webhooks }]) };
  const options = { endpoints: [{}], backends: [backend("a")], service: { ports: [{ port: 443 }] }, evidence };
  expect(check({}, options)).toEqual(["blocker policy on a"]);
});
