import { expect, test } from "vitest";
import { UNAVAILABLE_BUDGETS } from "@/lib/core/evidence/kinds/kruise";
import { VALIDATING_WEBHOOKS } from "@/lib/core/evidence/kinds/webhooks";
import { complete, missing, partial } from "@/lib/core/model/evidence";
import { FORBIDDEN, listed, NOW, readinessFor, situationOf } from "@/lib/testing/clusters";
import { KRUISE_MANAGER, unavailableBudget } from "@/lib/testing/kruise";
import { rawNode } from "@/lib/testing/objects";
import { ownedBudget, ownedPod } from "@/lib/testing/operators";
import { digest } from "@/lib/testing/outcomes";
import { type BudgetOptions, type PodOptions, rawBudget, rawPod } from "@/lib/testing/pods";
import { toBudget, toPod } from "@/lib/testing/records";
import { outcomeOf } from "../outcome-of";
import { drainBlocked } from "./drain-blocked";

const minutesAgo = (minutes: number) => new Date(Date.parse(NOW) - minutes * 60_000).toISOString();
const NEVER: BudgetOptions = { spec: { maxUnavailable: 0 }, counts: [3, 3, 3] };

function check(budgets: Record<string, BudgetOptions>, pods: PodOptions[] = [{}], drained = ["a", "b"]) {
  const evidence = {
    budgets: complete(Object.entries(budgets).map(([name, budget]) => toBudget(rawBudget(name, budget)))),
    pods: complete(pods.map((pod, index) => toPod(rawPod(`web-${index}`, pod)))),
  };
  return outcomeOf(drainBlocked, situationOf({ target: 35, drained, evidence }));
}

test.each<[string, string, BudgetOptions]>([
  ["maxUnavailable 0", "blocker", NEVER],
  ["maxUnavailable 0%", "blocker", { spec: { maxUnavailable: "0%" }, counts: [3, 3, 3] }],
  ["minAvailable 100%", "blocker", { spec: { minAvailable: "100%" }, counts: [3, 3, 3] }],
  ["a percentage that rounds up to every replica", "blocker", { spec: { minAvailable: "70%" }, counts: [3, 3, 3] }],
  ["minAvailable at the replica count", "blocker", { spec: { minAvailable: 3 }, counts: [2, 3, 3] }],
  [
    "a new budget that its one pod cannot meet",
    "blocker",
    { spec: { minAvailable: 1 }, counts: [0, 0, 0], unobserved: true },
  ],
  ["pods that the controller cannot count", "blocker", { counts: [1, 0, 0] }],
  ["nothing allowed for 15 minutes", "blocker", { counts: [2, 2, 3], blockedSince: minutesAgo(15) }],
  ["nothing allowed for 14 minutes", "warning", { counts: [2, 2, 3], blockedSince: minutesAgo(14) }],
  ["a rollout under a small percentage", "warning", { spec: { maxUnavailable: "1%" }, counts: [2, 2, 3] }],
  ["a rollout under minAvailable", "warning", { spec: { minAvailable: 2 }, counts: [2, 2, 3] }],
  ["a status that is catching up", "warning", { unobserved: true }],
])("%s is a %s", (_, severity, budget) => {
  expect(digest(check({ web: budget }))).toEqual([`${severity} shop/web on a`]);
});

test("overlapping budgets are one blocker that names them all", () => {
  const outcome = check({ web: {}, all: {} }, [{}, { node: "b" }]);
  expect(digest(outcome)).toEqual(["blocker shop/all+shop/web on a,b"]);
  expect(outcome.findings[0]?.message).toContain("shop/all and shop/web");
});

test("a waiver of one budget does not hide its overlap with a second", () => {
  const verdictWith = (...names: string[]) =>
    readinessFor({
      criteria: { waivers: [{ rule: "drain-blocked", subject: "shop/all", reason: "Its operator moves it." }] },
      evidence: {
        budgets: complete(names.map((name) => toBudget(rawBudget(name, NEVER)))),
        pods: complete([toPod(rawPod("web-0"))]),
      },
    }).verdict;
  expect([verdictWith("all"), verdictWith("all", "web")]).toEqual(["ready", "blocked"]);
});

