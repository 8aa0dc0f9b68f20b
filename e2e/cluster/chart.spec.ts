import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { expect, test } from "@playwright/test";
import type { Readiness } from "@/lib/core/assess/schema";
import { RULES } from "@/lib/core/rules/registry";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { containerOf, helm, podTemplateOf, RELEASE, secretOf } from "../support/chart";
import { TestCluster } from "../support/cluster";
import { clusterTools, needs } from "../support/needs";
import { startSkewboard } from "../support/skewboard";

needs(...clusterTools(34), "kubectl-1.34", "helm");

const PROXY = { podSelector: { matchLabels: { app: "proxy" } } };
const EVERYTHING = {
  kubeconfig: { existingSecret: "fleet" },
  history: { enabled: true, storageClassName: "block" },
  ingress: { enabled: true, className: "edge", host: "skewboard.example.com", tlsSecret: "tls" },
  networkPolicy: { enabled: true, from: [PROXY], egress: [{ ports: [{ port: 443 }] }] },
  serviceMonitor: { enabled: true, labels: { release: "prometheus" } },
  prometheusRule: { enabled: true },
  imagePullSecrets: [{ name: "pull" }],
  tolerations: [{ operator: "Exists" }],
};

let cluster: TestCluster;
const running: { stop(): Promise<unknown> }[] = [];

test.beforeAll(async () => {
  cluster = await TestCluster.start();
  await cluster.create(
    operatorType("ServiceMonitor"),
    operatorType("PrometheusRule"),
    rawNode("master", { role: "control-plane" }),
    rawNode("worker", { kubelet: "v1.33.5" }),
    rawComponentPod("kube-apiserver", "master", "v1.34.3"),
    rawComponentPod("kube-proxy", "master", "v1.34.3"),
    rawComponentPod("kube-proxy", "worker", "v1.33.1"),
  );
  await cluster.kubectl("wait", "customresourcedefinitions", "--all", "--for=condition=Established");
});
test.afterEach(() => Promise.all(running.splice(0).map((server) => server.stop())));
test.afterAll(() => cluster?.stop());

/** The Prometheus Operator's kind by name only: its schema is not checked. */
function operatorType(kind: string) {
  const plural = `${kind.toLowerCase()}s`;
  const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
  return {
    apiVersion: "apiextensions.k8s.io/v1",
    kind: "CustomResourceDefinition",
    metadata: { name: `${plural}.monitoring.coreos.com` },
    spec: {
      group: "monitoring.coreos.com",
      scope: "Namespaced",
      names: { kind, plural },
      versions: [{ name: "v1", served: true, storage: true, schema }],
    },
  };
}

async function install(namespace: string, values: object) {
  const labels = {
    "pod-security.kubernetes.io/enforce": "restricted",
    "pod-security.kubernetes.io/warn": "restricted",
  };
  await cluster.must("POST", "/api/v1/namespaces", { metadata: { name: namespace, labels } });
  const file = path.join(cluster.dir, `${namespace}.yaml`);
  writeFileSync(file, helm(["template", "--namespace", namespace], values));
  return cluster.kubectl("apply", "--server-side", "--validate=strict", "--warnings-as-errors", "--filename", file);
}

async function runPod(namespace: string, proxyHeaders?: Record<string, string>) {
  const { entry, args, env } = await containerOf(cluster, namespace);
  const server = await startSkewboard(args, { env, entry });
  running.push(server);
  const get = async (route: string) => {
    const headers = proxyHeaders ?? { authorization: `Bearer ${env.SKEWBOARD_TOKEN}` };
    return (await fetch(new URL(route, server.url), { headers })).json();
  };
  await expect.poll(async () => JSON.stringify(await get("/api/v1/clusters"))).not.toMatch(/"(idle|loading)"/);
  return { get, url: server.url };
}

/** What the service account may do in a namespace, beyond what every service account may. */
async function rightsOf(home: string, namespace: string) {
  const list = async (account: string) => {
    const as = `--as=system:serviceaccount:${home}:${account}`;
    const table = await cluster.kubectl("auth", "can-i", "--list", "--namespace", namespace, as);
    return table.split("\n").map((row) => row.replaceAll("[]", "").trim().replace(/\s+/g, " "));
  };
  const [own, common] = await Promise.all([list(RELEASE), list("default")]);
  return own.filter((row) => !common.includes(row)).sort();
}

test("with every option on, it applies to a restricted namespace, and its pod is admitted", async () => {
  const applied = await install("everything", EVERYTHING);
  for (const kind of ["ingress", "networkpolicy", "servicemonitor", "prometheusrule"]) expect(applied).toContain(kind);

  const { spec } = await podTemplateOf(cluster, "everything");
  const admit = (name: string, podSpec: unknown) =>
    cluster.request("POST", "/api/v1/namespaces/everything/pods?dryRun=All", { metadata: { name }, spec: podSpec });
  expect((await admit("as-charted", spec)).status).toBe(201);
  expect(spec?.containers[0]?.securityContext?.readOnlyRootFilesystem).toBe(true);
  expect(await admit("may-be-root", { ...spec, securityContext: {} })).toMatchObject({
    status: 403,
    body: { message: expect.stringContaining("violates PodSecurity") },
  });
});

test("Helm installs it, and an upgrade keeps the token", async () => {
  const command = ["upgrade", "--install", "--namespace", "kept", "--create-namespace"];
  helm(command, {}, cluster.kubeconfig);
  const { token } = await secretOf(cluster, "kept", RELEASE);
  const before = await podTemplateOf(cluster, "kept");
  helm(command, { settings: { skip: ["removed-api"] } }, cluster.kubeconfig);

  expect(token).toMatch(/^\w{40}$/);
  expect(await secretOf(cluster, "kept", RELEASE)).toEqual({ token });
  expect(await podTemplateOf(cluster, "kept"), "new settings replace the pod").not.toEqual(before);
});

