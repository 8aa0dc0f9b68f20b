import path from "node:path";
import { Readable } from "node:stream";
import { expect, test } from "@playwright/test";
import { assess } from "@/lib/core/assess/assessment";
import { readinessOf } from "@/lib/core/assess/readiness";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
import { readFiles } from "@/lib/sources/file";
import { criteriaOf } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { TestCluster } from "../support/cluster";
import { evidenceForRules, runCollectScript } from "../support/collect";
import { clusterTools, needs } from "../support/needs";
import { runSkewboard } from "../support/skewboard";
import { ignoreProgress, sourceOf } from "../support/sources";

needs(...clusterTools(34), "kubectl-1.34");

const CRITERIA = criteriaOf();

async function fromFiles(...texts: string[]) {
  const inputs = texts.map((text, index) => ({ name: `file-${index}`, stream: Readable.from([Buffer.from(text)]) }));
  const [imported] = await readFiles(inputs, { now: new Date() });
  return imported;
}

async function live(cluster: TestCluster) {
  const capture = await sourceOf(cluster.kubeconfig).readKinds(KIND_NAMES, ignoreProgress);
  return { state: "ready", capture, observedAt: capture.capturedAt, error: null };
}

const collect = async (cluster: TestCluster, kubeconfig?: string) =>
  fromFiles((await runCollectScript(cluster, kubeconfig)).file);

const assessed = (reading) => assess({ name: "test", kind: "file" }, reading, CRITERIA);

function versionsOf(reading) {
  return assessed(reading).rows.map(({ node, skew, minorsBehind }) => {
    const { name, status, roles, kubelet, kernel, os, runtime } = node;
    return { name, status, roles, kubelet, kernel, os, runtime, skew, minorsBehind };
  });
}

function verdictOf(reading) {
  const { verdict, findings, passed, notChecked } = readinessOf(
    assessed(reading),
    { target: "next", nodesOnly: false },
    CRITERIA,
  );
  return { verdict, findings, passed, notChecked };
}

test.describe("a fleet of every kind", () => {
  let cluster: TestCluster;
  let expected: Awaited<ReturnType<typeof live>>;

  test.beforeAll(async () => {
    cluster = await TestCluster.start();
    const labels = { "topology.kubernetes.io/zone": "fra-1", tier: "1.30" };
    const taints = [{ key: "dedicated", value: "web", effect: "NoSchedule" }];
    await cluster.create(
      rawNode("control", { role: "control-plane", kubeProxyField: "v1.34.3" }),
      rawNode("at-limit", { kubelet: "v1.31.12", pool: "web", labels, taints, cordoned: true }),
      rawNode("too-old", { kubelet: "v1.30.4", os: "Rocky Linux 8.10 (Green Obsidian)", runtime: "cri-o://1.30.5" }),
      rawNode("too-new", { kubelet: "v1.35.0", kernel: "6.6.113+", ready: false }),
      rawNode("windows", { kubelet: "v1.33.5", os: "Windows Server 2022 Datacenter", kernel: "10.0.20348.4171" }),
      rawNode("unstamped", { kubelet: "v0.0.0-master+$Format:%h$", runtime: "docker://Unknown" }),
      { apiVersion: "v1", kind: "Node", metadata: { name: "joining" } },
      // More than kubectl's page of 500, after which its columns widen.
      ...Array.from({ length: 500 }, (_, i) => rawNode(`node-${i}`, { kubelet: `v1.33.${i % 7}`, pool: "batch" })),
      rawNode("with-a-name-longer-than-any-on-the-first-page", { kubelet: "v1.32.9" }),
      rawComponentPod("kube-proxy", "at-limit", "v1.30.1"),
      rawComponentPod("kube-apiserver", "control", "v1.34.3"),
      rawPod("web", { node: "at-limit", emptyDir: true }),
      rawBudget("web", { spec: { minAvailable: 1 }, counts: [1, 1, 1] }),
    );
    expected = await live(cluster);
  });
  test.afterAll(() => cluster?.stop());

  for (const [nodes, version] of [
    ["get nodes -o json", "version -o json"],
    ["get nodes -o yaml", "version -o yaml"],
    ["get --raw /api/v1/nodes", "version"],
    ["get nodes -o wide", "version"],
    ["get nodes -o wide --no-headers", "version"],
    ["get nodes -o wide --show-labels -L topology.kubernetes.io/zone,karpenter.sh/nodepool", "version"],
    ["get nodes,pods -A -o yaml", "version"],
  ]) {
    test(`kubectl ${nodes} gives the versions and skew of the live read`, async () => {
      const outputs = await Promise.all([version, nodes].map((command) => cluster.kubectl(...command.split(" "))));
      const imported = await fromFiles(outputs.join(""));
      expect(versionsOf(imported)).toEqual(versionsOf(expected));
      expect(imported.capture.notices).toEqual([]);
    });
  }

  test("kubectl describe nodes gives the versions, skew, labels and taints of the live read", async () => {
    // It makes several requests for each node.
    const text = await cluster.kubectl("describe", "nodes", "-l", "karpenter.sh/nodepool!=batch");
    const imported = await fromFiles(await cluster.kubectl("version"), text);
    expect(versionsOf(imported)).toEqual(versionsOf(expected).filter(({ name }) => !name.startsWith("node-")));
    const described = ({ capture }) =>
      capture.evidence.nodes.items
        .filter(({ name }) => !name.startsWith("node-"))
        .map(({ nodeInfo, uid, ...node }) => node);
    expect(described(imported)).toEqual(described(expected));
    expect(imported.capture.notices).toEqual([]);
  });

  test("the collect command gives the evidence and the verdict of the live read", async () => {
    const imported = await collect(cluster);
    expect(evidenceForRules(imported.capture)).toEqual(evidenceForRules(expected.capture));
    expect(imported.capture.notices).toEqual([]);
    expect(verdictOf(imported)).toEqual(verdictOf(expected));
    expect(verdictOf(imported).findings.map(({ rule }) => rule)).toContain("drain-blocked");
  });
});

