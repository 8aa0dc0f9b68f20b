import { describe, expect, test } from "vitest";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { partial } from "@/lib/core/model/evidence";
import { addonPod, withAddons } from "@/lib/testing/addons";
import { FORBIDDEN, listed, readinessFor, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { addonCompat } from "./addon-compat";

const CILIUM = "quay.io/cilium/cilium";
const AUTOSCALER = "registry.k8s.io/autoscaling/cluster-autoscaler";
const BALANCER = "public.ecr.aws/eks/aws-load-balancer-controller";

const check = (options) => outcomeOf(addonCompat, situationOf(options));
const planOf = (options) =>
  readinessFor(options).plan.flatMap((step) =>
    step.action === "addon" ? `${step.addon} ${step.release}` : step.action === "control-plane" ? step.to : [],
  );

test.each([
  [`${CILIUM}:v1.19.2`, 33, 35, []],
  [`${CILIUM}:v1.18.3`, 32, 35, ["warning cilium 1.18 at 34"]],
  [`${CILIUM}:v1.18.3`, 34, 34, ["warning cilium 1.18 at 34"]],
  // In range at the target, but not on the way there.
  [`${CILIUM}:v1.20.1`, 31, 33, ["warning cilium 1.20 at 31"]],
  [`${CILIUM}:v1.20.1`, 36, 37, ["info Kubernetes 1.37"]],
  [`${CILIUM}:v1.19.2`, 35, 37, ["warning cilium 1.19 at 36", "info Kubernetes 1.37"]],
  [`${CILIUM}:v1.21.0`, 35, 36, ["info cilium 1.21"]],
  [`${CILIUM}:latest`, 35, 36, ["info cilium"]],
  ["gcr.io/gke-release/cilium/cilium:v1.16.8-gke.3", 35, 36, ["info cilium 1.16 at 35"]],
  ["registry.k8s.io/coredns/coredns:v1.8.0", 35, 38, []],
  [
    "602401143452.dkr.ecr.us-west-2.amazonaws.com/amazon-k8s-cni:v1.16.0-eksbuild.1",
    30,
    31,
    ["warning aws-vpc-cni 1.16 at 31", "info EKS builds"],
  ],
  [`${AUTOSCALER}:v1.37.0`, 37, 38, ["info cluster-autoscaler 1.37 at 38", "info Kubernetes 1.38"]],
  ["eks/coredns:v1.11.3-eksbuild.1", 33, 34, ["info EKS builds"]],
  ["eks/coredns:v1.11.3-eksbuild.1", 33, 33, []],
  [`${BALANCER}:v2.3.1`, 20, 21, []],
  [`${BALANCER}:v2.3.1`, 21, 22, ["blocker aws-load-balancer-controller 2.3 at 22"]],
])("%s from 1.%i to 1.%i", (image, from, target, expected) => {
  expect(digest(check({ ...withAddons(from, image), target }))).toEqual(expected);
});

test("a bound is worded as its makers word it, with the data's date, and does not block", () => {
  const { verdict, findings } = readinessFor({
    ...withAddons(35, `${CILIUM}:v1.19.2`, "istio/pilot:1.29.6"),
    target: 36,
  });
  expect(verdict).toBe("ready");
  expect(findings.filter(({ rule }) => rule === "addon-compat").map(({ message }) => message)).toEqual([
    "Cilium 1.19.2 is tested on Kubernetes 1.32 to 1.35. 1.36 is outside that range. This is as of 2026-11-01.",
    "Istio 1.29.6 is supported on Kubernetes 1.31 to 1.35. 1.36 is outside that range. This is as of 2026-08-22.",
  ]);
});

test("the patches and namespaces of one release are one finding, and two releases are two", () => {
  const pods = [
    addonPod("istio/pilot:1.26.1"),
    addonPod("istio/pilot:1.26.8", { namespace: "mesh" }),
    addonPod("istio/pilot:1.27.2"),
  ];
  const options = { ...withAddons(33), evidence: { pods: listed(PODS, pods) }, target: 34 };
  expect(digest(check(options))).toEqual(["warning istio 1.26 at 34", "warning istio 1.27 at 34"]);
});

describe("the plan", () => {
  test("three hops need two upgrades of Cilium", () => {
    const options = { ...withAddons(32, `${CILIUM}:v1.17.6`), target: 35 };
    expect(planOf(options)).toEqual(["cilium 1.18", "1.33", "cilium 1.19", "1.34", "1.35"]);
    expect(readinessFor(options).plan[0]?.title).toBe(
      "Upgrade Cilium to 1.18: the oldest release that is tested on both 1.32 and 1.33",
    );
  });

  test("Cluster Autoscaler moves after each hop", () => {
    expect(planOf({ ...withAddons(36, `${AUTOSCALER}:v1.36.1`), target: 38 })).toEqual([
      "1.37",
      "cluster-autoscaler 1.37",
      "1.38",
      "cluster-autoscaler 1.38",
    ]);
    expect(planOf({ ...withAddons(37, `${AUTOSCALER}:v1.37.0`), target: 38 })).toEqual([
      "1.38",
      "cluster-autoscaler 1.38",
    ]);
  });

  test("two revisions that need the same upgrade get one step", () => {
    const options = withAddons(34, "argoproj/argocd:v3.1.0", "argoproj/argocd:v3.2.0");
    expect(planOf({ ...options, target: 35 })).toEqual(["argo-cd 3.3", "1.35"]);
  });

  test("a provider's build gets no step, and a retired add-on is to be replaced", () => {
    const managed = "mcr.microsoft.com/containernetworking/cilium/cilium:v1.17.6";
    const { plan } = readinessFor({ ...withAddons(35, managed, "ingress-nginx/controller:v1.15.1"), target: 36 });
    expect(plan.filter(({ action }) => action === "addon").map(({ title }) => title)).toEqual([
      "Replace ingress-nginx, which is retired and was never tested on 1.36",
    ]);
  });
});

describe("Cilium's kernel", () => {
  const kernels = {
    focal: "5.4.0-216-generic",
    rhel86: "4.18.0-372.9.1.el8.x86_64",
    rhel810: "4.18.0-553.el8_10.x86_64",
    noble: "6.8.0-85-generic",
    windows: "10.0.20348.2700",
  };
  const nodesOn = (minor, named = kernels) =>
    Object.entries(named).map(([name, kernel]) => rawNode(name, { kubelet: `v1.${minor}.9`, kernel }));

  test("names the nodes that miss the installed release's minimum", () => {
    const options = { ...withAddons(33, `${CILIUM}:v1.18.3`), nodes: nodesOn(33), target: 33 };
    expect(digest(check(options))).toEqual(["warning cilium 1.18 on focal"]);
  });

  test("names those that miss the minimum of a release in the plan", () => {
    const options = { ...withAddons(32, `${CILIUM}:v1.17.6`), nodes: nodesOn(32), target: 36 };
    expect(digest(check(options)).slice(1)).toEqual([
      "warning cilium 1.17 at 33 on focal",
      "warning cilium 1.17 at 36 on rhel86",
    ]);
  });

  test("does not pass a kernel that cannot be read", () => {
    const options = { ...withAddons(33, `${CILIUM}:v1.18.3`), nodes: nodesOn(33, { a: "" }), target: 33 };
    expect(digest(check(options))).toEqual(["no-input on a"]);
  });
});

test("what partial evidence shows counts, but it is no pass", () => {
  const some = partial(listed(PODS, [addonPod(`${CILIUM}:v1.18.3`)]).items, "Only some pods.");
  expect(digest(check({ evidence: { pods: some }, target: 35 }))).toEqual(["warning cilium 1.18 at 34", "no-input"]);
});

test("without the pods the verdict is unknown, even if nothing is drained", () => {
  expect(readinessFor({ evidence: { pods: FORBIDDEN }, target: "current" })).toMatchObject({
    verdict: "unknown",
    notChecked: expect.arrayContaining([expect.objectContaining({ rule: "addon-compat", decisive: true })]),
  });
});
