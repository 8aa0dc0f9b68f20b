import { describe, expect, test } from "vitest";
import { recordsOf } from "@/lib/core/evidence/kind";
import { AUTOSCALER_STATUS } from "@/lib/core/evidence/kinds/cluster-autoscaler";
import { DAEMON_SETS } from "@/lib/core/evidence/kinds/daemon-sets";
import { NODES } from "@/lib/core/evidence/kinds/nodes";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { complete, partial } from "@/lib/core/model/evidence";
import { FORBIDDEN, listed, NOW, readinessFor } from "@/lib/testing/clusters";
import { autoscalerStatus } from "@/lib/testing/drains";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { deployed, ownedPod } from "@/lib/testing/operators";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { fixedNode, replicas, verificationFor } from "@/lib/testing/rollouts";

const OLD = { kubelet: "v1.33.5" };
const pool = (name, count, options = {}) =>
  Array.from({ length: count }, (_, index) => fixedNode(`${name}-${index}`, name, options));

/** The verdict, and then each issue with its check. */
function outcome(options) {
  const { verdict, checks } = verificationFor(options);
  return [verdict, ...checks.flatMap(({ id, issues }) => issues.map(({ message }) => `${id}: ${message}`))];
}

test("a healthy cluster at the target is done, and a virtual node does not count", () => {
  const virtual = rawNode("v", { kubelet: "v1.19.10-vk-azure-aci", ready: false });
  const result = verificationFor({
    nodes: [rawNode("a"), virtual],
    pods: [rawComponentPod("kube-proxy", "a", "v1.34.3")],
    workloads: replicas("StatefulSet/db", 3),
  });
  expect(result).toMatchObject({ verdict: "done", done: 1, total: 1, outOfService: [] });
});

describe("versions", () => {
  test("in a patch upgrade, an untouched pool is waiting", () => {
    const nodes = [...pool("moved", 1), ...pool("untouched", 2, { kubelet: "v1.34.1" })];
    for (const target of ["current", "1.34.3"]) {
      expect(verificationFor({ nodes, target })).toMatchObject({
        verdict: "not-done",
        pools: [{ done: 1 }, { pool: "untouched", goal: "1.34.3", done: 0, waiting: 2 }],
      });
    }
    expect(outcome({ nodes, target: "1.34" })).toEqual(["done"]);
  });

  test("one of four nodes on a vendor's new build is one done", () => {
    const nodes = [1200, 900, 900, 900].map((build, n) =>
      fixedNode(`n${n}`, "web", { kubelet: `v1.34.3-gke.${build}` }),
    );
    expect(verificationFor({ server: "v1.34.3-gke.1200", nodes, target: "current" })).toMatchObject({
      summary: "Not finished: 1 of 4 nodes is in service at 1.34.3-gke.1200.",
    });
  });

  test("a too-new node is past the target, and is not going to it", () => {
    const nodes = pool("canary", 1, { kubelet: "v1.35.0" });
    expect(verificationFor({ nodes }).pools).toMatchObject([{ goal: "past 1.34", tooNew: 1, waiting: 0 }]);
    expect(outcome({ nodes })).toEqual(["not-done", "nodes: 1 node runs v1.35.0, which is past the target: canary-0."]);
  });

  test.each([
    ["the API server", { server: "v1.33.5" }, "control-plane: The API server runs v1.33.5"],
    [
      "a second API server",
      { pods: [rawComponentPod("kube-apiserver", "b", "v1.33.5")] },
      "kube-apiserver on b runs v1.33.5",
    ],
    [
      "the scheduler",
      { pods: [rawComponentPod("kube-scheduler", "a", "v1.33.5")] },
      "kube-scheduler on a runs v1.33.5",
    ],
    ["an emulation", { server: { gitVersion: "v1.34.3", emulationMinor: "33" } }, "It still emulates 1.33."],
    ["kube-proxy", { pods: [rawComponentPod("kube-proxy", "a", "v1.33.5")] }, "kube-proxy: On 1 node it runs v1.33.5"],
    ["kube-proxy's patch", { target: "1.34.3", pods: [rawComponentPod("kube-proxy", "a", "v1.34.1")] }, "runs v1.34.1"],
    [
      "the control plane's build",
      { target: "1.34.3-gke.9", server: "v1.34.3-gke.8", nodes: pool("p", 1, { kubelet: "v1.34.3-gke.9" }) },
      "runs v1.34.3-gke.8",
    ],
  ])("it is not done while %s lags", (_, options, message) => {
    expect(outcome(options)).toEqual(["not-done", expect.stringContaining(message)]);
  });

  test("on EKS, a node's build is asked neither of the control plane nor of kube-proxy", () => {
    const target = "v1.34.2-eks-ecaa3a6";
    const pods = [rawComponentPod("kube-proxy", "a", "v1.34.1-eksbuild.2")];
    expect(
      outcome({ target, server: "v1.34.2-eks-b707fbb", nodes: [rawNode("a", { kubelet: target })], pods }),
    ).toEqual(["done"]);
  });

  test("check does not call a cluster whose nodes have not moved ready as it stands", () => {
    const { verdict, summary } = readinessFor({ target: "current", nodes: [rawNode("a", OLD), rawNode("b", OLD)] });
    expect(verdict).toBe("ready");
    expect(summary).toMatch(/^Ready to roll the 2 nodes still behind 1.34/);
  });
});