test("a budget over a Job's pods blocks before the controller has seen it, unless it needs no scale", () => {
  const pods = [{ owner: "Job/import" }, { owner: "Job/import" }];
  const [finding] = check({ web: { unobserved: true } }, pods).findings;
  expect(finding).toMatchObject({ severity: "blocker", message: expect.stringContaining("the Job import") });
  expect(digest(check({ web: { spec: { minAvailable: 1 }, counts: [2, 1, 2] } }, pods))).toEqual([]);
});

test.each<[string, string, BudgetOptions]>([
  ["maxUnavailable 0", "blocker", NEVER],
  ["a count that the controller made", "blocker", { spec: { minAvailable: 3 }, counts: [3, 3, 3] }],
  ["a count that would need every pod", "warning", { spec: { minAvailable: 1 }, unobserved: true }],
])("with only some of the pods, %s is a %s", (_, severity, budget) => {
  const evidence = {
    budgets: complete([toBudget(rawBudget("web", budget))]),
    pods: partial([toPod(rawPod("web-0"))], "Some pods."),
  };
  expect(digest(outcomeOf(drainBlocked, situationOf({ target: 35, evidence })))).toEqual([
    `${severity} shop/web on a`,
    "no-input",
  ]);
});

test("only nodes that the plan drains count", () => {
  expect(digest(check({ web: NEVER }, [{ node: "a" }], ["b"]))).toEqual([]);
  expect(digest(check({ web: NEVER }, [{ node: "a" }, { node: "b" }], ["b"]))).toEqual(["blocker shop/web on b"]);
});

test.each<PodOptions>([
  { owner: "DaemonSet/agent" },
  { annotations: { "kubernetes.io/config.mirror": "1" } },
  { phase: "Succeeded" },
  { namespace: "other" },
])("a pod with %j is not held", (pod) => {
  expect(digest(check({ web: NEVER }, [pod]))).toEqual([]);
});

test("missing evidence is a gap only where it could matter", () => {
  const some = complete([toBudget(rawBudget("web"))]);
  const gap = (evidence: object, target = 35) => outcomeOf(drainBlocked, situationOf({ target, evidence })).gap;
  expect(gap({ pods: FORBIDDEN, budgets: FORBIDDEN }, 34)?.cause).toBe("not-applicable");
  // KubeVirt refuses evictions with no budget, so the pods always matter.
  expect(gap({ pods: FORBIDDEN })?.cause).toBe("failed");
  expect(
    gap({ longhornVolumes: FORBIDDEN, virtualMachineInstances: FORBIDDEN, nodeClaims: FORBIDDEN }),
  ).toBeUndefined();
  expect(gap({ pods: FORBIDDEN, budgets: some })).toMatchObject({ cause: "failed", reason: FORBIDDEN.reason });
  expect(gap({ pods: FORBIDDEN, budgets: missing("no-input", "No budgets.") })).toMatchObject({
    cause: "failed",
    reason: `No budgets. ${FORBIDDEN.reason}`,
  });
});

const THREE: PodOptions[] = [{}, {}, {}];

test.each<[BudgetOptions, PodOptions[], string]>([
  [NEVER, THREE, "Set maxUnavailable: 1."],
  [{ spec: { maxUnavailable: 0 }, counts: [2, 3, 3] }, THREE, "Set maxUnavailable: 2."],
  [{ spec: { minAvailable: 5 }, counts: [3, 5, 3] }, THREE, "Set minAvailable: 2, or run 6 healthy replicas."],
  [{ spec: { minAvailable: "80%" }, counts: [3, 3, 3] }, THREE, "Set minAvailable: 2, or run 5 healthy replicas."],
  [{ spec: { minAvailable: "100%" }, counts: [3, 3, 3] }, THREE, "Set minAvailable: 2."],
  [
    { counts: [1, 2, 3], blockedSince: minutesAgo(60) },
    [{}, { ready: false }, { ready: false }],
    "Get 2 more replicas ready (see web-1 and web-2). Set maxUnavailable: 3 to accept fewer instead.",
  ],
])("the fix of %j gives its amounts", (budget, pods, fix) => {
  expect(check({ web: budget }, pods).findings.map((finding) => finding.fix)).toEqual([fix]);
});

test.each([
  [2, "warning"],
  [60, "confirm"],
])("a budget that has just run out over a pod that started %i minutes ago is a %s", (minutes, severity) => {
  const pods = [{}, {}, { ready: false, startedAt: minutesAgo(minutes) }];
  const outcome = check({ web: { counts: [2, 2, 3], blockedSince: minutesAgo(1) } }, pods);
  expect(digest(outcome)).toEqual([`${severity} shop/web on a`]);
});

