import { expect, test } from "vitest";
import { NAMESPACES } from "@/lib/core/evidence/kinds/namespaces";
import { PODS } from "@/lib/core/evidence/kinds/pods";
import { LIMIT_RANGES, RESOURCE_QUOTAS } from "@/lib/core/evidence/kinds/quotas";
import { DEPLOYMENTS } from "@/lib/core/evidence/kinds/workloads";
import { complete } from "@/lib/core/model/evidence";
import { FORBIDDEN, listed, situationOf } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { rawPod } from "@/lib/testing/pods";
import { outcomeOf } from "../outcome-of";
import { podRefused } from "./pod-refused";

const ENFORCE = "pod-security.kubernetes.io/enforce";
const metadata = { namespace: "shop", name: "team" };
const BLOCKED = ["blocker shop/web on a"];
const GKE = { server: "v1.34.3-gke.1", nodes: [rawNode("a", { labels: { "cloud.google.com/gke-nodepool": "main" } })] };

function run(pods, { labels = {}, quota = null, evidence = {}, ...cluster } = {}) {
  const all = {
    pods: listed(PODS, pods),
    namespaces: listed(NAMESPACES, [{ metadata: { name: "shop", labels } }]),
    resourceQuotas: listed(RESOURCE_QUOTAS, quota ? [{ metadata, ...quota }] : []),
    ...evidence,
  };
  return outcomeOf(podRefused, situationOf({ target: 35, ...cluster, evidence: all }));
}
const check = (...args) => digest(run(...args));
const onHost = (options = {}) => rawPod("web", { spec: { hostNetwork: true }, ...options });
const baseline = { labels: { [ENFORCE]: "baseline" } };

test.each([
  ["ReplicaSet/web", {}, BLOCKED],
  ["Job/web", {}, ["confirm shop/web on a"]],
  [null, {}, []],
  ["DaemonSet/web", {}, []],
  ["DaemonSet/web", GKE, BLOCKED],
  ["ReplicaSet/web", { drained: ["b"] }, []],
])("a refused pod counts only if %s must make it again (%#)", (owner, cluster, expected) => {
  expect(check([onHost({ owner })], { ...baseline, ...cluster })).toEqual(expected);
});

test("a control that the target brings is dated, and pinning the version clears it", () => {
  const containers = [{ name: "main", livenessProbe: { httpGet: { host: "localhost" } } }];
  const pods = [rawPod("web", { spec: { containers } })];
  const from33 = { server: "v1.33.1", target: 34, drained: ["a"] };
  const outcome = run(pods, { ...baseline, ...from33 });
  expect(digest(outcome)).toEqual(["blocker shop/web at 34 on a"]);
  expect(outcome.findings[0].fix).toContain(`${ENFORCE}-version=v1.33`);
  expect(run(pods, { ...baseline, ...from33, server: null }).findings[0].fix).toContain(`${ENFORCE}-version=v1.33`);
  expect(check(pods, { labels: { ...baseline.labels, [`${ENFORCE}-version`]: "v1.33" }, ...from33 })).toEqual([]);
});

test("a template that meets the level leaves a doubt", () => {
  const pod = onHost({ owner: "ReplicaSet/web-1f", labels: { "pod-template-hash": "1f" } });
  const withTemplate = (spec) => ({
    ...baseline,
    evidence: {
      deployments: listed(DEPLOYMENTS, [{ metadata: { ...metadata, name: "web" }, spec: { template: { spec } } }]),
    },
  });
  expect(check([pod], withTemplate({}))).toEqual(["confirm shop/web on a"]);
  expect(check([pod], withTemplate({ hostNetwork: true }))).toEqual(BLOCKED);
});

test("an old snapshot's pods are not passed in a namespace that enforces a level", () => {
  const pods = complete(listed(PODS, [onHost()]).items.map(({ admission, ...rest }) => rest));
  expect(check([], { ...baseline, evidence: { pods } })).toEqual(["no-input"]);
  expect(check([], { evidence: { pods } })).toEqual([]);
});

test("quotas are asked for only where a pod must be made again", () => {
  const evidence = { resourceQuotas: FORBIDDEN };
  expect(check([rawPod("web")], { evidence })).toEqual(["failed"]);
  expect(check([rawPod("web", { owner: null })], { evidence })).toEqual([]);
});

test.each([
  ["is exactly full", { cpu: "1" }, { cpu: "1" }, []],
  ["is exceeded", { "requests.cpu": "900m" }, { "requests.cpu": "1" }, ["blocker shop/team on a"]],
  ["has not been counted yet", { pods: "0" }, {}, ["blocker shop/team on a"]],
  ["is exceeded in what pods do not use", { services: "1" }, { services: "4" }, []],
  ["limits what the pod leaves unset", { "limits.memory": "1Gi" }, {}, BLOCKED],
])("a quota that %s", (_, hard, used, expected) => {
  expect(check([rawPod("web", { cpu: "1" })], { quota: { spec: { hard }, status: { used } } })).toEqual(expected);
});

test("an excess that a Job holds is a doubt", () => {
  const pods = [rawPod("web"), rawPod("night", { owner: "Job/night", node: "elsewhere" })];
  expect(check(pods, { quota: { spec: { hard: { pods: "1" } } } })).toEqual(["confirm shop/team on a"]);
});

test("a LimitRange's defaults are charged", () => {
  const limits = [{ type: "Container", default: { memory: "2Gi" } }];
  const evidence = { limitRanges: listed(LIMIT_RANGES, [{ metadata, spec: { limits } }]) };
  const under = (memory) => run([rawPod("web")], { quota: { spec: { hard: { "limits.memory": memory } } }, evidence });
  expect(under("2Gi").findings).toEqual([]);
  expect(under("1Gi").findings[0].fix).toContain("limits.memory=2048Mi");
});

test.each([
  [{ type: "Container", max: { cpu: "1" } }, {}, BLOCKED],
  [
    { type: "Container", max: { cpu: "1" } },
    { annotations: { "kubernetes.io/limit-ranger": "set" } },
    ["confirm shop/web on a"],
  ],
  [{ type: "Container", max: { cpu: "2" } }, {}, []],
  [{ type: "PersistentVolumeClaim", min: { storage: "1Gi" } }, {}, []],
])("a pod with a limit of 2 CPU, under the LimitRange %j, with %j", (bounds, marks, expected) => {
  const containers = [{ name: "main", resources: { requests: { cpu: "1" }, limits: { cpu: "2" } } }];
  const evidence = { limitRanges: listed(LIMIT_RANGES, [{ metadata, spec: { limits: [bounds] } }]) };
  expect(check([rawPod("web", { spec: { containers }, ...marks })], { evidence })).toEqual(expected);
});

test("GKE needs a quota for a critical pod outside kube-system", () => {
  const spec = { priorityClassName: "system-cluster-critical" };
  const pods = [rawPod("web", { spec })];
  const matchExpressions = [{ scopeName: "PriorityClass", operator: "In", values: [spec.priorityClassName] }];
  const hard = { pods: "10" };
  expect(check(pods, GKE)).toEqual(BLOCKED);
  expect(check(pods, { ...GKE, quota: { spec: { hard } } })).toEqual(BLOCKED);
  expect(check(pods, { ...GKE, quota: { spec: { hard, scopeSelector: { matchExpressions } } } })).toEqual([]);
  expect(check(pods, { ...GKE, evidence: { resourceQuotas: FORBIDDEN } })).toEqual(["failed"]);
  expect(check([rawPod("web", { spec, namespace: "kube-system" })], GKE)).toEqual([]);
  expect(check(pods)).toEqual([]);
});