test.each([
  ["pods", { evidence: { pods: FORBIDDEN } }],
  ["some of the pods", { evidence: { pods: partial(recordsOf(PODS, [rawPod("p")]), "Only some.") } }],
  ["DaemonSets", { evidence: { daemonSets: FORBIDDEN } }],
  ["kube-system's pods", { pods: FORBIDDEN }],
  ["the control plane's version", { server: null }],
  ["more than an assumed control plane", { server: "1.34 (assumed)" }],
  ["the control plane's patch", { server: "1.34", target: "1.34.3" }],
  ["any node", { nodes: [] }],
  ["a kubelet's version", { nodes: [rawNode("a", { kubelet: "" })] }],
  ["kube-proxy's tag", { pods: [rawComponentPod("kube-proxy", "a", "sha256:abc")] }],
  ["a scheduler's tag", { pods: [rawComponentPod("kube-scheduler", "a", "sha256:abc")] }],
  [
    "every node",
    { evidence: { nodes: complete(recordsOf(NODES, [rawNode("a")]), [{ sign: "skipped row", message: "A row." }]) } },
  ],
  ["the baseline's pods", { before: { evidence: { pods: FORBIDDEN } } }],
  ["a cluster that answers", { state: "stale" }],
])("without %s it is unknown", (_, options) => {
  expect(verificationFor(options).verdict).toBe("unknown");
});

