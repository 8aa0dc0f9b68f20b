import { describe, expect, test } from "vitest";
import { parseTarget } from "@/lib/core/assess/target";
import { complete } from "@/lib/core/model/evidence";
import { readinessFor } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { clustersWithPool } from "@/lib/testing/platforms";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { toBudget, toPod } from "@/lib/testing/records";

const CLUSTERS = clustersWithPool("web");
const stuckOn = (node) => ({
  pods: complete([toPod(rawPod("web-0", { node }))]),
  budgets: complete([toBudget(rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] }))]),
});
const inPool = (name, pool, kubelet = "v1.34.3", more = {}) =>
  rawNode(name, { kubelet, labels: { "kops.k8s.io/instancegroup": pool }, ...more });
const planFor = (cluster, target, roll = []) => readinessFor({ ...cluster, target: parseTarget(target), roll });
const titlesOf = (...asked) => planFor(...asked).plan.map(({ title }) => title);

describe("a patch target", () => {
  test("is blocked by a PodDisruptionBudget that refuses every eviction", () => {
    const nodes = ["a", "b"].map((name) => rawNode(name, { kubelet: "v1.34.9" }));
    const readiness = planFor({ server: "v1.34.9", nodes, evidence: stuckOn("a") }, "1.34.12");
    expect(readiness).toMatchObject({ verdict: "blocked", target: "1.34.12", drains: { lockstep: 2 } });
    expect(readiness.summary).toMatch(/^Blocked for 1\.34\.12: /);
    expect(readiness.plan.map(({ action }) => action)).toEqual(["fix", "control-plane", "nodes"]);
  });

  test("moves only what lacks it, and a lagging node in the same step", () => {
    const nodes = ["v1.34.9", "v1.34.12", "v1.34.20", "v1.33.1"].map((kubelet) => rawNode(kubelet, { kubelet }));
    expect(planFor({ server: "v1.34.12", nodes }, "1.34.12").plan).toMatchObject([
      { to: "1.34.12", nodes: ["v1.33.1", "v1.34.9"] },
    ]);
  });

  test("that is reached leaves nothing to do", () => {
    expect(planFor({ evidence: stuckOn("a") }, "1.34.3")).toMatchObject({ verdict: "ready", plan: [] });
  });

  test("of a later minor fills in only the last hop", () => {
    const { plan, placeholders } = planFor(CLUSTERS["kubeadm on Ubuntu"], "1.36.4");
    expect(plan.filter(({ action }) => action === "control-plane").map(({ command }) => command)).toEqual([
      "sudo kubeadm upgrade apply v1.35.PATCH",
      "sudo kubeadm upgrade apply v1.36.4",
    ]);
    expect(placeholders.map(({ name }) => name)).not.toContain("1.36.PATCH");
  });

  test("reaches a kube-proxy that nothing else moves", () => {
    const pods = ["a", "b"].map((node) => rawComponentPod("kube-proxy", node, "v1.34.3"));
    expect(titlesOf({ pods }, "1.34.12").at(-1)).toBe("Upgrade kube-proxy to 1.34.12");
  });

  test("on kubeadm is blocked by a control-plane node that is down", () => {
    const cluster = CLUSTERS["kubeadm on Ubuntu"];
    const nodes = [...cluster.nodes, rawNode("master-3", { role: "control-plane", ready: false })];
    const { findings } = planFor({ ...cluster, nodes }, "1.34.12");
    expect(findings).toContainEqual(expect.objectContaining({ rule: "platform-limit", severity: "blocker" }));
  });

  test("on EKS has no step for the control plane, and says why", () => {
    const { plan, notices } = planFor(CLUSTERS["EKS node group"], "1.34.12");
    expect(plan.map(({ action }) => action)).toEqual(["nodes"]);
    expect(notices).toContainEqual(expect.stringContaining("EKS patches the control plane"));
  });

  test.each([
    ["EKS node group", "1.34.12", /--nodegroup-name web --query/],
    ["GKE", "1.34.12", /--master --cluster-version 1\.34\.12 .*version=1\.34\.12\n/s],
    ["GKE", "1.34.3-gke.200", /--master --cluster-version 1\.34\.3-gke\.200 /],
    ["AKS", "1.34.12", /--control-plane-only --kubernetes-version 1\.34\.12\n.*version=v1\.34\.12\n/s],
    ["kubeadm on Ubuntu", "1.34.12", /version=v1\.34\.12\n.*kubeadm upgrade.*version=v1\.34\.12\n.*kubelet=/s],
    ["k3s", "1.34.12", /version=v1\.34\.12\+k3s1\n/],
    ["RKE2", "1.34.3+rke2r2", /version=v1\.34\.3\+rke2r2\n/],
    ["Talos", "1.34.12", /upgrade-k8s --upgrade-kubelet=false --to 1\.34\.12\n/],
  ] as const)("on %s, %s is asked for as %s", (cluster, target, script) => {
    const { plan, placeholders } = planFor(CLUSTERS[cluster], target);
    expect(plan.flatMap(({ commands }) => commands).join("\n")).toMatch(script);
    expect(placeholders.filter(({ name }) => name.includes("PATCH"))).toEqual([]);
  });
});

