import { describe, expect, test } from "vitest";
import { complete, missing } from "@/lib/core/model/evidence";
import { REVIEWED_UP_TO } from "@/lib/core/reference/release-notes";
import { RULES } from "@/lib/core/rules/registry";
import { needsOnlyNodes } from "@/lib/core/rules/rule";
import { criteriaOf, FORBIDDEN, nodesAt, readinessFor } from "@/lib/testing/clusters";
import { rawComponentPod, rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { toBudget, toPod } from "@/lib/testing/records";
import { kindsNeeded } from "./examine";
import { readinessSchema } from "./schema";

const stuckOn = (node) => ({
  pods: complete([toPod(rawPod("web-0", { node }))]),
  budgets: complete([toBudget(rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] }))]),
});
const outline = ({ plan }) => plan.map((step) => `${step.rule ?? step.nodes ?? step.action} ${step.to ?? "fix"}`);

describe("the verdict", () => {
  test("a healthy cluster is ready, and every rule is accounted for", () => {
    const readiness = readinessSchema.parse(readinessFor());
    expect(readiness).toMatchObject({
      verdict: "ready",
      current: "1.34",
      target: "1.35",
      maxTarget: "1.37",
      summary: "Ready for 1.35.",
    });
    const told = [...readiness.passed, ...[...readiness.notChecked, ...readiness.findings].map(({ rule }) => rule)];
    expect(new Set(told)).toEqual(new Set(RULES.map(({ id }) => id)));
  });

  test("a target above maxTarget is blocked, and the plan clears it", () => {
    const nodes = [rawNode("old", { kubelet: "v1.32.0", pool: "batch" }), ...nodesAt(34)];
    expect(readinessFor({ nodes, target: 35 })).toMatchObject({ verdict: "ready", maxTarget: "1.35" });
    const readiness = readinessFor({ nodes, target: 36 });
    expect(readiness).toMatchObject({
      verdict: "blocked",
      summary: "Blocked for 1.36: 1 thing must be fixed first, which the plan does (Kubelet outside skew).",
      drains: { "fewest-drains": 3, lockstep: 5 },
    });
    expect(readiness.findings[0]).toMatchObject({
      rule: "kubelet-skew",
      resolvedByPlan: true,
      at: "1.36",
      pools: ["batch"],
      blocks: "control-plane",
    });
  });

  test("kube-proxy bounds maxTarget too", () => {
    const readiness = readinessFor({ pods: [rawComponentPod("kube-proxy", "a", "v1.31.0")] });
    expect(readiness).toMatchObject({
      verdict: "blocked",
      maxTarget: "1.34",
      summary: "Blocked for 1.35: 1 thing must be fixed first, which the plan does (kube-proxy outside skew).",
    });
    expect(outline(readiness).slice(0, 2)).toEqual(["kube-proxy 1.34", "control-plane 1.35"]);
  });

  test.each([
    ["forbidden pods in kube-system", { pods: FORBIDDEN }, "Unknown: kubelet versions allow 1.35, but"],
    [
      "forbidden budgets",
      { evidence: { budgets: FORBIDDEN } },
      "Unknown: kubelet versions allow 1.35, but 1 rule could not be checked.",
    ],
    [
      "no APIs in a file, where the target removes some",
      { server: "v1.33.1", nodes: nodesAt(33), evidence: { servedApis: missing("no-input", "Add it.") } },
      "Unknown: kubelet versions allow 1.34, but",
    ],
    [
      "an unreadable kubelet",
      { nodes: [rawNode("a", { kubelet: "fake" }), ...nodesAt(34)] },
      "Unknown: nothing is known to block 1.35",
    ],
    ["no control plane", { server: null, target: 35 }, "without the control plane's version"],
    ["stale data", { state: "stale" }, "stopped answering"],
    ["stale data, nodes only", { state: "stale", nodesOnly: true }, "stopped answering"],
    [
      "a finding to confirm",
      { server: `v1.${REVIEWED_UP_TO}.0`, nodes: nodesAt(REVIEWED_UP_TO) },
      "1 thing must be confirmed first (Release not known)",
    ],
  ])("%s makes it unknown, and it says what would settle it", (_, options, summary) => {
    const readiness = readinessFor(options);
    expect(readiness.verdict).toBe("unknown");
    expect(readiness.summary).toContain(summary);
    expect(readiness.toSettle).not.toEqual([]);
  });

  test("the sentence claims no more of the versions than the rules saw", () => {
    const evidence = { budgets: FORBIDDEN };
    const pods = ["a", "b"].map((node) => rawComponentPod("kube-proxy", node, "v1.34.3"));
    expect(readinessFor({ evidence }).summary).toMatch(/^Unknown: kubelet versions allow 1\.35, but/);
    expect(readinessFor({ evidence, pods }).summary).toMatch(/^Unknown: versions allow 1\.35, but/);
    expect(readinessFor({ evidence, pods, criteria: { skip: ["kube-proxy-skew"] } }).summary).toMatch(
      /^Unknown: kubelet versions/,
    );
    expect(readinessFor({ evidence, criteria: { skip: ["kubelet-skew"] } }).summary).toMatch(
      /^Unknown: nothing is known/,
    );
  });

  test("a rule with a finding is never also said not to apply", () => {
    const nodes = [rawNode("a", { os: "Ubuntu 20.04.6 LTS" }), rawNode("b", { os: "Talos (v1.12.5)" })];
    const { findings, notChecked } = readinessFor({ nodes });
    expect(findings).toContainEqual(expect.objectContaining({ rule: "os-eol" }));
    expect(notChecked).toContainEqual(expect.objectContaining({ rule: "os-eol", cause: "no-input", decisive: false }));
  });

  test("a blocker outranks what is unknown", () => {
    expect(readinessFor({ nodes: nodesAt(30, 34), pods: FORBIDDEN, state: "stale" }).verdict).toBe("blocked");
  });

  test("a rule that cannot block changes nothing by failing", () => {
    expect(readinessFor({ evidence: { apiServices: FORBIDDEN } }).verdict).toBe("ready");
  });

  test("nodes-only and skips are listed, and named in the sentence", () => {
    const options = { pods: FORBIDDEN, evidence: stuckOn("a") };
    const beyondNodes = RULES.filter((rule) => !needsOnlyNodes(rule)).length;
    expect(readinessFor({ ...options, nodesOnly: true }).summary).toBe(
      `Ready for 1.35, with ${beyondNodes} rules skipped.`,
    );
    const skipped = readinessFor({ ...options, criteria: { skip: ["drain-blocked"] } });
    expect(skipped.notChecked).toContainEqual(expect.objectContaining({ rule: "drain-blocked", cause: "skipped" }));
    expect(skipped.verdict).toBe("unknown");
  });

  test("a skip that leads past maxTarget says so", () => {
    const pods = [rawComponentPod("kube-proxy", "a", "v1.31.0")];
    expect(readinessFor({ pods, nodesOnly: true }).summary).toContain("although skew allows only 1.34");
  });

  test("an evicted pod left behind does not hide a budget with no room", () => {
    const pods = [rawPod("web-0"), rawPod("web-1", { phase: "Failed", ready: false })].map(toPod);
    const budget = toBudget(rawBudget("web", { spec: { minAvailable: 1 }, counts: [1, 1, 2] }));
    expect(readinessFor({ evidence: { pods: complete(pods), budgets: complete([budget]) } }).verdict).toBe("blocked");
  });

  test.each([
    ["eks.amazonaws.com/nodegroup", "ready"],
    ["alpha.eksctl.io/nodegroup-name", "unknown"],
  ])("cgroup v1 in a pool with %s is %s", (label, verdict) => {
    const nodes = [rawNode("a", { kubelet: "v1.34.3-eks-1", os: "Ubuntu 20.04.6 LTS", labels: { [label]: "web" } })];
    expect(readinessFor({ server: "v1.34.3-eks-1", nodes }).verdict).toBe(verdict);
  });

  test("while API servers differ, next is the newest one's minor", () => {
    const readiness = readinessFor({
      nodes: nodesAt(32, 33),
      pods: [rawComponentPod("kube-apiserver", "n33", "v1.33.0")],
    });
    expect(readiness).toMatchObject({ current: "1.33", target: "1.34", strategy: "lockstep" });
  });

  test("a lower target judges the cluster as it is", () => {
    expect(readinessFor({ target: 30 })).toMatchObject({ target: "1.34", plan: [] });
  });

  test("an assumed control plane stays labelled", () => {
    expect(readinessFor({ server: "v1.34 (assumed)" }).summary).toBe(
      "Ready for 1.35, assuming that the control plane is at 1.34.",
    );
  });
});