test("history is off until an upgrade gives it a volume, which is marked to outlast an uninstall", async () => {
  const command = ["upgrade", "--install", "--namespace", "history", "--create-namespace"];
  helm(command, {}, cluster.kubeconfig);
  const without = await runPod("history");
  expect((await without.get("/api/v1/changes")).error.code).toBe("history-off");
  expect((await without.get("/api/ui/fleet")).notices).toEqual([]);

  helm(command, { history: { enabled: true } }, cluster.kubeconfig);
  const { get } = await runPod("history");
  expect((await get("/api/v1/nodes?at=0s")).total).toBe(2);
  const deployment = await cluster.must("GET", `/apis/apps/v1/namespaces/history/deployments/${RELEASE}`);
  expect(deployment.spec.strategy).toEqual({ type: "Recreate" });
  const { spec } = await podTemplateOf(cluster, "history");
  expect(spec?.securityContext).toMatchObject({ runAsNonRoot: true, fsGroup: 1000 });
  const { claimName } = spec.volumes.find(({ name }) => name === "history").persistentVolumeClaim;
  const claim = await cluster.must("GET", `/api/v1/namespaces/history/persistentvolumeclaims/${claimName}`);
  expect(claim.metadata.annotations["helm.sh/resource-policy"]).toBe("keep");
});

test("the readiness tier completes every rule, and can only list", async () => {
  await install("readiness", { clusterName: "prod" });
  const { get, url } = await runPod("readiness");

  const result: Readiness = await get("/api/v1/readiness?target=1.35");
  expect(result).toMatchObject({ cluster: "prod", error: null });
  expect(result.notChecked.filter(({ cause }) => cause !== "not-applicable")).toEqual([]);
  const answered = [...result.passed, ...[...result.findings, ...result.notChecked].map(({ rule }) => rule)];
  expect(new Set(answered)).toEqual(new Set(RULES.map(({ id }) => id)));

  expect((await fetch(new URL("/healthz", url))).status, "the probes carry no token").toBe(200);
  expect((await fetch(new URL("/api/v1/nodes", url))).status).toBe(401);
  // Which resources it may list follows from the kinds of evidence, and the chart's files/roles.yaml records that.
  const rights = await rightsOf("readiness", "default");
  expect(rights.filter((right) => !right.endsWith(" [list]"))).toEqual(["[/metrics] [get]", "nodes [list watch]"]);
  expect(rights.filter((right) => /secrets|configmaps|proxy|\*/.test(right))).toEqual([
    "*.constraints.gatekeeper.sh [list]",
    "configmaps [cilium-config] [list]",
    "configmaps [kyverno] [list]",
    "configmaps [postgres-operator] [list]",
  ]);
});

test("the inventory tier does the inventory, and no more", async () => {
  await install("inventory", { rbac: { tier: "inventory" }, settings: { skip: ["release-unknown"] } });
  const { get } = await runPod("inventory");

  expect((await get("/api/v1/nodes")).nodes).toMatchObject([
    { name: "master", kubeProxy: { source: "pod", version: "1.34.3" } },
    { name: "worker", kubeProxy: { source: "pod", version: "1.33.1" }, skew: "behind" },
  ]);
  const { verdict, notChecked }: Readiness = await get("/api/v1/readiness?target=1.35");
  const rulesThat = (wanted: string) => notChecked.filter(({ cause }) => cause === wanted).map(({ rule }) => rule);
  expect(verdict).toBe("unknown");
  expect(rulesThat("skipped"), "the chart's settings apply").toEqual(["release-unknown"]);
  expect(rulesThat("failed")).toEqual([
    "drain-blocked",
    "drain-stranded",
    "drain-caution",
    "daemonset-coverage",
    "pod-refused",
    "policy-refused",
    "webhook-unavailable",
    "apiservice-unavailable",
    "removed-setting",
    "addon-compat",
    "addon-eol",
    "crd-stored-version",
  ]);

  expect(await rightsOf("inventory", "default")).toEqual(["nodes [list watch]"]);
  expect(await rightsOf("inventory", "kube-system")).toEqual(["nodes [list watch]", "pods [list watch]"]);
});

test("a kubeconfig Secret adds its clusters to this one", async () => {
  await install("fleet", { clusterName: "home", kubeconfig: { existingSecret: "fleet" } });
  await cluster.grant("alice", [{ resources: ["nodes"], verbs: ["list", "watch"] }]);
  const config = readFileSync(cluster.kubeconfigFor({ name: "away", user: "alice" }), "utf8");
  await cluster.must("POST", "/api/v1/namespaces/fleet/secrets", {
    metadata: { name: "fleet" },
    stringData: { config },
  });

  const { clusters, total } = await (await runPod("fleet")).get("/api/v1/nodes");
  expect(clusters).toHaveLength(2);
  for (const name of ["home", "away"])
    expect(clusters).toContainEqual(expect.objectContaining({ name, state: "ready" }));
  expect(total).toBe(4);
});

test("behind a proxy, its header takes the place of the token", async () => {
  const values = { auth: { proxyHeader: "X-Forwarded-User" }, networkPolicy: { enabled: true, from: [PROXY] } };
  expect(await install("proxied", values)).not.toContain("secret");
  const { url, get } = await runPod("proxied", { "x-forwarded-user": "ana" });

  expect((await get("/api/v1/nodes")).total).toBe(2);
  expect((await fetch(new URL("/api/v1/nodes", url))).status).toBe(401);
});
