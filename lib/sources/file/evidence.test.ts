import { describe, expect, test } from "vitest";
import { rawComponentPod } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { NOW, read, refusalOf } from "./testing/read";
import { DESCRIPTION, json, list, NODES, WIDE } from "./testing/samples";

const dump = (...objects) => json(list(...NODES, ...objects));
const lacks = (text) => ({ ok: false, cause: "no-input", reason: expect.stringContaining(text) });
const NONE = { ok: true, value: [] };

const dns = rawPod("dns", { namespace: "kube-system", node: "cp-1" });
const web = rawPod("web", { node: "web-1" });
const proxy = rawComponentPod("kube-proxy", "web-1", "v1.31.0");
const apiServer = rawComponentPod("kube-apiserver", "cp-1", "v1.33.5");

test("nodes alone prove nothing else, and each gap says what would fill it", async () => {
  expect(await read(dump())).toMatchObject({
    server: lacks("kubectl version, with its Server Version, or pass --control-plane"),
    kubeProxyPods: lacks("kubectl get pods -A"),
    controlPlanePods: lacks("kubectl get pods -A"),
    workloads: {
      pods: lacks("kubectl get pods -A"),
      budgets: lacks("collect command"),
      daemonSets: lacks("kubectl get daemonsets"),
      apiServices: lacks("kubectl get apiservices"),
      deprecatedApis: lacks("collect command"),
    },
  });
});

test.each([
  ["another namespace", [web], { proxy: false, controlPlane: false, drains: false }],
  ["kube-proxy alone", [proxy], { proxy: true, controlPlane: false, drains: false }],
  ["the control plane alone", [apiServer], { proxy: false, controlPlane: true, drains: false }],
  ["kube-system", [dns, proxy], { proxy: true, controlPlane: true, drains: false }],
  ["every namespace", [dns, web], { proxy: true, controlPlane: true, drains: true }],
  [
    "fewer namespaces than the budgets count pods in",
    [dns, web, rawBudget("db", { namespace: "data" })],
    { proxy: true, controlPlane: true, drains: false },
  ],
])("the pods of %s", async (_, objects, expected) => {
  const { kubeProxyPods, controlPlanePods, workloads } = await read(dump(...objects));
  expect({ proxy: kubeProxyPods.ok, controlPlane: controlPlanePods.ok, drains: workloads.pods.ok }).toEqual(expected);
});

test("pods cannot be judged on nodes from a table", async () => {
  const { kubeProxyPods, workloads } = await read([WIDE, json(list(dns, web, proxy))]);
  expect(kubeProxyPods.value).toHaveLength(1);
  expect(workloads.pods).toEqual(lacks("kubectl get nodes -o json"));
  expect((await read([DESCRIPTION, json(list(dns, web))])).workloads.pods.ok).toBe(true);
});

test("tells of pods on nodes that the files lack", async () => {
  const { notices } = await read(dump(dns, rawPod("web", { node: "web-9" })));
  expect(notices).toEqual([expect.stringMatching(/1 node that the files lack.*web-9/)]);
});

test.each([
  ["kubectl's empty list", [dump(dns, web), json(list())], false],
  ["the server's empty list", [dump(), json({ kind: "PodDisruptionBudgetList", items: [] })], true],
  ["those of one namespace", [dump(dns, web), json(list(rawBudget("web")))], false],
  ["those of two", [dump(), json(list(rawBudget("web"), rawBudget("db", { namespace: "data" })))], true],
  ["one in a list that spans namespaces", [dump(dns, web, rawBudget("web"))], true],
])("whether all budgets are known from %s", async (_, files, expected) => {
  expect((await read(files)).workloads.budgets.ok).toBe(expected);
});

test("a dump is as old as its newest timestamp, and no newer than now", async () => {
  const readAt = async (blockedSince) => (await read(dump(rawBudget("web", { blockedSince })))).workloads.readAt;
  expect(await readAt("2026-03-01T10:00:00Z")).toBe("2026-03-01T10:00:00.000Z");
  expect(await readAt("2031-01-01T00:00:00Z")).toBe(NOW.toISOString());
  expect((await read(WIDE)).workloads.readAt).toBe(NOW.toISOString());
});

describe("the collect command's output", () => {
  const empty = json(list());
  const output = [
    "# skewboard: begin 2026-12-24T09:30:00Z\n",
    `${dump()}# skewboard: all nodes\n`,
    ...["pods", "poddisruptionbudgets", "daemonsets", "apiservices"].map(
      (kind) => `${empty}# skewboard: all ${kind}\n`,
    ),
    "process_start_time_seconds 1.79e+09\n# skewboard: all metrics\n",
    "# skewboard: end\n",
  ].join("");

  test("proves that there are none", async () => {
    expect(await read(output)).toMatchObject({
      notices: [],
      kubeProxyPods: NONE,
      workloads: { readAt: "2026-12-24T09:30:00.000Z", pods: NONE, budgets: NONE, deprecatedApis: NONE },
    });
  });

  test("does not take a read that failed for none", async () => {
    const { workloads } = await read(output.replace("# skewboard: all poddisruptionbudgets\n", ""));
    expect(workloads.budgets.ok).toBe(false);
  });

  test("gives each deprecated API once", async () => {
    const series = (subresource) =>
      `apiserver_requested_deprecated_apis{group="batch",removed_release="1.25",resource="cronjobs",subresource="${subresource}",version="v1beta1"} 1\n`;
    const { workloads } = await read(output.replace("process_", `${series("")}${series("status")}process_`));
    expect(workloads.deprecatedApis.value).toEqual([
      { group: "batch", version: "v1beta1", resource: "cronjobs", removedRelease: "1.25" },
    ]);
  });

  test.each([
    ["# skewboard: end\n", "its end is missing"],
    ["# skewboard: begin 2026-12-24T09:30:00Z\n", "the start of the collect command's output is missing"],
    ["# skewboard: all nodes\n", "could not list the nodes"],
  ])("is refused without %j", async (line, message) => {
    expect((await refusalOf(output.replace(line, ""))).message).toContain(message);
  });
});
