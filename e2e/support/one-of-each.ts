import { expect } from "@playwright/test";
import { AUTOSCALER_SPEC, autoscalerStatus, csiNode, SCRATCH, storageCapacity } from "@/lib/testing/drains";
import { KRUISE_MANAGER, unavailableBudget } from "@/lib/testing/kruise";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { eck, kubeVirt, longhorn, ownedBudget, strimzi, zalando } from "@/lib/testing/operators";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import {
  constraint,
  kyverno,
  kyvernoConfig,
  reportsController,
  requests,
  validatingPolicy,
} from "@/lib/testing/policies";
import type { TestCluster } from "./cluster";
import { createCustomResources } from "./custom-resources";
import { SECRET } from "./secrets";
import { definition, deployment, job, pinnedDatabase, podTerms, spread, webhookConfiguration } from "./workloads";

/** Gives every kind of evidence something to read, with fields that are dropped too, and a sign that it matters. */
export async function createOneOfEachKind(cluster: TestCluster): Promise<void> {
  const annotations = { "cluster.x-k8s.io/owner-name": "web", "example.com/note": "dropped" };
  const taints = [{ key: "dedicated", value: "1.30", effect: "NoSchedule" }];
  const agent = { labels: { app: "agent" } };
  await cluster.create(
    rawNode("a", {
      pool: "general",
      labels: { tier: "1.30", empty: "" },
      annotations,
      taints,
      cordoned: true,
      allocatable: { cpu: "2", memory: "1Gi" },
    }),
    rawComponentPod("kube-proxy", "a", "v1.33.1"),
    rawComponentPod("kube-apiserver", "a", "v1.34.3", ["kube-apiserver", "--emulated-version=1.33"]),
    rawPod("web", {
      emptyDir: true,
      cpu: "1",
      spec: { affinity: { podAntiAffinity: podTerms("web", "zone") }, ...spread("web", "zone") },
      annotations: { "karpenter.sh/do-not-disrupt": "true" },
      startedAt: "2026-01-05T08:00:00Z",
    }),
    rawPod("db-0", { spec: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data-db-0" } }] } }),
    rawBudget("web", { spec: { minAvailable: "50%" }, counts: [1, 1, 1], blockedSince: "2026-01-05T08:00:00Z" }),
    {
      apiVersion: "apps/v1",
      kind: "DaemonSet",
      metadata: { namespace: "kube-system", name: "agent" },
      spec: {
        selector: { matchLabels: agent.labels },
        template: {
          metadata: agent,
          spec: {
            containers: [{ name: "agent", image: "example.com/agent:1" }],
            tolerations: [{ key: "dedicated", operator: "Exists", effect: "NoExecute", tolerationSeconds: 30 }],
          },
        },
      },
    },
  );
  await createWebhooksAndPools(cluster);
  await createWorkloads(cluster);
  await createOperators(cluster);
  await createPolicies(cluster);
  await cluster.create(
    rawPod("autoscaler", { spec: AUTOSCALER_SPEC }),
    autoscalerStatus({ general: [1, 3] }),
    csiNode("a", 25),
    rawPod("build", { spec: { volumes: [SCRATCH] } }),
    storageCapacity("a", "10Gi"),
    rawPod("calico", { spec: { containers: [{ name: "agent", image: "quay.io/calico/node:v3.31.0" }] } }),
    rawPod("cilium", { spec: { containers: [{ name: "agent", image: "quay.io/cilium/cilium:v1.19.1" }] } }),
    {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { namespace: "default", name: "cilium-config" },
      data: { "kube-proxy-replacement": "true", "kvstore-opt": SECRET },
    },
  );
  const defaults = { "kube-proxy-replacement": "true", "kvstore-opt": SECRET };
  await createCustomResources(cluster, [
    {
      apiVersion: "cilium.io/v2",
      kind: "CiliumNodeConfig",
      metadata: { name: "all" },
      spec: { nodeSelector: {}, defaults },
    },
  ]);
  await cluster.create(definition("crd.projectcalico.org", "FelixConfiguration"));
  const felix = {
    apiVersion: "crd.projectcalico.org/v1",
    kind: "FelixConfiguration",
    metadata: { name: "default" },
    spec: { bpfEnabled: true },
  };
  await expect(() => cluster.must("POST", `/apis/${felix.apiVersion}/felixconfigurations`, felix)).toPass();
  // Endpoints are deprecated, so this leaves a mark in /metrics.
  await cluster.must("GET", "/api/v1/endpoints");
}

/** The webhooks are for a resource that nothing writes, and the conversion has one version, so neither is called. */
async function createWebhooksAndPools(cluster: TestCluster): Promise<void> {
  const rules = [{ operations: ["CREATE"], apiGroups: ["example.com"], apiVersions: ["*"], resources: ["*"] }];
  const validating = webhookConfiguration("hook", { rules, objectSelector: { matchLabels: { tier: "1.30" } } });
  const metadata = { namespace: "shop", name: "hook", labels: { "kubernetes.io/service-name": "hook" } };
  const clientConfig = { service: { namespace: "shop", name: "hook" } };
  const conversion = { strategy: "Webhook", webhook: { clientConfig, conversionReviewVersions: ["v1"] } };
  const endpoints = [{ addresses: ["198.18.0.1"], conditions: { ready: false } }];
  const objects = [
    ...(pinnedDatabase("db", "zone", ["east"])[0] ?? []),
    validating,
    { ...validating, kind: "MutatingWebhookConfiguration" },
    { apiVersion: "v1", kind: "Service", metadata, spec: { selector: { app: "hook" }, ports: [{ port: 443 }] } },
    { apiVersion: "discovery.k8s.io/v1", kind: "EndpointSlice", metadata, addressType: "IPv4", endpoints },
    definition("example.com", "Widget", { conversion }),
    definition("karpenter.sh", "NodePool"),
    definition("karpenter.sh", "NodeClaim"),
  ];
  await cluster.create(...objects);

  const budgets = [{ nodes: "0", reasons: ["Drifted"], schedule: "@daily", duration: "1h" }, { nodes: "10%" }];
  for (const [kind, fields] of Object.entries({
    NodePool: { spec: { disruption: { budgets }, limits: { cpu: 8 } }, status: { resources: { cpu: "2" } } },
    NodeClaim: { spec: { terminationGracePeriod: "48h" }, status: { nodeName: "a" } },
  })) {
    const object = { apiVersion: "karpenter.sh/v1", kind, metadata: { name: "general" }, ...fields };
    // A new definition is served after a moment.
    await expect(() => cluster.must("POST", `/apis/karpenter.sh/v1/${kind.toLowerCase()}s`, object)).toPass();
  }
}

async function createWorkloads(cluster: TestCluster): Promise<void> {
  const metadata = { namespace: "shop", name: "night" };
  const idle = { namespace: "kube-public", name: "idle" };
  const pinned = deployment("pinned", { pod: { nodeName: "a", securityContext: { runAsUser: 0 } } });
  const jobTemplate = { spec: job("night", "night").spec };
  const objects = [
    pinned,
    { ...pinned, kind: "ReplicaSet" },
    ...(pinnedDatabase("db", "zone", ["east"])[2] ?? []),
    job("once", "once"),
    { apiVersion: "batch/v1", kind: "CronJob", metadata, spec: { schedule: "@daily", jobTemplate } },
    { apiVersion: "v1", kind: "ResourceQuota", metadata: idle, spec: { hard: { pods: "5" }, scopes: ["BestEffort"] } },
    {
      apiVersion: "v1",
      kind: "LimitRange",
      metadata: idle,
      spec: { limits: [{ type: "Container", max: { cpu: "1" } }] },
    },
  ];
  await cluster.create(...objects);
}

/** The operators' own resources, and the pods and the budget that call for them. */
async function createOperators(cluster: TestCluster): Promise<void> {
  await cluster.create(
    rawPod("instance-manager", { labels: { "longhorn.io/component": "instance-manager" } }),
    rawPod("virt-launcher", { labels: { "kubevirt.io": "virt-launcher" } }),
    rawPod("broker", { labels: { "strimzi.io/kind": "Kafka" } }),
    rawPod("spilo", { labels: { "spilo-role": "replica" } }),
    {
      apiVersion: "v1",
      kind: "ConfigMap",
      metadata: { namespace: "default", name: "postgres-operator" },
      data: { node_readiness_label: "status:ready", logical_backup_s3_secret_access_key: SECRET },
    },
    KRUISE_MANAGER,
    ownedBudget("logs", "elasticsearch.k8s.elastic.co/v1/Elasticsearch/logs", { app: "logs" }, { counts: [1, 1, 1] }),
  );
  await createCustomResources(cluster, [
    ...longhorn({ attachedBy: "longhorn-api" }),
    ...kubeVirt(),
    ...eck(),
    ...strimzi({ config: { "min.insync.replicas": 2, "sasl.jaas.config": SECRET }, topic: { replicas: 3 } }),
    ...zalando({ maintenanceWindows: ["Sat:01:00-03:00"] }),
    unavailableBudget(),
  ]);
}

/** The ValidatingAdmissionPolicy is for a request that nothing makes. The messages must reach no file. */
async function createPolicies(cluster: TestCluster): Promise<void> {
  const binding = { matchResources: { namespaceSelector: { matchLabels: { tier: "1.30" } } } };
  await cluster.create(
    ...validatingPolicy("team", requests("CREATE", "podtemplates"), `object.metadata.name != '${SECRET}'`, { binding }),
    reportsController(
      "--backgroundScan=false",
      "--enableReporting=validate,imageVerify",
      "--policyReports",
      `--token=${SECRET}`,
    ),
    kyvernoConfig({ webhookAnnotations: SECRET }, "default"),
    webhookConfiguration("kyverno-resource-validating-webhook-cfg"),
    webhookConfiguration("gatekeeper", { name: "validation.gatekeeper.sh" }),
  );
  // Constraints of two kinds may share a name.
  for (const kind of ["K8sAllowedRepo", "K8sRequiredLabel"]) {
    const plural = `${kind.toLowerCase()}s`;
    const schema = { openAPIV3Schema: { type: "object", "x-kubernetes-preserve-unknown-fields": true } };
    const versions = [{ name: "v1beta1", served: true, storage: true, schema }];
    const names = { kind, plural, categories: ["constraint", "constraints"] };
    await cluster.create(definition("constraints.gatekeeper.sh", kind, { names, versions }));
    const url = `/apis/constraints.gatekeeper.sh/v1beta1/${plural}`;
    await expect(() => cluster.must("POST", url, constraint(kind, SECRET))).toPass();
  }
  await createCustomResources(cluster, kyverno("default", SECRET));
}

/** The kinds that change what a cluster is: OpenShift's, and a write at a beta version, which must be turned on. */
export async function createRareKinds(cluster: TestCluster): Promise<void> {
  await cluster.patchNode("a", { metadata: { labels: { "node.openshift.io/os_id": "rhel" } } });
  const type = { apiVersion: "storage.k8s.io/v1beta1", kind: "VolumeAttributesClass" };
  const annotations = {
    "meta.helm.sh/release-name": "disks",
    "kubectl.kubernetes.io/last-applied-configuration": JSON.stringify(type),
  };
  const fast = { ...type, metadata: { name: "fast", annotations }, driverName: "disks", parameters: { iops: "1" } };
  await cluster.create(
    fast,
    definition("config.openshift.io", "ClusterVersion"),
    definition("apiserver.openshift.io", "APIRequestCount"),
  );

  const last24h = [{ byNode: [{ byUser: [{ username: "deployer", requestCount: 2 }] }] }];
  for (const [group, kind, name, status] of [
    ["config", "ClusterVersion", "version", { conditions: [{ type: "Upgradeable", status: "True" }] }],
    ["apiserver", "APIRequestCount", "servicecidrs.v1beta1.networking.k8s.io", { removedInRelease: "1.37", last24h }],
  ] as const) {
    const apiVersion = `${group}.openshift.io/v1`;
    const object = { apiVersion, kind, metadata: { name }, status };
    await expect(() => cluster.must("POST", `/apis/${apiVersion}/${kind.toLowerCase()}s`, object)).toPass();
  }
}