function judge(budgets: object[], pods: object[], options: { pool?: string; grace?: string } = {}) {
  const evidence = {
    budgets: complete(budgets.map(toBudget)),
    pods: complete(pods.map(toPod)),
    nodeClaims: complete([{ nodeName: "a", terminationGracePeriod: options.grace ?? null }]),
  };
  const nodes = [rawNode("a", { pool: options.pool }), rawNode("b")];
  return outcomeOf(drainBlocked, situationOf({ target: 35, nodes, evidence }));
}

test("a replica that is Unschedulable is no passing rollout", () => {
  const conditions = [{ type: "PodScheduled", status: "False", message: "0/2 nodes: 2 Insufficient cpu." }];
  const pending = { ...rawPod("web-2", { node: "", cpu: "3" }), status: { phase: "Pending", conditions } };
  const evidence = {
    budgets: complete([toBudget(rawBudget("web", { counts: [2, 2, 3], blockedSince: minutesAgo(1) }))]),
    pods: complete([rawPod("web-0", { cpu: "3" }), rawPod("web-1", { node: "b", cpu: "3" }), pending].map(toPod)),
  };
  const nodes = ["a", "b"].map((name) => rawNode(name, { allocatable: { cpu: "4", memory: "8Gi", pods: "110" } }));
  expect(readinessFor({ nodes, evidence }).verdict).not.toBe("ready");
});

test("the pod of a DaemonSet of another group is evicted like any other, and cannot be scaled", () => {
  const pod = ownedPod("agent-0", "apps.kruise.io/v1alpha1/DaemonSet/agent", "example.com/agent:1");
  const { findings } = judge([rawBudget("web", { spec: { minAvailable: 1 }, counts: [1, 1, 1] })], [pod]);
  expect(findings).toMatchObject([{ severity: "blocker", fix: "Set minAvailable: 0." }]);
});

test.each([
  ["example.com/v1/Widget/one", "confirm"],
  ["postgres-operator.crunchydata.com/v1beta1/PostgresCluster/one", "blocker"],
  ["apps/v1/StatefulSet/one", "blocker"],
])("a budget of zero that %s owns is a %s, and is not to be edited", (owner, severity) => {
  const { findings } = judge([ownedBudget("web", owner, { app: "web" }, NEVER)], [rawPod("web-0")]);
  expect(findings).toMatchObject([{ severity, fix: expect.stringContaining("leave the budget itself alone") }]);
  expect(findings[0]?.action).not.toContain("loosen");
});

test("of two budgets that overlap, an operator's is the one that stays", () => {
  const budgets = [ownedBudget("its", "example.com/v1/Widget/one", {}, {}), rawBudget("mine")];
  expect(judge(budgets, [rawPod("web-0")]).findings[0]?.fix).toMatch(/^Delete mine,.* under its alone\.$/);
});

test.each<[PodOptions, string[], string[]]>([
  [{ phase: "Pending", ready: false }, [], ["blocker shop/web on a"]],
  [{ owner: "DaemonSet/agent" }, [], ["blocker shop/web on a"]],
  [{ spec: { tolerations: [{ operator: "Exists" }] } }, ["blocker shop/web on a"], []],
])("Karpenter and kubectl differ over a pod with %j", (options, underKubectl, underKarpenter) => {
  const objects = [[rawBudget("web", NEVER)], [rawPod("web-0", options)]] as const;
  const under = (pool?: string) => digest(judge([...objects[0]], [...objects[1]], { pool }));
  expect([under(), under("general")]).toEqual([underKubectl, underKarpenter]);
});

test("a NodeClaim's grace period overrides a budget", () => {
  const outcome = judge([rawBudget("web", NEVER)], [rawPod("web-0")], { pool: "general", grace: "1h" });
  expect(outcome.findings).toMatchObject([{ severity: "warning", message: expect.stringContaining("of 1h") }]);
});

