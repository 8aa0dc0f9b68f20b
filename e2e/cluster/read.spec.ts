import { Readable } from "node:stream";
import { expect, test } from "@playwright/test";
import { readBeyondInventory } from "@/e2e/support/sources";
import { versionOfPod } from "@/lib/core/model/component-pod";
import { parseServerVersion } from "@/lib/core/model/server-version";
import { readFiles } from "@/lib/sources/file";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { toReportedNode } from "@/lib/testing/records";
import { TestCluster } from "../support/cluster";
import { runCollectScript } from "../support/collect";
import { clusterTools, needs } from "../support/needs";
import { ignoreProgress, sourceOf } from "../support/sources";

needs(...clusterTools(29, 34), "kubectl-1.34");

const lacks = (permission) => ({
  state: "missing",
  items: [],
  cause: "failed",
  reason: `Needs permission to ${permission}.`,
  remedy: "grant",
});

function pod(namespace, name, labels, container = "app") {
  const spec = { nodeName: "node-1", containers: [{ name: container, image: "example.com/app:v1.33.2" }] };
  return { apiVersion: "v1", kind: "Pod", metadata: { namespace, name, labels }, spec, status: { phase: "Running" } };
}

test.describe("on 1.34", () => {
  let cluster: TestCluster;

  test.beforeAll(async () => {
    cluster = await TestCluster.start();
    const agent = pod("kube-system", "agent", { app: "agent" });
    const selector = { matchLabels: { app: "agent" } };
    await cluster.create(
      ...Array.from({ length: 1100 }, (_, i) => rawNode(`node-${i}`, { kubelet: `v1.33.${i % 7}`, pool: "web" })),
      rawComponentPod("kube-proxy", "node-0", "v1.32.1"),
      rawComponentPod("kube-apiserver", "node-0", "v1.34.3"),
      pod("kube-system", "odd", { "k8s-app": "network", app: "proxy" }, "kube-proxy"),
      pod("shop", "checkout", { app: "checkout" }),
      agent,
      {
        apiVersion: "apps/v1",
        kind: "DaemonSet",
        metadata: agent.metadata,
        spec: { selector, template: { metadata: { labels: { app: "agent" } }, spec: agent.spec } },
      },
      {
        apiVersion: "policy/v1",
        kind: "PodDisruptionBudget",
        metadata: { namespace: "shop", name: "all" },
        spec: { minAvailable: 1, selector: {} },
        status: { currentHealthy: 1 },
      },
    );
    await cluster.grant("alice", [{ verbs: ["list"], resources: ["nodes"] }]);
  });
  test.afterAll(() => cluster?.stop());

  test("reads every node that kubectl does, page by page", async () => {
    const progress = [];
    const { state, capture } = await sourceOf(cluster.kubeconfig).read((text) => progress.push(text));
    expect(state).toBe("ready");
    expect(capture.evidence.nodes.items).toEqual(
      JSON.parse(await cluster.kubectl("get", "nodes", "-o", "json")).items.map(toReportedNode),
    );
    expect(progress).toEqual(["500 of 1,100 nodes", "1,000 of 1,100 nodes", "1,100 of 1,100 nodes"]);
    expect(capture.evidence.server.items[0].gitVersion).toMatch(/^v1\.34\./);
  });

  test("finds kube-proxy however it is labelled, and the control plane's pods", async () => {
    const { capture } = await sourceOf(cluster.kubeconfig).read(ignoreProgress);
    const pods = capture.evidence.componentPods.items.map(
      (pod) => `${pod.component} ${pod.nodeName} ${versionOfPod(pod).minor}`,
    );
    expect(pods).toEqual(["kube-apiserver node-0 34", "kube-proxy node-0 32", "kube-proxy node-1 33"]);
  });

  test("reads the workloads", async () => {
    const progress = [];
    const workloads = await readBeyondInventory(sourceOf(cluster.kubeconfig), (text) => progress.push(text));
    expect(progress).toContain("5 of 5 pods");
    expect(workloads.pods.items).toContainEqual(expect.objectContaining({ namespace: "shop", name: "checkout" }));
    expect(workloads.budgets.items).toMatchObject([{ name: "all", selector: [], currentHealthy: 1 }]);
    expect(workloads.daemonSets.items).toMatchObject([{ name: "agent" }]);
    expect(workloads.apiServices.items).toContainEqual(expect.objectContaining({ name: "v1.apps", available: true }));
    expect(workloads.deprecatedApis.state === "complete").toBe(true);
    expect(workloads.nodePools, "a cluster without Karpenter has none").toEqual({ state: "complete", items: [] });
  });

  test("needs only to list nodes, and names each permission that it lacks", async () => {
    const source = sourceOf(cluster.kubeconfigFor({ user: "alice" }));
    const { state, capture } = await source.read(ignoreProgress);
    expect(state).toBe("ready");
    expect(capture.evidence.nodes.items).toHaveLength(1100);
    expect(capture.evidence.componentPods).toEqual(lacks("list pods in kube-system"));
    expect(await readBeyondInventory(source)).toMatchObject({
      pods: lacks("list pods in all namespaces"),
      budgets: lacks("list poddisruptionbudgets.policy in all namespaces"),
      daemonSets: lacks("list daemonsets.apps in kube-system"),
      apiServices: lacks("list apiservices.apiregistration.k8s.io"),
      deprecatedApis: lacks("get /metrics"),
    });
  });

  test("reads each workload that it may, whatever else is forbidden", async () => {
    await cluster.grant("bob", [{ verbs: ["list"], resources: ["pods"] }]);
    const workloads = await readBeyondInventory(sourceOf(cluster.kubeconfigFor({ user: "bob" })));
    expect(workloads).toMatchObject({ pods: { state: "complete" }, budgets: { state: "missing" } });
  });

  test("does without /version", async () => {
    const binding = "/apis/rbac.authorization.k8s.io/v1/clusterrolebindings/system:";
    for (const name of ["discovery", "public-info-viewer"]) await cluster.must("DELETE", binding + name);
    const source = sourceOf(cluster.kubeconfigFor({ user: "alice" }));
    await expect
      .poll(async () => (await source.read(ignoreProgress)).capture.evidence.server)
      .toEqual(lacks("get /version"));
  });

  test("sees an emulated version", async () => {
    await cluster.restart({ flags: ["--emulated-version=1.33"] });
    const { capture } = await sourceOf(cluster.kubeconfig).read(ignoreProgress);
    expect(parseServerVersion(capture.evidence.server.items[0])).toMatchObject({
      binary: { minor: 34 },
      emulation: 33,
      minCompatibility: 32,
    });
  });
});

test("on 1.29, a live read and the collect script both see a request for an API that is to be removed", async () => {
  const cluster = await TestCluster.start({ minor: 29 });
  try {
    await cluster.create(rawNode("a", { kubelet: "v1.29.4" }));
    const source = sourceOf(cluster.kubeconfig);
    const requested = async () => (await readBeyondInventory(source)).deprecatedApis.items;
    expect(await requested()).toEqual([]);
    await cluster.must("GET", "/apis/flowcontrol.apiserver.k8s.io/v1beta3/flowschemas");
    const flowSchemas = {
      group: "flowcontrol.apiserver.k8s.io",
      version: "v1beta3",
      resource: "flowschemas",
      removedRelease: "1.32",
      since: expect.any(String),
    };
    await expect.poll(requested).toEqual([flowSchemas]);
    const stream = Readable.from([Buffer.from((await runCollectScript(cluster)).file)]);
    const [{ capture }] = await readFiles([{ name: "cluster.txt", stream }], { now: new Date() });
    expect(capture.evidence.deprecatedApis.items).toContainEqual(flowSchemas);
  } finally {
    await cluster.stop();
  }
});