describe("pools", () => {
  const before = { nodes: [...pool("db", 2, OLD), ...pool("web", 3, OLD)] };

  test("a pool whose old nodes go before the new ones join is not done, and does not vanish", () => {
    const result = verificationFor({ before, nodes: pool("web", 1) });
    expect(result.pools).toMatchObject([
      { pool: "db", done: 0, missing: 2, total: 2 },
      { pool: "web", done: 1, missing: 2, total: 3 },
    ]);
    expect(result.summary).toBe("Not finished: 1 of 5 nodes is in service at 1.34; a pool has shrunk.");
  });

  test("a pool may be replaced by another that is as large", () => {
    expect(outcome({ before, nodes: [...pool("db", 2), ...pool("web-v2", 3)] })).toEqual(["done"]);
    expect(outcome({ before, nodes: [...pool("db", 2), ...pool("web-v2", 2)] })).toEqual([
      "not-done",
      "pools: web has no node, and had 3.",
    ]);
  });

  test("Karpenter's pools have no size to keep, and under the cluster autoscaler it is not known", () => {
    const spot = (name) => rawNode(name, { pool: "spot" });
    expect(outcome({ before: { nodes: [spot("a"), spot("b")] }, nodes: [spot("c")] })).toEqual(["done"]);
    const spec = { containers: [{ name: "main", image: "registry.k8s.io/autoscaling/cluster-autoscaler:v1.34.0" }] };
    const nodes = [...pool("db", 2), ...pool("web", 2)];
    expect(verificationFor({ before, nodes, workloads: [rawPod("scaler", { spec })] }).verdict).toBe("unknown");
  });

  test.each([
    ["the size that it wants", { "gke-prod-web-1f-grp": [2, 5] }, NOW, "done"],
    ["fewer nodes than it wants", { "gke-prod-web-1f-grp": [3, 5] }, NOW, "not-done"],
    ["no group of its own", { "gke-prod-db-2e-grp": [2, 5] }, NOW, "not-done"],
    ["the size in a status that is a day old", { web: [2, 5] }, "2026-12-24T12:00:00Z", "not-done"],
  ])("a pool that has shrunk, and under a provider's autoscaler has %s", (_, groups, time, verdict) => {
    const evidence = { autoscalerStatus: listed(AUTOSCALER_STATUS, [autoscalerStatus(groups, time)]) };
    expect(outcome({ before, nodes: [...pool("db", 2), ...pool("web", 2)], evidence })[0]).toBe(verdict);
  });

  test("where a provider's autoscaler cannot be asked, a smaller pool is not known to be a failure", () => {
    const nodes = [...pool("db", 2), ...pool("web", 2)];
    const cluster = { before, nodes, server: "v1.34.3-gke.100" };
    const stateOf = (evidence) =>
      verificationFor({ ...cluster, evidence }).checks.find(({ id }) => id === "pools").state;
    expect([stateOf({ autoscalerStatus: FORBIDDEN }), stateOf({})]).toEqual(["unknown", "failed"]);
  });

  test("an accepted pool passes, and stays in the report", () => {
    const result = verificationFor({ before, nodes: pool("web", 3), accepted: [{ subject: "db", remaining: 0 }] });
    expect(result).toMatchObject({
      total: 3,
      summary: "Finished: the cluster is at 1.34 and healthy, with 1 issue accepted.",
    });
    expect(result.checks.flatMap(({ accepted }) => accepted)).toMatchObject([
      { message: "db has no node, and had 2." },
    ]);
  });
});

describe("workloads", () => {
  const db = (count, ready) => replicas("StatefulSet/db", count, ready);
  const budget = (expected) =>
    rawBudget("db", {
      spec: { selector: { matchLabels: { app: "db" } }, maxUnavailable: 1 },
      counts: [2, expected - 1, expected],
    });

  test.each([
    ["0 of 3", db(3, 3), db(3, 0), [], "not-done"],
    ["2 of 3", db(3, 3), db(3, 2), [], "not-done"],
    ["gone", db(3, 3), [], [], "not-done"],
    ["fewer, all ready", db(3, 3), db(2, 2), [], "unknown"],
    ["fewer, as its budget expects", db(3, 3), db(2, 2), [budget(2)], "done"],
    ["fewer than its budget expects", db(3, 3), db(2, 2), [budget(3)], "not-done"],
    ["scaling up", db(3, 3), db(5, 3), [], "done"],
    ["as broken as before", db(3, 0), db(3, 0), [], "done"],
    ["new and down", [], db(3, 0), [], "unknown"],
    ["a Job that has ended", replicas("Job/backup", 1), [], [], "done"],
    ["a bare pod that a drain deleted", [rawPod("debug", { owner: null })], [], [], "done"],
    [
      "an agent that has begun to crash",
      replicas("DaemonSet/logs", 2),
      replicas("DaemonSet/logs", 3, 2),
      [],
      "not-done",
    ],
  ])("a workload that is %s", (_, earlier, workloads, budgets, verdict) => {
    expect(verificationFor({ before: { workloads: earlier }, workloads, budgets }).verdict).toBe(verdict);
  });

  test("a Deployment is the same workload under a new ReplicaSet", () => {
    const under = (hash) => replicas(`ReplicaSet/web-${hash}`, 2, 2, { labels: { "pod-template-hash": hash } });
    expect(outcome({ before: { workloads: under("6d4b") }, workloads: under("7f9c") })).toEqual(["done"]);
  });

  test("without a baseline, a database at 0 of 3 is not green", () => {
    expect(outcome({ workloads: db(3, 0) })).toEqual([
      "unknown",
      expect.stringContaining("shop/db has 0 of 3 pods ready"),
    ]);
  });
});

