import { spawnSync } from "node:child_process";
import { describe, expect, test } from "vitest";
import { clusterOf } from "@/lib/core/assess/cluster-of";
import type { PlanContext } from "@/lib/core/model/playbook";
import { planMoves } from "@/lib/core/plan/moves";
import { captureFor, readinessFor } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import {
  CLUSTER_UID,
  clustersWithPool,
  nodesMove,
  planContextOf,
  runWithStandIns,
  WITH_UID,
} from "@/lib/testing/platforms";
import { platformWithId } from "@/lib/testing/records";
import { planNotes, scriptFor } from "./commands-for";

const CLUSTERS = clustersWithPool("web");
const ARN = "arn:aws:eks:eu-west-1:111122223333:cluster/shop";

/** Tools that all succeed, around a cluster that has arrived at 1.35. */
const ARRIVED = {
  "*--raw /version": `echo '"gitVersion": "v1.35.2",'`,
  "*get nodes*nodepool in*--no-headers": "echo worker-9 Ready none 1m v1.35.2",
  "*get nodes*--no-headers": "echo worker-1 Ready none 9d v1.34.3",
  "*--no-headers --ignore-not-found": "echo node Ready none 9d v1.35.2",
  "*architecture*": "echo arm64",
  "*InternalIP*": "echo 192.0.2.7 2001:db8::7",
  "*get daemonset/kube-proxy*": "echo mirror.example:5000/kube-proxy@sha256:ab12",
  "*disruption.budgets*": "echo 00%; echo 10%",
  "*describe-update*": "echo Successful",
  "*availableUpdates*": "echo ' 4.22.9 '",
  "*history*": "echo 4.22.9 Completed",
  "*currentMasterVersion*": "echo 1.35.2-gke.7",
  "*get kubeletspec*": "echo ghcr.io/siderolabs/kubelet:v1.34.3",
};

function stepOf(action: string, context: PlanContext, to = 35) {
  const isWhole = action === "control-plane" || action === "kube-proxy";
  return scriptFor(isWhole ? { action, to } : nodesMove(context, to, new RegExp(`^${action}`)), context).lines;
}

const PROOF = /get namespace|kube-root-ca|certificateAuthority|clusterCa|az aks show|providerID|bootID|boot_id/;

const withPatch = (lines: string[]) => lines.map((line) => line.replace("PATCH", "9"));

function callsOf(lines: string[], answers = {}) {
  const { ok, calls } = runWithStandIns(lines, { ...ARRIVED, ...answers });
  const texts = calls.map((words) => words.join(" ").replace(" --context CONTEXT_NAME", ""));
  return { ok, text: texts.filter((text) => !PROOF.test(text)).join("\n") };
}

