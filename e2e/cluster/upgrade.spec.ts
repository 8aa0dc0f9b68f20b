import { type NodeOptions, rawComponentPod, rawNode } from "@/lib/testing/objects";
import { AS_OF, expect, test } from "../support/fixtures";
import { clusterTools, needs } from "../support/needs";
import { runSkewboard } from "../support/skewboard";

async function askCluster(kubeconfig: string, ...args: string[]) {
  return JSON.parse((await runSkewboard([...args, "-o", "json", "--kubeconfig", kubeconfig, ...AS_OF])).stdout);
}

test("following its own plan from 1.32 to 1.34 turns blocked into ready, with no node ever out of skew", async ({
  startCluster,
}) => {
  needs(...clusterTools(33, 34));
  const cluster = await startCluster({ minor: 32 });
  const kubelets = { "ancient-1": 29, "ancient-2": 29, "old-1": 30, "recent-1": 31, "current-1": 32 };
  const names = Object.keys(kubelets);
  await cluster.create(
    ...Object.entries(kubelets).map(([name, minor]) =>
      rawNode(name, { kubelet: `v1.${minor}.3`, pool: name.split("-")[0] }),
    ),
    ...names.map((name) => rawComponentPod("kube-proxy", name, "v1.29.3")),
  );
  const check = async () => (await askCluster(cluster.kubeconfig, "check", "--target", "1.34")).results[0];

  const start = await check();
  expect(start).toMatchObject({ verdict: "blocked", maxTarget: "1.32", drains: { "fewest-drains": 8, lockstep: 14 } });
  const verdicts = [];
  for (const step of start.plan) {
    if (step.action === "control-plane") await cluster.restart({ minor: Number(step.to.slice(2)) });
    for (const name of step.nodes ?? [])
      await cluster.patchNode(name, { status: { nodeInfo: { kubeletVersion: `v${step.to}.3` } } });
    for (const name of step.action === "kube-proxy" ? names : []) {
      const containers = [{ name: "kube-proxy", image: `registry.k8s.io/kube-proxy:v${step.to}.3` }];
      await cluster.must("PATCH", `/api/v1/namespaces/kube-system/pods/kube-proxy-${name}`, { spec: { containers } });
    }
    const { nodes } = await askCluster(cluster.kubeconfig, "nodes");
    expect(nodes).toHaveLength(names.length);
    expect(
      nodes.filter(({ findings }) => findings.some(({ rule }) => rule.endsWith("-skew"))),
      step.title,
    ).toEqual([]);
    verdicts.push((await check()).verdict);
  }
  expect(verdicts.join(" ")).toMatch(/^(blocked )+(ready ?)+$/);
  expect(await check()).toMatchObject({ verdict: "ready", current: "1.34", plan: [] });
});

interface Healthy {
  node: NodeOptions;
  /** kube-proxy's tag, where it runs as a pod. */
  proxy?: string;
  controlPlane?: "nodes" | "mirror pods";
}

const HEALTHY: Record<string, Healthy> = {
  eks: {
    node: {
      kubelet: "v1.34.2-eks-ecaa3a6",
      os: "Amazon Linux 2023.10.20260105",
      kernel: "6.12.58-82.121.amzn2023.x86_64",
      runtime: "containerd://2.1.5",
      labels: { "eks.amazonaws.com/nodegroup": "general" },
    },
    proxy: "v1.34.1-eksbuild.2",
  },
  gke: {
    node: {
      kubelet: "v1.34.1-gke.3971000",
      os: "Container-Optimized OS from Google",
      kernel: "6.12.55+",
      runtime: "containerd://2.1.4",
      labels: { "cloud.google.com/gke-nodepool": "default-pool" },
    },
    proxy: "v1.34.1-gke.3971000",
  },
  aks: {
    node: {
      kubelet: "v1.34.1",
      os: "Ubuntu 22.04.5 LTS",
      kernel: "5.15.0-1102-azure",
      runtime: "containerd://1.7.29-1",
      labels: { "kubernetes.azure.com/agentpool": "system" },
    },
    proxy: "v1.34.1-1",
  },
  openshift: {
    node: {
      kubelet: "v1.34.2",
      os: "Red Hat Enterprise Linux CoreOS 9.6.20260105-0 (Plow)",
      kernel: "5.14.0-570.76.1.el9_6.x86_64",
      runtime: "cri-o://1.34.3-2.rhaos4.21.el9",
    },
    controlPlane: "nodes",
  },
  k3s: { node: { kubelet: "v1.34.3+k3s1", runtime: "containerd://2.1.5-k3s1" }, controlPlane: "nodes" },
  talos: {
    node: { os: "Talos (v1.12.1)", kernel: "6.18.2-talos", runtime: "containerd://2.1.6" },
    proxy: "v1.34.3",
    controlPlane: "mirror pods",
  },
  kubeadm: { node: { runtime: "containerd://2.2.1" }, proxy: "v1.34.3", controlPlane: "mirror pods" },
};

test("a healthy, current cluster of each platform is ready, with nothing above info", async ({ cluster }) => {
  for (const [platform, { node, proxy, controlPlane }] of Object.entries(HEALTHY)) {
    await cluster.reset();
    const names = ["a", "b", "c"];
    const mirrored =
      controlPlane === "mirror pods" ? ["kube-apiserver", "kube-controller-manager", "kube-scheduler"] : [];
    await cluster.create(
      ...names.map((name) =>
        rawNode(name, { ...node, role: controlPlane && name === "a" ? "control-plane" : undefined }),
      ),
      ...(proxy ? names.map((name) => rawComponentPod("kube-proxy", name, proxy)) : []),
      ...mirrored.map((component) => rawComponentPod(component, "a", "v1.34.3")),
    );
    const [result] = (await askCluster(cluster.kubeconfig, "check")).results;
    expect(result).toMatchObject({ platform, verdict: "ready", target: "1.35" });
    expect(
      result.findings.filter(({ severity }) => severity !== "info"),
      platform,
    ).toEqual([]);
  }
});