test.describe("a healthy cluster without budgets", () => {
  let cluster: TestCluster;

  test.beforeAll(async () => {
    cluster = await TestCluster.start();
    await cluster.create(rawNode("a"), rawNode("b"), rawPod("web"));
  });
  test.afterAll(() => cluster?.stop());

  test("is ready from the collect command's output", async () => {
    expect(verdictOf(await collect(cluster)).verdict).toBe("ready");
  });

  test("is read from the folder of cluster-info dump, whose pods count as all only on the user's word", async () => {
    const folder = path.join(cluster.dir, "dump");
    await cluster.kubectl("cluster-info", "dump", "--all-namespaces", "--output-directory", folder);
    const check = async (...flags) =>
      JSON.parse(
        (await runSkewboard(["check", "-f", folder, "--control-plane", "1.34", "-o", "json", ...flags])).stdout,
      ).results[0];
    const [plain, vouched] = [await check(), await check("--complete")];
    expect(plain).toMatchObject({ cluster: "dump", verdict: "unknown", notices: [expect.stringContaining("1 log")] });
    expect(plain.passed).toContain("kubelet-skew");
    expect(plain.notChecked.map(({ rule }) => rule)).toContain("drain-caution");
    expect(vouched.notChecked.map(({ rule }) => rule)).not.toContain("drain-caution");
  });

  test("is unknown when the command may read only nodes and pods", async () => {
    await cluster.grant("alice", [{ verbs: ["list"], resources: ["nodes", "pods"] }]);
    const { verdict, notChecked } = verdictOf(await collect(cluster, cluster.kubeconfigFor({ user: "alice" })));
    expect(verdict).toBe("unknown");
    const lackingInput = notChecked.filter(({ cause }) => cause === "no-input").map(({ rule }) => rule);
    expect(lackingInput).toEqual(expect.arrayContaining(["drain-blocked", "pod-refused", "webhook-unavailable"]));
  });

  test("is refused when the command may not list nodes", async () => {
    await expect(collect(cluster, cluster.kubeconfigFor({ user: "bob" }))).rejects.toThrow("Nothing was saved");
  });
});