describe("what a step runs", () => {
  test.each([
    [
      "EKS node group",
      "control-plane",
      "aws eks update-cluster-version --name CLUSTER_NAME --region REGION --kubernetes-version 1.35",
    ],
    ["EKS node group", "worker", "--nodegroup-name web --kubernetes-version 1.35"],
    ["EKS node group", "kube-proxy", "--addon-name kube-proxy --addon-version KUBE_PROXY_1_35"],
    ["EKS with eksctl", "worker", "kubectl get nodes --selector alpha.eksctl.io/nodegroup-name=web"],
    ["EKS self-managed", "worker", "kubectl drain node/worker-1"],
    ["EKS Fargate", "worker", "kubectl get nodes --selector eks.amazonaws.com/compute-type=fargate"],
    ["Karpenter", "worker", 'kubectl patch nodepools.karpenter.sh/web --type json --patch [{"op":"test"'],
    ["GKE", "control-plane", "--master --cluster-version 1.35"],
    ["GKE", "worker", "--node-pool web --cluster-version 1.35.2-gke.7"],
    ["AKS", "control-plane", "--control-plane-only --kubernetes-version 1.35.9"],
    ["AKS", "worker", "--name web --kubernetes-version 1.35.2"],
    ["kubeadm on Ubuntu", "control-plane", "SSH_USER@master-1 sudo kubeadm upgrade apply v1.35.9"],
    ["kubeadm on Ubuntu", "control-plane", "SSH_USER@master-2 sudo kubeadm upgrade node"],
    ["kubeadm on Ubuntu", "worker", "--allow-change-held-packages 'kubelet=1.35.2-*'"],
    [
      "kubeadm on Ubuntu",
      "kube-proxy",
      "set image daemonset/kube-proxy kube-proxy=mirror.example:5000/kube-proxy:v1.35.2",
    ],
    ["kubeadm on Rocky", "worker", "yum install -y --disableexcludes=kubernetes 'kubelet-1.35.2-*'"],
    ["kubeadm on Flatcar", "worker", "kubectl drain node/worker-1"],
    ["k3s", "control-plane", "releases/download/v1.35.9+k3s1/k3s-arm64"],
    ["k3s", "worker", "SSH_USER@worker-2 sudo systemctl restart k3s-agent"],
    ["RKE2", "worker", "sudo systemctl restart rke2-agent"],
    ["Talos", "control-plane", "upgrade-k8s --upgrade-kubelet=false --to 1.35.9"],
    ["Talos", "worker", "talosctl --nodes 192.0.2.7 patch machineconfig --mode no-reboot --patch {machine: {kubelet:"],
    ["OpenShift", "control-plane", "oc adm upgrade --to 4.22.9"],
    ["OpenShift", "worker", '{"spec":{"paused":false}}'],
    ["unrecognised", "worker", "kubectl uncordon node/worker-1"],
  ] as const)("%s, %s: %s", (cluster, action, expected) => {
    expect(callsOf(withPatch(stepOf(action, planContextOf(CLUSTERS[cluster]))))).toEqual({
      ok: true,
      text: expect.stringContaining(expected),
    });
  });

  test.each([
    ["EKS node group", "worker", "drain"],
    ["DigitalOcean", "worker", "drain"],
    ["AKS", "kube-proxy", "set image"],
    ["kubeadm on Ubuntu", "control-plane", "kubelet"],
    ["kubeadm on Ubuntu", "master", "kubeadm upgrade"],
    ["k3s", "master", "drain"],
    ["OpenShift", "master", "patch"],
  ] as const)("%s, %s: no %s", (cluster, action, unwanted) => {
    const { ok, text } = callsOf(withPatch(stepOf(action, planContextOf(CLUSTERS[cluster]))));
    expect(ok).toBe(true);
    expect(text).not.toContain(unwanted);
  });

  test("a k3s server that lags behind the others is upgraded by its own step", () => {
    const context = planContextOf({ ...CLUSTERS.k3s, server: "v1.35.2+k3s1" });
    expect(callsOf(stepOf("master", context)).text).toMatch(/master-1 sudo systemctl restart k3s$/m);
  });

  test("RKE2's installer, which may restart the service, runs after the drain, and only with a real version", () => {
    const step = stepOf("control-plane", planContextOf(CLUSTERS.RKE2));
    expect(callsOf(step)).toEqual({ ok: false, text: "" });
    expect(callsOf(withPatch(step)).text).toMatch(
      /drain node\/master-1 .*\n.*INSTALL_RKE2_VERSION=v1\.35\.9\+rke2r1 INSTALL_RKE2_TYPE=server/,
    );
  });

  test.each(["-fat", "-slim"])("Talos's kubelet keeps its registry and the suffix %s", (suffix) => {
    const answers = { "*get kubeletspec*": `echo mirror.example/kubelet:v1.34.3${suffix}` };
    expect(callsOf(stepOf("worker", planContextOf(CLUSTERS.Talos)), answers).text).toContain(
      `mirror.example/kubelet:v1.35.2${suffix}'`,
    );
  });

  test("kube-proxy's tag leaves out a distribution's suffix, which no image tag may hold", () => {
    const answers = { "*--raw /version": `echo '"gitVersion": "v1.35.1+vmware.1",'` };
    expect(callsOf(stepOf("kube-proxy", planContextOf(CLUSTERS.unrecognised)), answers).text).toMatch(
      /kube-proxy:v1\.35\.1$/m,
    );
  });

  test("Talos's control plane stays on its private registry", () => {
    const pod = rawComponentPod("kube-scheduler", "master-1", "v1.34.3");
    pod.spec.containers[0].image = "mirror.example:5000/k8s/kube-scheduler:v1.34.3";
    const pods = [pod, rawComponentPod("kube-apiserver", "master-1", "v1.34.3")];
    expect(callsOf(stepOf("control-plane", planContextOf({ ...CLUSTERS.Talos, pods }))).text).toContain(
      "--upgrade-kubelet=false --scheduler-image mirror.example:5000/k8s/kube-scheduler --to",
    );
  });

  test.each([
    ["kubeadm on Ubuntu", /sed -i .*\n.*Release\.key.*\n.*apt-get update/],
    ["kubeadm on Rocky", /sed -i .*\n.*rpm --import.*\n.*yum install/],
  ] as const)("%s fetches the new repository's key before it installs", (cluster, order) => {
    expect(callsOf(stepOf("worker", planContextOf(CLUSTERS[cluster]))).text).toMatch(order);
  });

  test("GKE's pool step waits longer than gcloud's hour", () => {
    const { text } = callsOf(stepOf("worker", planContextOf(CLUSTERS.GKE)));
    expect(Number(/--timeout (\d+)/.exec(text)?.[1])).toBeGreaterThan(3600);
  });

  test("Talos's kubelet is patched in its own document where it has one", () => {
    const answers = { "*get machineconfig*": "echo 'kind: KubeletConfig'" };
    expect(callsOf(stepOf("worker", planContextOf(CLUSTERS.Talos)), answers).text).toContain(
      "kind: KubeletConfig, image: 'ghcr.io/siderolabs/kubelet:v1.35.2'}",
    );
  });
});

