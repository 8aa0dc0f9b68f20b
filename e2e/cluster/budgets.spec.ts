// Budgets whose status the real disruption controller writes, judged by drain-blocked and by the Eviction API.
import { outcomeOf } from "@/lib/core/rules/outcome-of";
import { drainBlocked } from "@/lib/core/rules/workloads/drain-blocked";
import { rawNode } from "@/lib/testing/objects";
import { rawPod } from "@/lib/testing/pods";
import { expect, test } from "../support/fixtures";
import { controllerTools, needs } from "../support/needs";
import { readSituation } from "../support/situation";
import { budget, deployment, job } from "../support/workloads";

needs(...controllerTools(34));

const web = (namespace: string, replicas = 3) => deployment("web", { namespace, replicas, cpu: "1m" });
const oneMayGo = (namespace: string) => budget("web", { maxUnavailable: 1 }, namespace);
const NO_SCALE = /^blocker .*fails on it: "jobs\.batch does not implement the scale subresource"/;
const STUCK = /^blocker .*has allowed no eviction for/;

/** By namespace: what the rule must say, or null for nothing, and the objects. Those in "or-…" take the fix's other way. */
const CASES = {
  roomy: (ns) => [null, web(ns), oneMayGo(ns)],
  "small-percentage": (ns) => [null, web(ns), budget("web", { maxUnavailable: "1%" }, ns)],
  zero: (ns) => [/^blocker .*maxUnavailable: 0/, web(ns), budget("web", { maxUnavailable: 0 }, ns)],
  "rounds-up": (ns) => [/^blocker .*minAvailable: 70%/, web(ns), budget("web", { minAvailable: "70%" }, ns)],
  "or-rounds-up": (ns) => [/^blocker .*minAvailable: 70%/, web(ns), budget("web", { minAvailable: "70%" }, ns)],
  single: (ns) => [/^blocker .*replicas: 1/, web(ns, 1), budget("web", { minAvailable: 1 }, ns)],
  "or-single": (ns) => [/^blocker .*replicas: 1/, web(ns, 1), budget("web", { minAvailable: 1 }, ns)],
  unready: (ns) => [STUCK, web(ns), oneMayGo(ns)],
  "unready-zero": (ns) => [/^blocker .*maxUnavailable: 0/, web(ns), budget("web", { maxUnavailable: 0 }, ns)],
  "one-down": (ns) => [STUCK, web(ns), oneMayGo(ns)],
  "or-one-down": (ns) => [STUCK, web(ns), oneMayGo(ns)],
  "finished-job": (ns) => [NO_SCALE, web(ns), job("migrate", "web", ns), oneMayGo(ns)],
  "running-job": (ns) => [NO_SCALE, job("import", "web", ns), oneMayGo(ns)],
  "counted-job": (ns) => [null, web(ns), job("migrate", "web", ns), budget("web", { minAvailable: 2 }, ns)],
  bare: (ns) => [/^blocker .*counts no replicas/, rawPod("web", { namespace: ns, owner: null }), oneMayGo(ns)],
  overlap: (ns) => [
    /^blocker .*overlap\/all and overlap\/web overlap/,
    web(ns),
    oneMayGo(ns),
    budget("all", { maxUnavailable: 1, selector: {} }, ns),
  ],
};

test("drain-blocked names exactly the budgets that refuse an eviction, and each fix ends the refusal", async ({
  startCluster,
}) => {
  const cluster = await startCluster();
  /** By namespace, the one pod that is not ready. */
  const broken = new Map<string, string>();
  const repaired = new Set<string>();
  const controllers = cluster.startControllers({
    stateOf({ metadata: { namespace, name, labels } }) {
      if (labels["job-name"] === "migrate") return "Succeeded";
      if (namespace.endsWith("one-down") && !broken.has(namespace)) broken.set(namespace, name);
      const isDown = namespace.startsWith("unready") || (broken.get(namespace) === name && !repaired.has(name));
      return isDown ? "NotReady" : "Ready";
    },
  });
  const cases = Object.entries(CASES).map(([namespace, make]) => {
    const [said, ...objects] = make(namespace);
    return { namespace, said, objects };
  });
  await cluster.create(rawNode("a"), rawNode("b"), ...cases.flatMap(({ objects }) => objects));

  const isRefused = async (namespace: string) => {
    const running = (await controllers.pods(namespace)).filter(({ status }) => status.phase === "Running");
    const { name } = running.find(({ metadata }) => metadata.name !== broken.get(namespace)).metadata;
    const url = `/api/v1/namespaces/${namespace}/pods/${name}/eviction?dryRun=All`;
    const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { namespace, name } };
    return (await cluster.request("POST", url, eviction)).status !== 201;
  };
  /** What the rule would say if nothing changed for an hour. */
  const judge = async () => {
    const situation = await readSituation(cluster, 35);
    const capturedAt = new Date(Date.parse(situation.capture.capturedAt) + 3_600_000).toISOString();
    return outcomeOf(drainBlocked, { ...situation, capture: { ...situation.capture, capturedAt } }).findings;
  };
  const hasSettled = async (namespace: string) =>
    (await controllers.pods(namespace)).every(({ status }) => status.phase !== "Pending");
  await expect(async () => {
    const findings = await judge();
    for (const { namespace, said } of cases) {
      const found = findings.filter(({ subject }) => subject.startsWith(`${namespace}/`));
      expect(
        found.map(({ severity, message }) => `${severity} ${message}`),
        namespace,
      ).toEqual(said ? [expect.stringMatching(said)] : []);
      expect([await hasSettled(namespace), await isRefused(namespace)], namespace).toEqual([true, said !== null]);
    }
  }).toPass({ timeout: 90_000 });

  /** Does what the words of the fix say, and nothing more. */
  const apply = async (namespace: string, fix: string) => {
    const budgets = `/apis/policy/v1/namespaces/${namespace}/poddisruptionbudgets`;
    const [, deleted] = /^Delete (\w+),/.exec(fix) ?? [];
    if (deleted) return cluster.must("DELETE", `${budgets}/${deleted}`);
    if (namespace.startsWith("or-")) {
      const [, replicas] = /or run (\d+) healthy/.exec(fix) ?? [];
      if (!replicas) return repaired.add(/\(see (\S+)\)/.exec(fix)[1]);
      const url = `/apis/apps/v1/namespaces/${namespace}/deployments/web`;
      return cluster.must("PATCH", url, { spec: { replicas: Number(replicas) } });
    }
    const settings = [...fix.matchAll(/(\w+): (\w+)/g)].map(([, field, value]) => [
      field,
      JSON.parse(/^\d/.test(value) ? value : `"${value}"`),
    ]);
    const removed = fix.startsWith("Replace maxUnavailable") ? { maxUnavailable: null } : {};
    return cluster.must("PATCH", `${budgets}/web`, { spec: { ...removed, ...Object.fromEntries(settings) } });
  };
  for (const { subject, fix } of await judge()) await apply(subject.split("/")[0], fix);
  await expect(async () => {
    for (const { namespace } of cases) expect(await isRefused(namespace), namespace).toBe(false);
    expect(await judge()).toEqual([]);
  }).toPass({ timeout: 60_000 });
});