describe.each([
  [
    "Longhorn's instance managers",
    (node, options) =>
      ownedPod(`instance-manager-${node}`, `longhorn.io/v1beta2/InstanceManager/instance-manager-${node}`, "im:1", {
        ...options,
        labels: { "longhorn.io/component": "instance-manager", "longhorn.io/node": node },
      }),
  ],
  ...["osd", "crashcollector", "exporter"].map((daemon) => [
    `Rook's ${daemon} pods`,
    (node, options) =>
      deployed("rook-ceph", `rook-ceph-${daemon}-${node}`, "ceph:19", {
        ...options,
        labels: { app: `rook-ceph-${daemon}` },
      }),
  ]),
  [
    "Portworx's pods",
    (node, options) => ownedPod(`px-${node}`, "core.libopenstorage.org/v1/StorageCluster/px", "oci-monitor:3", options),
  ],
])("%s are one workload", (_, podOn) => {
  const on = (names, unready) => ({
    nodes: names.map((name) => rawNode(name, { pool: "spot" })),
    workloads: names.map((node) => podOn(node, { node, ready: node !== unready })),
  });
  const before = on(["a", "b", "c"]);

  test("which outlasts the nodes, and may shrink with them", () => {
    expect(outcome({ before, ...on(["x", "y", "z"]) })).toEqual(["done"]);
    expect(outcome({ before, ...on(["x", "y"]) })).toEqual(["done"]);
  });

  test("which must be whole on the new nodes", () => {
    const after = on(["x", "y", "z"]);
    expect(verificationFor({ before, ...on(["x", "y", "z"], "z") }).verdict).toBe("not-done");
    expect(verificationFor({ before, ...after, workloads: [] }).verdict).toBe("not-done");
    expect(verificationFor({ before, ...after, workloads: after.workloads.slice(1) }).verdict).toBe("unknown");
  });
});

describe("add-ons", () => {
  const nodes = Array.from({ length: 18 }, (_, index) => rawNode(`n${index}`));
  const agents = (namespace, image, ready) =>
    nodes.map(({ metadata: { name } }, index) =>
      rawPod(`cni-${name}`, {
        namespace,
        node: name,
        owner: "DaemonSet/cni",
        ready: index < ready,
        spec: { containers: [{ name: "main", image }] },
      }),
    );

  test.each([
    ["cilium", "quay.io/cilium/cilium:v1.18.3"],
    ["kube-system", "example.com/own-cni:1"],
  ])("a CNI in %s that crashes on 14 of 18 nodes fails, with no baseline", (namespace, image) => {
    expect(outcome({ nodes, workloads: agents(namespace, image, 4) })).toEqual([
      "not-done",
      expect.stringContaining(`addons: ${namespace}/cni has 4 of 18 pods ready. Not ready on n4, n5, n6 and 11 more.`),
    ]);
  });

  test("an agent must have a pod on each node whose taints it tolerates", () => {
    const daemonSets = listed(DAEMON_SETS, [{ metadata: { namespace: "kube-system", name: "cni" } }]);
    const tainted = rawNode("gpu", { taints: [{ key: "gpu", effect: "NoSchedule" }] });
    const workloads = agents("kube-system", "cni:1", 18).slice(1);
    expect(outcome({ nodes: [...nodes, tainted], workloads, evidence: { daemonSets } })).toEqual([
      "not-done",
      "addons: kube-system/cni has no pod on n0.",
    ]);
  });
});

