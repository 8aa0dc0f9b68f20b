import { describe, expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { clustersWithPool, runWithStandIns, WITH_UID } from "@/lib/testing/platforms";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { toBudget, toPod } from "@/lib/testing/records";

const titlesOf = (options) => readinessFor(options).plan.map(({ title }) => title);
const notesOf = (options) => readinessFor(options).plan.flatMap(({ notes }) => notes);
const inGroup = (name, minor, group = "web", more = {}) =>
  rawNode(name, { kubelet: `v1.${minor}.1-eks-1`, labels: { "eks.amazonaws.com/nodegroup": group }, ...more });
const stuckOn = (node) => ({
  pods: complete([toPod(rawPod("web-0", { node }))]),
  budgets: complete([toBudget(rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] }))]),
});

describe("self-hosted nodes", () => {
  const lagging = (server, marks = {}) => ({
    server,
    target: 36,
    nodes: [
      rawNode("cp", { kubelet: server, role: "control-plane", ...marks }),
      rawNode("w", { kubelet: server.replace("35", "34"), ...marks }),
    ],
  });
  const stopsOf = (node, options) =>
    readinessFor(options).plan.flatMap((step) => (step.nodes?.includes(node) ? step.to : []));

  test.each(["lockstep", "fewest-drains"])("kubeadm runs once for each minor, under %s", (strategy) => {
    const kubeadm = lagging("v1.35.1", { annotations: { "kubeadm.alpha.kubernetes.io/cri-socket": "x" } });
    expect(stopsOf("w", { ...kubeadm, strategy })).toEqual(["1.35", "1.36"]);
  });

  test("a cluster that is not recognised skips a minor only when asked, and then says so", () => {
    expect(stopsOf("w", lagging("v1.35.1"))).toEqual(["1.35", "1.36"]);
    const asked = { ...lagging("v1.35.1"), strategy: "fewest-drains" };
    expect(stopsOf("w", asked)).toEqual(["1.36"]);
    expect(notesOf(asked)).toContainEqual(expect.stringContaining("This step skips a minor"));
  });

  test.each(["+k3s1", "+rke2r1"])("under %s, a server with only etcd goes first, a minor at a time", (suffix) => {
    const kubelet = `v1.34.2${suffix}`;
    const nodes = [
      rawNode("agent", { kubelet }),
      rawNode("cp", { kubelet, role: "control-plane" }),
      rawNode("etcd", { kubelet, role: "etcd" }),
    ];
    const { plan } = readinessFor({ server: kubelet, nodes, target: 36 });
    expect(plan.flatMap((step) => (step.nodes ? `${step.nodes} ${step.to}` : []))).toEqual([
      "etcd 1.35",
      "cp 1.35",
      "etcd 1.36",
      "cp 1.36",
      "agent 1.36",
    ]);
    expect(plan[0].commands).toContain("  nodes=(etcd cp)");
  });

  test("a removed kubelet flag is told once, at the hop where it bites, and not where a provider sets the flags", () => {
    const tells = (options) =>
      readinessFor(options).plan.filter(({ notes }) => notes.join().includes("--pod-infra-container-image"));
    expect(tells({ ...clustersWithPool("web").unrecognised, target: 36 })).toMatchObject([{ to: "1.35" }]);
    expect(tells(clustersWithPool("web").GKE)).toEqual([]);
  });

  describe("kubeadm with Windows workers", () => {
    const taints = [{ key: "node-role.kubernetes.io/control-plane", effect: "NoSchedule" }];
    const master = { ...rawNode("master-1", { role: "control-plane" }), spec: { taints } };
    const windows = rawNode("win", { os: "Windows Server 2022 Datacenter", kernel: "10.0.20348.4529" });
    const withWorkers = (...workers) =>
      readinessFor({ ...clustersWithPool("web")["kubeadm on Ubuntu"], nodes: [master, ...workers] });
    const doubtsOf = ({ findings }) => findings.filter(({ subject }) => subject === "upgrade-health-check");

    test("needs a Linux node for its health check", () => {
      expect(doubtsOf(withWorkers(windows))).toMatchObject([{ severity: "confirm", nodes: ["win"] }]);
      expect(doubtsOf(withWorkers(windows, rawNode("linux")))).toEqual([]);
    });

    test("gives them a step of their own, without sudo", () => {
      const steps = withWorkers(windows, rawNode("linux")).plan.slice(-2);
      expect(steps.map(({ nodes, command }) => `${nodes}: ${command}`)).toEqual([
        "linux: sudo kubeadm upgrade node",
        "win: kubeadm upgrade node",
      ]);
      expect(steps[1].commands.join("\n")).toMatch(/^(?!.*sudo).*nodes=\(win\)/s);
    });
  });

  test("k0s upgrades kube-proxy itself", () => {
    expect(titlesOf(clustersWithPool("web").k0s).join()).not.toContain("kube-proxy");
  });
});