describe("a step stops", () => {
  test.each(["GKE", "AKS", "kubeadm on Ubuntu", "k3s", "RKE2", "Talos"] as const)(
    "on %s before it takes nodes past the control plane",
    (cluster) => {
      const { ok, text } = callsOf(stepOf("worker", planContextOf(CLUSTERS[cluster]), 36));
      expect([ok, text.split("\n").length]).toEqual([false, 1]);
    },
  );

  test.each(["worker", "kube-proxy"])("at the placeholder of a stage below the control plane: %s", (action) => {
    const step = stepOf(action, planContextOf(CLUSTERS.Talos), 33);
    expect(callsOf(step)).toEqual({ ok: false, text: "" });
    const { ok, text } = callsOf(withPatch(step), {
      "*--no-headers --ignore-not-found": "echo node Ready none 9d v1.33.9",
    });
    expect(ok).toBe(true);
    expect(text).toContain(":v1.33.9");
    expect(text).not.toContain("upgrade-k8s");
  });

  const errorsOf = (lines: string[], answers = {}) => {
    const { ok, errors } = runWithStandIns(["sleep() { SECONDS=$((SECONDS + 10)); }", ...lines], {
      ...ARRIVED,
      ...answers,
    });
    return ok ? null : errors;
  };

  test("when an EKS update fails, with its id and its cause", () => {
    const answers = {
      "*update.id*": "echo u-1",
      "*describe-update*": "[[ $* == *errors* ]] && echo No room || echo Failed",
    };
    expect(errorsOf(stepOf("worker", planContextOf(CLUSTERS["EKS node group"])), answers)).toBe(
      "Step stopped: The update u-1 ended as Failed. No room\n",
    );
  });

  test.each(["*kubectl*patch*", "*disruption.budgets*"])("when Karpenter's hold cannot be released, at %s", (call) => {
    const step = stepOf("worker", planContextOf(CLUSTERS.Karpenter));
    expect(errorsOf(step, { [call]: "return 1" })).toContain("Step stopped");
  });

  test("when an EKS update stays unreadable", () => {
    const answers = { "*update.id*": "echo u-1", "*describe-update*": "return 1" };
    expect(errorsOf(stepOf("worker", planContextOf(CLUSTERS["EKS node group"])), answers)).toContain(
      "The update u-1 cannot be read",
    );
  });

  test("on OpenShift, before asking for an update that is not offered", () => {
    const step = withPatch(stepOf("control-plane", planContextOf(CLUSTERS.OpenShift)));
    const answers = { "*availableUpdates*": "echo ' 4.22.90 4.21.3 '", "*--to*": "echo Asked. >&2" };
    expect(errorsOf(step, answers)).toMatch(/^Step stopped: .* 4\.22\.9 to be offered\. These are: 4\.22\.90/);
  });

  test("at once when OpenShift refuses the update", () => {
    const step = withPatch(stepOf("control-plane", planContextOf(CLUSTERS.OpenShift)));
    const answers = {
      "*history*": "echo 4.21.3 Completed",
      "*ReleaseAccepted*": "echo False Preconditions failed for 4.22.9",
    };
    expect(errorsOf(step, answers)).toBe(
      "Step stopped: OpenShift refuses the update: Preconditions failed for 4.22.9\n",
    );
  });

  test.each(["kubeadm on Ubuntu", "k3s", "RKE2", "OpenShift"] as const)(
    "on %s at a patch that is not filled in",
    (cluster) => {
      expect(callsOf(stepOf("control-plane", planContextOf(CLUSTERS[cluster])))).toEqual({ ok: false, text: "" });
    },
  );
});