describe("nodes out of service", () => {
  const HOURS_AGO = "2026-12-25T07:00:00Z";
  const changed = (object, part, fields) => ({ ...object, [part]: { ...object[part], ...fields } });
  const named = (options) => {
    const { verdict, outOfService } = verificationFor(options);
    expect(verdict).toBe("not-done");
    return outOfService;
  };

  test("a node that has been NotReady for hours is stuck, in its kubelet's words", () => {
    const conditions = [
      {
        type: "Ready",
        status: "Unknown",
        lastTransitionTime: HOURS_AGO,
        message: "Kubelet stopped posting node status.",
      },
    ];
    expect(named({ nodes: [changed(rawNode("a"), "status", { conditions })] })).toMatchObject([
      {
        name: "a",
        state: "not ready",
        stuck: true,
        reasons: ["Its Ready condition says: Kubelet stopped posting node status."],
      },
    ]);
  });

  test("a Karpenter drain shows without a cordon, with what holds it", () => {
    const tainted = rawNode("a", { pool: "spot", taints: [{ key: "karpenter.sh/disrupted", effect: "NoSchedule" }] });
    expect(named({ nodes: [tainted] })).toMatchObject([{ state: "draining", since: null, stuck: false }]);

    const node = changed(tainted, "metadata", {
      deletionTimestamp: HOURS_AGO,
      finalizers: ["karpenter.sh/termination"],
    });
    const workloads = [
      rawPod("train", { annotations: { "karpenter.sh/do-not-disrupt": "true" } }),
      changed(rawPod("held"), "metadata", { deletionTimestamp: HOURS_AGO, finalizers: ["example.com/backup"] }),
    ];
    expect(named({ nodes: [node], workloads })).toMatchObject([
      {
        state: "being deleted",
        stuck: true,
        reasons: [
          "The pod shop/train is annotated karpenter.sh/do-not-disrupt.",
          "The pod shop/held is terminating, and waits for the finalizer example.com/backup.",
          "Its deletion waits for the finalizer karpenter.sh/termination.",
        ],
      },
    ]);
  });

  test("a drain that a budget holds names the budget, and the Pending pod that the budget waits for", () => {
    const message = "0/2 nodes are available: 2 Insufficient cpu. preemption: 0/2 nodes are available.";
    const pending = changed(rawPod("web-new", { node: "" }), "status", {
      phase: "Pending",
      conditions: [{ type: "PodScheduled", status: "False", message }],
    });
    const nodes = [rawNode("a", { cordoned: true })];
    const workloads = [...replicas("ReplicaSet/web", 2), pending];
    expect(named({ nodes, workloads, budgets: [rawBudget("web", { counts: [2, 2, 3] })] })[0].reasons).toEqual([
      "The budget shop/web allows no eviction (2 healthy, and it needs 2). The pod shop/web-new is Pending: 0/2 nodes are available: 2 Insufficient cpu.",
    ]);
    expect(named({ nodes, workloads })[0].reasons).toEqual([
      "It still runs shop/web, whose eviction no PodDisruptionBudget blocks.",
    ]);
    expect(named({ nodes })[0].reasons).toEqual(["It is drained, and waits to be upgraded, removed or uncordoned."]);
    expect(named({ nodes, evidence: { pods: FORBIDDEN } })[0].reasons[0]).toMatch(
      /^What blocks its drain is not known/,
    );
  });

  test("a Ready node that keeps a start-up taint is not in service", () => {
    const nodes = [rawNode("a", { taints: [{ key: "node.cilium.io/agent-not-ready", effect: "NoExecute" }] })];
    expect(named({ nodes })).toMatchObject([
      { state: "starting", reasons: [expect.stringContaining("agent-not-ready")] },
    ]);
  });
});