test.each([
  ["is still starting", { state: { waiting: { reason: "ContainerCreating" } } }, /^warning/],
  ["cannot pull its image", { state: { waiting: { reason: "ImagePullBackOff" } } }, /^confirm .*show ImagePullBackOff/],
  ["lacks a Secret", { state: { waiting: { reason: "CreateContainerConfigError" } } }, /^confirm/],
  ["keeps crashing", { restartCount: 4, state: { running: {} } }, /^confirm .*show CrashLoopBackOff/],
])("a budget that has just run out, whose new pod %s", (_, container, expected) => {
  const pod = rawPod("web-1", { ready: false, startedAt: minutesAgo(2) });
  const evidence = {
    budgets: complete([toBudget(rawBudget("web", { counts: [2, 2, 3], blockedSince: minutesAgo(2) }))]),
    pods: complete([rawPod("web-0"), { ...pod, status: { ...pod.status, containerStatuses: [container] } }].map(toPod)),
  };
  const [{ severity, message }] = outcomeOf(drainBlocked, situationOf({ target: 35, evidence })).findings;
  expect(`${severity} ${message}`).toMatch(expected);
});

test.each([
  [1, 0.1, "warning"],
  [3, 0.1, "confirm"],
  [10, 4, "warning"],
  [13, 4, "confirm"],
])("a new pod that is not ready after %i minutes, where a replica took %d, is a %s", (minutes, took, severity) => {
  const old = rawPod("web-0", { startedAt: minutesAgo(60) });
  old.status.conditions[0].lastTransitionTime = minutesAgo(60 - took);
  const evidence = {
    budgets: complete([toBudget(rawBudget("web", { counts: [2, 2, 3], blockedSince: minutesAgo(minutes) }))]),
    pods: complete([old, rawPod("web-1", { ready: false, startedAt: minutesAgo(minutes) })].map(toPod)),
  };
  expect(outcomeOf(drainBlocked, situationOf({ target: 35, evidence })).findings).toMatchObject([{ severity }]);
});

function checkWith(evidence: object, others: object[] = []) {
  const pods = complete([rawPod("web-0"), rawPod("web-1", { node: "b" }), ...others].map(toPod));
  return outcomeOf(drainBlocked, situationOf({ target: 35, evidence: { pods, ...evidence } }));
}

test.each([
  ["allows nothing", unavailableBudget(2, 0), ["blocker shop/web on a,b"]],
  [
    "has a selector",
    unavailableBudget(2, 0, { targetRef: null, selector: { matchLabels: { app: "web" } } }),
    ["blocker shop/web on a,b"],
  ],
  ["is for another workload", unavailableBudget(2, 0, { targetRef: { kind: "CloneSet", name: "web" } }), []],
  ["does not guard against evictions", unavailableBudget(2, 0, { protectOperations: ["UPDATE"] }), []],
  ["allows one", unavailableBudget(2, 1), ["warning null on a,b"]],
])("beside a PodDisruptionBudget, a PodUnavailableBudget that %s", (_, budget, expected) => {
  const evidence = {
    budgets: complete([toBudget(rawBudget("web"))]),
    unavailableBudgets: listed(UNAVAILABLE_BUDGETS, [budget]),
  };
  expect(digest(checkWith(evidence, [KRUISE_MANAGER]))).toEqual(expected);
});

test("PodUnavailableBudgets are asked for only where OpenKruise runs", () => {
  const evidence = { unavailableBudgets: FORBIDDEN };
  expect([checkWith(evidence).gap, checkWith(evidence, [KRUISE_MANAGER]).gap?.cause]).toEqual([undefined, "failed"]);
});

test.each([
  ["for evictions", {}, ["pods/eviction"], true],
  ["for evictions that fails open", { failurePolicy: "Ignore" }, ["pods/eviction"], true],
  ["for everything, as Gatekeeper's", {}, ["*", "pods/exec", "pods/eviction"], false],
  ["for all of a pod's subresources", {}, ["pods/*"], false],
  ["for labels that no Eviction has", { objectSelector: { matchLabels: { app: "web" } } }, ["pods/eviction"], false],
  ["of KubeVirt", { name: "virt-launcher-eviction-interceptor.kubevirt.io" }, ["pods/eviction"], false],
  ["with OpenKruise's name, where that does not run", { name: "vpodeviction.kb.io" }, ["pods/eviction"], true],
])("a healthy webhook %s", (_, fields, resources, needsConfirming) => {
  const rules = [{ operations: ["CREATE"], apiGroups: [""], apiVersions: ["v1"], resources }];
  const configuration = { metadata: { name: "guard" }, webhooks: [{ name: "guard.example.com", rules, ...fields }] };
  const outcome = checkWith({ validatingWebhooks: listed(VALIDATING_WEBHOOKS, [configuration]) });
  expect(digest(outcome)).toEqual(needsConfirming ? ["confirm guard on a,b"] : []);
});