describe("names", () => {
  test.each([
    ["EKS node group", ARN, "--name shop --region eu-west-1"],
    ["EKS node group", "ana@example.com@shop.us-east-2.eksctl.io", "--name shop --region us-east-2"],
    ["GKE", "gke_acme-1_europe-west4-a_shop", "upgrade shop --project acme-1 --location europe-west4-a"],
    ["GKE", "prod", "upgrade CLUSTER_NAME --project PROJECT_ID --location LOCATION"],
  ] as const)("%s, context %s: %s", (cluster, name, expected) => {
    expect(callsOf(stepOf("control-plane", planContextOf(CLUSTERS[cluster], name))).text).toContain(expected);
  });

  test("a plan for a file never acts on the current context", () => {
    const { calls } = runWithStandIns(stepOf("worker", planContextOf(CLUSTERS.unrecognised)), ARRIVED);
    const starts = calls.map((words) => words.slice(0, 3).join(" "));
    expect(new Set(starts)).toEqual(new Set(["kubectl --context CONTEXT_NAME"]));
  });

  test("the provider is given its own pools, whatever the user's pool labels say", () => {
    const nodes = ["web", "batch", "batch"].map((pool, index) =>
      rawNode(`worker-${index}`, { labels: { "eks.amazonaws.com/nodegroup": pool, team: index < 2 ? "shop" : "ads" } }),
    );
    const cluster = clusterOf(captureFor({ nodes }), { poolLabels: ["team"], policy: "auto" });
    const calls = planMoves(cluster, 35, "fewest-drains")
      .filter(({ action }) => action === "nodes")
      .map(
        (move) =>
          callsOf(scriptFor(move, { cluster: { ...cluster, uid: CLUSTER_UID }, name: "prod", live: false }).lines).text,
      );
    expect(calls.join("\n").match(/\S+(?= --kubernetes-version)/g)).toEqual(["batch", "web"]);
  });

  const HOSTILE = `EVIL a'b"c; $(echo x) \`echo y\` * !z \\ LIVE`;

  test.each(Object.entries(clustersWithPool(HOSTILE)))(
    "%s: is valid Bash, and keeps hostile names whole",
    (_, options) => {
      const nodes = options.nodes?.map((node) => ({
        ...node,
        metadata: { ...node.metadata, name: `${node.metadata?.name}${HOSTILE}` },
      }));
      const context = { ...planContextOf({ ...options, nodes }, HOSTILE), live: true };
      const steps = [
        ...["control-plane", "kube-proxy", "worker"].map((action) => stepOf(action, context)),
        ...planNotes(context).map(({ commands }) => commands),
      ];
      for (const lines of steps) {
        expect(spawnSync("bash", ["-n", "-c", lines.join("\n")]).status).toBe(0);
        for (const comment of lines.filter((line) => /^\s*#/.test(line))) expect(comment).toMatch(/^# [\w .,:/=-]+$/);
        const { ok, calls, errors } = runWithStandIns(withPatch(lines), ARRIVED);
        expect({ ok, errors }).toEqual({ ok: true, errors: "" });
        for (const word of calls.flat().filter((each) => /EVIL|LIVE/.test(each))) expect(word).toContain(HOSTILE);
        for (const [, ...words] of calls.filter(([program]) => program === "kubectl" || program === "oc")) {
          expect(words.slice(0, 2)).toEqual(["--context", HOSTILE]);
        }
      }
    },
  );
});

describe("notes", () => {
  test.each([
    ["Karpenter", '"value":{"nodes":"00%","reasons":["Drifted"]}'],
    ["EKS Auto Mode", "nodepools.karpenter.sh/web"],
    ["GKE", "--add-maintenance-exclusion-scope no_minor_or_node_upgrades"],
    ["AKS", "--auto-upgrade-channel none"],
    ["OpenShift", '{"spec":{"paused":true}}'],
  ] as const)("%s upgrades itself, and is held by %s", (cluster, hold) => {
    const commands = planNotes(planContextOf(CLUSTERS[cluster])).flatMap((note) => note.commands);
    expect(commands.join("\n")).toContain(hold);
  });

  test.each([
    ["0", 1, 0],
    ["00%", 0, 1],
  ])("a NodePool whose first budget is %s gets %i holds and %i releases", (nodes, holds, releases) => {
    const context = planContextOf(CLUSTERS.Karpenter);
    const patchesBy = (lines: string[]) =>
      callsOf(lines, { "*disruption.budgets*": `echo ${nodes}` }).text.split(" patch ").length - 1;
    expect([patchesBy(planNotes(context)[0].commands), patchesBy(stepOf("worker", context))]).toEqual([
      holds,
      releases,
    ]);
  });

  describe.each(["Karpenter", "EKS Auto Mode"] as const)("a pool of %s that has been released", (cluster) => {
    const { plan } = readinessFor({ ...CLUSTERS[cluster], target: 36, strategy: "lockstep", evidence: WITH_UID });
    const [first, second] = plan.filter(({ action }) => action === "control-plane").map(({ commands }) => commands);
    const at = (version: string) => ({
      "*disruption.budgets*": "echo 10%",
      "*get nodes*nodepool in*--no-headers": `echo worker-9 Ready none 9d ${version}`,
    });

    test("is waited for", () => {
      const step = stepOf("worker", planContextOf(CLUSTERS[cluster]));
      expect([callsOf(step, at("v1.34.3")).ok, callsOf(step, at("v1.35.2")).ok]).toEqual([false, true]);
    });

    test("is held again before the next hop", () => {
      expect(callsOf(first, at("v1.34.3")).text).not.toContain("nodepools");
      expect(callsOf(second, at("v1.35.2")).text).toMatch(
        /patch nodepools\S+web .*"op":"add".*\naws eks update-cluster/,
      );
    });

    test("stops that hop until its nodes are replaced", () => {
      expect(callsOf(second, at("v1.34.3"))).toEqual({ ok: false, text: expect.not.stringMatching(/patch|aws/) });
    });
  });

  describe("a pool of Karpenter's that must leave a retired image before the hop", () => {
    const marks = { kubelet: "v1.32.1-eks-1", os: "Amazon Linux 2", labels: { "karpenter.sh/nodepool": "web" } };
    const nodes = [rawNode("old-1", marks), rawNode("old-2", marks)];
    const [, roll, hop] = readinessFor({ server: marks.kubelet, nodes, evidence: WITH_UID }).plan;

    test.each([
      ["a node of the plan is left", "echo old-2 Ready none 9d v1.32.1", "echo old-2", false],
      ["a later node has the old image", "echo late Ready none 1h v1.32.1", "echo late True", false],
      ["the nodes cannot be read", "return 1", "echo new", false],
      ["the NodeClaims cannot be read", "echo new Ready none 1m v1.32.1", "return 1", false],
      ["every node is new", "echo new Ready none 1m v1.32.1", "echo new", true],
    ])("when %s", (_, listed, claims, goesOn) => {
      const answers = { "*get nodes*nodepool in*--no-headers": listed, "*get nodeclaims*": claims };
      expect(callsOf(roll.commands, answers).ok).toBe(goesOn);
      expect(callsOf(hop.commands, answers).text.includes("update-cluster-version")).toBe(goesOn);
    });
  });

  describe.each(["kubeadm on Ubuntu", "k3s", "RKE2"] as const)(
    "on %s, each node is asked for its cgroup version",
    (name) => {
      const testsFor = (target: number) => {
        const context = planContextOf(CLUSTERS[name]);
        return planNotes(context, planMoves(context.cluster, target, "lockstep")).filter(({ text }) =>
          /cgroup/.test(text),
        );
      };

      test("only on the way to 1.35", () => {
        expect([testsFor(34).length, testsFor(35).length]).toEqual([0, 1]);
      });

      test.each([
        ["cgroup2fs", ""],
        ["tmpfs", "Step stopped: worker-1 is on cgroup v1. Move it to cgroup v2 first.\n"],
      ])("and may answer %s", (type, errors) => {
        const answers = { ...ARRIVED, "ssh*stat*": `stat() { echo ${type}; }; eval "\${@: -1}"` };
        expect(runWithStandIns(testsFor(35)[0].commands, answers)).toMatchObject({ ok: errors === "", errors });
      });
    },
  );

  describe("a built-in pool of Auto Mode", () => {
    const cluster = clustersWithPool("general-purpose")["EKS Auto Mode"];

    test("cannot be held", () => {
      const [note] = planNotes(planContextOf(cluster));
      expect(note).toEqual({ text: expect.stringContaining("Auto Mode"), commands: [] });
    });

    test.each([
      ["v1.34.3", false],
      ["v1.35.2", true],
    ])("with a node at %s lets its step and the next hop go on: %s", (version, ok) => {
      const { plan } = readinessFor({ ...cluster, target: 36, strategy: "lockstep", evidence: WITH_UID });
      const hop = plan.findLastIndex(({ action }) => action === "control-plane");
      const answers = { "*get nodes*nodepool in*--no-headers": `echo worker-9 Ready none 9d ${version}` };
      for (const commands of [stepOf("worker", planContextOf(cluster)), plan[hop].commands]) {
        expect(callsOf(commands, answers)).toEqual({ ok, text: expect.not.stringContaining("nodepools") });
      }
    });
  });
});

test.each([
  ["kubeadm", true],
  ["talos", true],
  ["aks", true],
  ["k0s", true],
  ["eks", false],
  ["generic", false],
] as const)("on %s, kube-proxy follows the control plane: %s", (platform, follows) => {
  expect(platformWithId(platform).playbook.kubeProxyFollowsControlPlane).toBe(follows);
});