describe("a provider's pools", () => {
  test("one on a retired image is replaced once, and later steps and drains are of its successor", () => {
    const nodes = [inGroup("old", 32, "batch", { os: "Amazon Linux 2" }), inGroup("new", 35)];
    const readiness = readinessFor({ server: "v1.35.1-eks-1", nodes });
    expect(readiness.summary).toBe("Blocked for 1.36: 2 things must be fixed first, which the plan does.");
    expect(readiness.plan.map(({ title }) => title)).toEqual([
      "Replace the 1 node of batch with a new pool at 1.35, on Amazon Linux 2023 or Bottlerocket",
      "Upgrade the control plane to 1.36",
      "Upgrade the pool that replaced batch to 1.36",
      "Upgrade 1 node of web to 1.36",
    ]);
    expect(readiness.plan[0].notes.join()).toMatch(/hop limit.*cgroup v2.*containerd 2.*schema 1/);
    expect(readiness.plan[2].command).toContain("--nodegroup-name NEW_POOL_1 ");
    expect(readiness.plan.flatMap(({ commands }) => commands).join()).not.toContain("--nodegroup-name batch");
    expect(readiness.drains["fewest-drains"]).toBe(3);
  });

  test.each([
    ["old Ready none 9d v1.32.1", false],
    ["fresh Ready none 1m v1.32.9", true],
  ])("self-managed nodes are emptied only into new ones, so with %j: %s", (row, drains) => {
    const nodes = [rawNode("old", { kubelet: "v1.32.1-eks-1", os: "Amazon Linux 2" })];
    const [{ commands }] = readinessFor({ server: "v1.32.1-eks-1", nodes, evidence: WITH_UID }).plan;
    const { calls } = runWithStandIns(commands, { "*get nodes*": `echo ${row}` });
    expect(calls.flat().includes("drain")).toBe(drains);
  });

  test("one of mixed minors moves whole, after the fix of a budget on any of its nodes", () => {
    const nodes = [inGroup("a", 28), inGroup("b", 29)];
    const { plan } = readinessFor({ server: "v1.31.1-eks-1", nodes, evidence: stuckOn("b") });
    expect(plan.slice(0, 3)).toMatchObject([
      { rule: "drain-blocked" },
      { nodes: ["a", "b"], to: "1.31" },
      { action: "control-plane" },
    ]);
  });

  test("lockstep levels a lagging one before the first hop", () => {
    const cluster = { server: "v1.35.1-eks-1", nodes: [inGroup("a", 34), inGroup("b", 34)] };
    expect(titlesOf(cluster)[0]).toBe("Upgrade the control plane to 1.36");
    expect(titlesOf({ ...cluster, strategy: "lockstep" })[0]).toBe("Upgrade 2 nodes of web to 1.35");
  });

  test("one that is ahead of EKS's control plane gets a note", () => {
    const { planNotes } = readinessFor({ server: "v1.34.1-eks-1", nodes: [inGroup("a", 35)] });
    expect(planNotes.map(({ text }) => text)).toContainEqual(expect.stringContaining("web are ahead"));
  });

  test("a skipped minor on AKS is said to be unsettled", () => {
    expect(notesOf({ ...clustersWithPool("web").AKS, target: 36 })).toContainEqual(
      expect.stringContaining("it is not known whether AKS allows that"),
    );
  });

  test.each([
    ["gke-shop-web-1a2b3c4d-aaaa", "v1.35.5-gke.100", /^gcloud .* --node-pool POOL_NAME --cluster-version 1\.36$/],
    ["aks-web-12345678-vmss000000", "v1.35.5", /^az aks nodepool upgrade .* --name POOL_NAME /],
  ])("%s, whose pool has no label, gets the provider's command", (name, kubelet, command) => {
    const { plan, placeholders } = readinessFor({ server: kubelet, nodes: [rawNode(name, { kubelet })] });
    expect(plan.at(-1).command).toMatch(command);
    expect(placeholders.map((each) => each.name)).toContain("POOL_NAME");
  });

  test("the only node of a managed cluster is drained, so its budgets count", () => {
    const cluster = { server: "v1.35.1-eks-1", nodes: [inGroup("a", 35)], evidence: stuckOn("a") };
    expect(readinessFor(cluster).verdict).toBe("blocked");
  });
});

describe.each(Object.entries(clustersWithPool("web")))("every command on %s", (_, cluster) => {
  const readiness = readinessFor({ ...cluster, target: 36, evidence: stuckOn("worker-1") });
  const { plan, planNotes, checksAfter, pointOfNoReturn } = readiness;
  const lines = [
    ...[...plan, ...planNotes, ...checksAfter, pointOfNoReturn.backup].flatMap(({ commands }) => commands),
    ...plan.flatMap(({ command }) => command ?? []),
  ].filter((line) => !line.startsWith("#"));

  test("names the context", () => {
    const calls = lines.flatMap((line) => line.match(/(?<=^|[(|&;]\s*|^\s+)(kubectl|oc) \S+ \S+/g) ?? []);
    expect(calls.length).toBeGreaterThan(5);
    expect(calls.filter((call) => !call.endsWith(" --context prod"))).toEqual([]);
  });

  test("waits only for a limited time", () => {
    const loops = lines.flatMap((line, index) => (/^\s*(until|while) /.test(line) ? lines[index + 1] : []));
    expect(loops.filter((body) => !body.includes("SECONDS > deadline"))).toEqual([]);
    const waits = lines.filter((line) => / (drain "|rollout status |wait )/.test(line) && !line.includes("echo"));
    expect(waits.filter((line) => !line.includes("--timeout"))).toEqual([]);
  });
});
