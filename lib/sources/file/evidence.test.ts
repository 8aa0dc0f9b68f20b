import { describe, expect, test } from "vitest";
import { isResourceKind } from "@/lib/core/evidence/kind";
import { KIND_NAMES, KINDS } from "@/lib/core/evidence/registry";
import { rawComponentPod } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { NOW, read, refusalOf } from "./testing/read";
import { DESCRIPTION, json, list, NODES, WIDE, yaml } from "./testing/samples";

const dump = (...objects) => json(list(...NODES, ...objects));
const lacks = (text) => ({ state: "missing", items: [], cause: "no-input", reason: expect.stringContaining(text) });
const NONE = { state: "complete", items: [] };
const evidenceIn = async (files) => (await read(files)).capture.evidence;

const dns = rawPod("dns", { namespace: "kube-system", node: "cp-1" });
const web = rawPod("web", { node: "web-1" });
const proxy = rawComponentPod("kube-proxy", "web-1", "v1.31.0");
const shop = rawBudget("web");
const data = rawBudget("db", { namespace: "data" });
const NO_BUDGETS = json({ kind: "PodDisruptionBudgetList", items: [] });

test("nodes alone prove nothing else, and each gap says what would fill it", async () => {
  expect(await evidenceIn(dump())).toMatchObject({
    server: lacks("kubectl version, with its Server Version, or pass --control-plane"),
    componentPods: lacks("kubectl get pods -A"),
    pods: lacks("kubectl get pods -A"),
    budgets: lacks("skewboard collect"),
    daemonSets: lacks("kubectl get daemonsets"),
    apiServices: lacks("kubectl get apiservices"),
    deprecatedApis: lacks("skewboard collect"),
  });
});

test("pods cannot be judged on nodes from a table", async () => {
  const { componentPods, pods } = await evidenceIn([WIDE, json(list(dns, web, proxy))]);
  expect(componentPods.items).toHaveLength(1);
  expect(pods).toMatchObject(lacks("kubectl get nodes -o json"));
  expect((await evidenceIn([DESCRIPTION, json(list(dns, web))])).pods.items).toHaveLength(2);
});

test("tells of pods on nodes that the files lack", async () => {
  const { notices } = await read(dump(dns, rawPod("web", { node: "web-9" })));
  expect(notices).toEqual([expect.stringMatching(/1 node that the files lack.*web-9/)]);
});

test.each([
  ["those of one namespace", [dump(dns, web), json(list(shop))]],
  ["those of two namespaces in one list", [dump(), json(list(shop, data))]],
  ["one in a list that spans namespaces", [dump(dns, web, shop)]],
  ["two documents", [dump(), [shop, data].map(yaml).join("---\n")]],
])("nobody knows all budgets from %s", async (_, files) => {
  expect((await evidenceIn(files)).budgets).toMatchObject({ state: "partial", remedy: "vouch" });
});

test("kubectl's empty list is of no kind, even if the user vouches", async () => {
  expect((await read([dump(), json(list())], { complete: true })).capture.evidence.budgets.state).toBe("missing");
});

test("the user can vouch for the kinds that are in the files, and for no other", async () => {
  const { evidence } = (await read([dump(web), NO_BUDGETS], { complete: true })).capture;
  expect(evidence).toMatchObject({ pods: { state: "complete" }, budgets: NONE, daemonSets: lacks("daemonsets") });
});

test.each(KIND_NAMES.filter((name) => name !== "nodes" && isResourceKind(KINDS[name])))(
  "an empty typed list proves that there are no %s only if the user vouches",
  async (name) => {
    const { kind, apiVersions } = KINDS[name];
    const files = [dump(), json({ apiVersion: apiVersions[0], kind: `${kind}List`, items: [] })];
    expect((await evidenceIn(files))[name]).toMatchObject({ state: "missing", remedy: "vouch" });
    expect((await read(files, { complete: true })).capture.evidence[name]).toEqual(NONE);
  },
);

test("a dump is as old as its newest timestamp, and no newer than now", async () => {
  const readAt = async (blockedSince) => (await read(dump(rawBudget("web", { blockedSince })))).capture.capturedAt;
  expect(await readAt("2026-03-01T10:00:00Z")).toBe("2026-03-01T10:00:00.000Z");
  expect(await readAt("2031-01-01T00:00:00Z")).toBe(NOW.toISOString());
  expect((await read(WIDE)).capture.capturedAt).toBe(NOW.toISOString());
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
    expect((await read(output)).capture).toMatchObject({
      notices: [],
      capturedAt: "2026-12-24T09:30:00.000Z",
      evidence: { componentPods: NONE, pods: NONE, budgets: NONE, deprecatedApis: NONE },
    });
  });

  test("does not take a read that failed for none", async () => {
    const workloads = (await read(output.replace("# skewboard: all poddisruptionbudgets\n", ""))).capture.evidence;
    expect(workloads.budgets.state === "complete").toBe(false);
  });

  test("does not take the pages before a failure for all, even if the user vouches", async () => {
    const failed = output.replace("# skewboard: all poddisruptionbudgets\n", json(list(shop, data)));
    expect((await read(failed, { complete: true })).capture.evidence.budgets).toMatchObject({
      state: "partial",
      reason: expect.stringContaining("failed to read the disruption budgets"),
    });
  });

  test("says which permission a failed read takes, and keeps to kube-system where only that was read", async () => {
    const fallback = `# skewboard: failed pods\n${json(list(dns, proxy))}# skewboard: all pods in kube-system\n`;
    const { evidence } = (await read(output.replace("# skewboard: all pods\n", fallback), { complete: true })).capture;
    expect(evidence).toMatchObject({
      componentPods: { state: "complete", items: { length: 1 } },
      pods: { state: "partial", reason: expect.stringContaining("permission to list pods in all namespaces") },
    });
  });

  test("may quote text as Go does", async () => {
    const node = { ...NODES[0], status: { conditions: [{ type: "Ready", status: "False", message: "TEXT" }] } };
    const quoted = json(list(node)).replace("TEXT", () => String.raw`\a\v\x1b\U000e0001 \\x41 \"`);
    expect((await evidenceIn(quoted)).nodes.items[0].notReadyReason).toBe('\u0007\v\u001b\u{e0001} \\x41 "');
  });

  test("gives each deprecated API once", async () => {
    const series = (subresource) =>
      `apiserver_requested_deprecated_apis{group="batch",removed_release="1.25",resource="cronjobs",subresource="${subresource}",version="v1beta1"} 1\n`;
    const workloads = (await read(output.replace("process_", `${series("")}${series("status")}process_`))).capture
      .evidence;
    expect(workloads.deprecatedApis.items).toEqual([
      {
        group: "batch",
        version: "v1beta1",
        resource: "cronjobs",
        removedRelease: "1.25",
        since: "2026-09-21T14:13:20.000Z",
      },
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