describe("the plan", () => {
  test("puts a fix before the point of no return, even if it blocks only the last step", () => {
    const nodes = ["a", "b"].map((name) => rawNode(name, { labels: { agentpool: name } }));
    expect(outline(readinessFor({ nodes, evidence: stuckOn("b") }))).toEqual([
      "drain-blocked fix",
      "control-plane 1.35",
      "a 1.35",
      "b 1.35",
    ]);
  });

  test("puts it before the control plane where nodes follow by themselves", () => {
    const nodes = ["a", "b"].map((name) => rawNode(name, { pool: name }));
    expect(outline(readinessFor({ nodes, evidence: stuckOn("b") }))[0]).toBe("drain-blocked fix");
  });

  test("a budget on nodes that are not drained is no blocker", () => {
    expect(readinessFor({ nodes: nodesAt(33, 34), target: "current", evidence: stuckOn("n34") }).verdict).toBe("ready");
    expect(readinessFor({ nodes: nodesAt(33, 34), target: "current", evidence: stuckOn("n33") }).verdict).toBe(
      "blocked",
    );
  });

  test("does not drain a single node, and states the downtime", () => {
    const readiness = readinessFor({ nodes: [rawNode("a")], evidence: stuckOn("a") });
    expect(readiness).toMatchObject({ verdict: "ready", drains: { lockstep: 0 } });
    expect(readiness.plan.at(-1).title).toContain("downtime");
  });
});

