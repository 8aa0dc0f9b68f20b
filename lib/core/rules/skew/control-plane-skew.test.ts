import { expect, test } from "vitest";
import { FORBIDDEN, situationOf } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { outcomeOf } from "../outcome-of";
import { controlPlaneSkew } from "./control-plane-skew";

const check = (options) => digest(outcomeOf(controlPlaneSkew, situationOf(options)));
const pod = (component, node, minor, command) => rawComponentPod(component, node, `v1.${minor}.0`, command);
const servers = (...minors) => minors.map((minor, index) => pod("kube-apiserver", `cp${index}`, minor));
const MINORS = [34, 35, 36, 37, 38, 39];

test("API servers may be one minor apart", () => {
  expect(MINORS.filter((peer) => check({ server: "v1.37.0", pods: servers(37, peer) }).length === 0)).toEqual([
    36, 37, 38,
  ]);
});

test.each(["kube-controller-manager", "kube-scheduler"])(
  "%s follows the API servers that it can reach",
  (component) => {
    const allowed = (node, ...minors) =>
      MINORS.filter(
        (minor) =>
          check({ server: "v1.37.0", pods: [...servers(...minors), pod(component, node, minor)] }).length === 0,
      );
    expect(allowed("elsewhere", 37)).toEqual([36, 37]);
    expect(allowed("elsewhere", 37, 36)).toEqual([36]);
    // Half-way through kubeadm's upgrade, each talks to the API server beside it.
    expect(allowed("cp0", 37, 36)).toEqual([36, 37]);
    expect(allowed("cp1", 37, 36)).toEqual([36]);
  },
);

test("a controller one minor behind blocks the next hop", () => {
  const pods = [...servers(34), pod("kube-scheduler", "a", 33)];
  expect(check({ pods, target: 34 })).toEqual([]);
  expect(check({ pods, target: 35 })).toEqual(["blocker kube-scheduler at 34 on a"]);
});

test("emulation counts, not the image's tag", () => {
  const server = { gitVersion: "v1.34.3", emulationMinor: "32", minCompatibilityMinor: "31" };
  const flag = ["--emulated-version=wardle=1.2,kube=1.32"];
  expect(check({ server, pods: [...servers(34), pod("kube-scheduler", "a", 34)] })).toEqual([]);
  expect(check({ server, pods: [pod("kube-apiserver", "a", 34, flag), pod("kube-scheduler", "a", 34)] })).toEqual([
    "blocker kube-scheduler at 32 on a",
  ]);
});

test.each([
  ["a hosted control plane", { server: "v1.34.1-eks-1a2b3c4", pods: FORBIDDEN }, "not-applicable"],
  ["k3s", { server: "v1.34.1+k3s1", pods: FORBIDDEN }, "not-applicable"],
  ["no mirror pods", {}, "not-applicable"],
  ["forbidden pods", { pods: FORBIDDEN }, "failed"],
  ["an image without a tag", { pods: [rawComponentPod("kube-scheduler", "a", "sha256:ab")] }, "failed"],
])("%s is not a pass", (_, options, cause) => {
  expect(check(options)).toEqual([cause]);
});

test.each([
  [[33, 33, 33], 34, []],
  [[33, 32, 33], 33, []],
  [[33, 32, 33], 34, ["blocker kube-apiserver at 33 on s1"]],
  [[33, 32, 31], 33, ["blocker kube-apiserver at 33 on s2"]],
])("k3s servers at %j going to 1.%i", (minors, target, expected) => {
  const nodes = minors.map((minor, index) =>
    rawNode(`s${index}`, { kubelet: `v1.${minor}.1+k3s1`, role: "control-plane" }),
  );
  expect(check({ server: "v1.33.1+k3s1", nodes, target })).toEqual(expected);
});