describe("a roll", () => {
  const twoPools = { nodes: [inPool("w1", "web"), inPool("w2", "web"), inPool("d1", "db")] };

  test.each([
    [["web"], "ready", "Ready for a roll of web"],
    [["db"], "blocked", "Blocked for a roll of db"],
    [["all"], "blocked", "Blocked for a roll of every pool"],
    [["gpu"], "ready", "Ready as it stands, with 1 warning. This cluster has no pool called gpu."],
    [["gpu", "web"], "ready", "Ready for a roll of web, with 1 warning. This cluster has no pool called gpu."],
  ])("of %j is %s beside a budget that holds a node of db", (roll, verdict, summary) => {
    const readiness = planFor({ ...twoPools, evidence: stuckOn("d1") }, "current", roll);
    expect(readiness).toMatchObject({ verdict, roll, summary: expect.stringContaining(summary) });
  });

  test("alone changes no version, and has no point of no return", () => {
    expect(planFor(twoPools, "current", ["web"])).toMatchObject({
      plan: [{ title: "Roll 2 nodes of web onto a new image", nodes: ["w1", "w2"], keepsVersion: true }],
      pointOfNoReturn: null,
    });
  });

  describe("beside pools that lag", () => {
    const group = (name, minor, more = {}) =>
      rawNode(name, { kubelet: `v1.${minor}.1-eks-1`, labels: { "eks.amazonaws.com/nodegroup": name }, ...more });
    const nodes = [group("web", 33), group("old", 32, { os: "Amazon Linux 2" }), group("db", 31)];
    const cluster = { server: "v1.33.1-eks-1", nodes, pods: [rawComponentPod("kube-proxy", "web", "v1.32.0")] };

    test.each([
      ["web", "1.33"],
      ["old", "1.32"],
    ])("of %s drains no other pool, and keeps its minor", (pool, to) => {
      const { verdict, plan } = planFor({ ...cluster, evidence: stuckOn("db") }, "current", [pool]);
      expect({ verdict, plan }).toMatchObject({ verdict: "ready", plan: [{ nodes: [pool], to, keepsVersion: true }] });
      expect(plan[0].commands.join()).not.toMatch(/--kubernetes-version|does not report 1\.32/);
    });

    test("upgrades them too if the target names the minor", () => {
      const { plan } = planFor(cluster, "1.33", ["web"]);
      expect(plan.flatMap((step) => step.nodes ?? []).sort()).toEqual(["db", "old", "web"]);
    });

    test("does not claim to clear a pool that is outside skew", () => {
      const { findings } = planFor({ ...cluster, nodes: [...nodes, group("ancient", 28)] }, "current", ["web"]);
      expect(findings).toContainEqual(expect.objectContaining({ rule: "kubelet-skew", resolvedByPlan: false }));
    });
  });

  test("beside an upgrade drains each node once, and updates its OS in the last drain", () => {
    const { plan, drains } = planFor(CLUSTERS["kubeadm on Ubuntu"], "1.36", ["worker"]);
    expect(drains).toEqual(planFor(CLUSTERS["kubeadm on Ubuntu"], "1.36").drains);
    expect(plan.filter(({ commands }) => commands.join().includes("dist-upgrade")).map(({ title }) => title)).toEqual([
      "Upgrade 2 nodes of worker (no pool) to 1.36, and update the OS",
    ]);
  });

  test("on OpenShift takes a release, and so every pool", () => {
    const { plan } = planFor(CLUSTERS.OpenShift, "current", ["worker"]);
    expect(plan.map(({ action, nodeCount }) => nodeCount ?? action)).toEqual(["control-plane", 2, 2]);
    expect(plan[0].commands.join()).not.toContain("upgrade channel");
  });

  test.each([
    ["EKS node group", /update-nodegroup-version .* --nodegroup-name web$/],
    ["GKE", /--node-pool web --cluster-version 1\.34$/],
    ["AKS", /--name web --node-image-only$/],
    ["kubeadm on Ubuntu", /apt-get dist-upgrade/],
    ["kubeadm on Rocky", /yum update --exclude='kube\*'/],
    ["k3s", /apt-get dist-upgrade/],
    ["Talos", /upgrade --image INSTALLER_IMAGE$/],
  ] as const)("on %s is %s", (cluster, command) => {
    const { plan } = planFor(CLUSTERS[cluster], "current", ["all"]);
    expect(plan.at(-1).command).toMatch(command);
  });
});

describe("pools go", () => {
  const nodes = ["api", "batch", "db", "ingress"].map((pool) => inPool(pool, pool));
  const pod = (name, node, more = {}) => ({ ...toPod(rawPod(name, { node })), ...more });
  const of = (name, kind = "ReplicaSet") => ({ controller: { kind, name } });
  const pods = complete([
    ...[1, 2, 3].map((index) => pod(`api-${index}`, "api", of("api"))),
    pod("db-0", "db", { ...of("db", "StatefulSet"), claims: ["data"] }),
    pod("ingress-1", "ingress", of("ingress")),
  ]);
  const orderWith = (poolOrder) =>
    readinessFor({ nodes, evidence: { pods }, criteria: { poolOrder } }).plan.flatMap(({ pool }) => pool ?? []);

  test("the least risky first", () => {
    expect(orderWith([])).toEqual(["batch", "api", "ingress", "db"]);
  });

  test("by poolOrder, and then the rest", () => {
    expect(orderWith(["db", "elsewhere", "api"])).toEqual(["db", "api", "batch", "ingress"]);
  });
});