test("the lowest versions compare as numbers, and runtimes by kind", () => {
  const nodes = [
    rawNode("a", { kernel: "5.15.0", runtime: "cri-o://1.34.1" }),
    rawNode("b", { kernel: "5.4.0", kubelet: "v1.33.10" }),
  ];
  expect(readinessFor({ nodes }).lowest.map(({ raw }) => raw)).toEqual([
    "v1.33.10",
    "5.4.0",
    "cri-o://1.34.1",
    "containerd://2.3.7",
  ]);
});

test.each([
  [{ nodesOnly: true }, [], []],
  [
    { nodesOnly: false },
    RULES.map(({ id }) => id).filter((id) => id !== "removed-api"),
    ["servedApis", "apiWriters", "deprecatedApis", "apiRequestCounts"],
  ],
  [{ nodesOnly: false }, RULES.map(({ id }) => id).filter((id) => id !== "daemonset-coverage"), ["daemonSets", "pods"]],
])("only what the rules in use need is read (%#)", (question, skip, kinds) => {
  expect(kindsNeeded(question, criteriaOf({ skip }))).toEqual(kinds);
});

test("a finding keeps its id while its nodes and its wording change", () => {
  const idsFor = (nodes, target) =>
    readinessFor({ nodes, target })
      .findings.filter(({ rule }) => rule === "kubelet-skew")
      .map(({ id }) => id);
  const another = rawNode("other", { kubelet: "v1.31.9" });
  expect(idsFor(nodesAt(31, 34), 35)).toEqual(["kubelet-skew:kubelet 1.31"]);
  expect(idsFor([...nodesAt(31, 34), another], 36)).toEqual(["kubelet-skew:kubelet 1.31"]);
});
