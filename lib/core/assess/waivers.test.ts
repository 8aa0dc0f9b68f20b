import { describe, expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { parseSelector } from "@/lib/core/model/selector";
import { nodesAt, readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { toBudget, toPod } from "@/lib/testing/records";
import { addressed } from "./addressing";

const nodes = [rawNode("a", { kubelet: "v1.30.0", labels: { team: "legacy" } }), rawNode("b", { kubelet: "v1.30.0" })];
const waiverOf = (fields) => ({ rule: "kubelet-skew", reason: "Being retired", ...fields });
const withWaiver = (waiver, options = { nodes }) =>
  readinessFor({ ...options, criteria: { waivers: [waiverOf(waiver)] } });

test.each([
  [{}, "ready", null],
  [{ cluster: "prod", subject: "kubelet 1.30", until: "2026-12-25" }, "ready", null],
  [{ until: "2026-12-24" }, "blocked", "expired"],
  [{ subject: "kubelet 1.29" }, "blocked", "unused"],
  [{ rule: "os-eol" }, "blocked", "unused"],
  [{ cluster: "staging" }, "blocked", null],
])("%j gives %s", (waiver, verdict, notice) => {
  const readiness = withWaiver(waiver);
  expect(readiness.verdict).toBe(verdict);
  expect(readiness.notices).toEqual(notice ? [expect.stringContaining(notice)] : []);
});

test("a selector leaves the finding on other nodes", () => {
  const readiness = withWaiver({ selector: parseSelector("team=legacy"), until: "2027-01-31" });
  expect(readiness.waived).toMatchObject([{ nodes: ["a"], reason: "Being retired", until: "2027-01-31" }]);
  expect(readiness.findings[0]).toMatchObject({ rule: "kubelet-skew", nodes: ["b"] });
});

test("a waiver settles unreadable nodes only if it covers them all", () => {
  const odd = (name, labels) => rawNode(name, { kubelet: "fake", labels });
  const gapOf = (...unreadable) =>
    withWaiver({ selector: parseSelector("lab") }, { nodes: [...nodesAt(34), ...unreadable] }).notChecked.find(
      ({ rule }) => rule === "kubelet-skew",
    ).cause;
  expect(gapOf(odd("x", { lab: "" }))).toBe("skipped");
  expect(gapOf(odd("x", { lab: "" }), odd("y"))).toBe("failed");
});

test("a waiver of a rule that did not run is not called unused", () => {
  expect(withWaiver({ rule: "drain-blocked" }, { nodesOnly: true }).notices).toEqual([]);
});

test("a waiver of one budget does not hide its overlap with a second", () => {
  const budget = (name) => toBudget(rawBudget(name, { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] }));
  const verdictWith = (...names) =>
    withWaiver(
      { rule: "drain-blocked", subject: "shop/web" },
      { evidence: { pods: complete([toPod(rawPod("web-0"))]), budgets: complete(names.map(budget)) } },
    ).verdict;
  expect([verdictWith("web"), verdictWith("web", "wider")]).toEqual(["ready", "blocked"]);
});

test.each([
  [33, "waived"],
  [29, "findings"],
])("a waiver for extended support puts EKS 1.%i among the %s", (minor, list) => {
  const server = `v1.${minor}.1-eks-1`;
  const cluster = { server, nodes: [rawNode("a", { kubelet: server })], target: "current" };
  for (const subject of [undefined, `EKS 1.${minor}`]) {
    expect(withWaiver({ rule: "kubernetes-eol", subject }, cluster)[list]).toContainEqual(
      expect.objectContaining({ rule: "kubernetes-eol" }),
    );
  }
});

describe("the cluster that a waiver names", () => {
  const arn = (region, name) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;
  const clusters = [arn("eu-west-1", "shop"), arn("eu-west-1", "data"), arn("us-east-1", "data")];
  const aliases = [{ context: clusters[2], alias: "data-us", tags: {} }];
  const judged = (cluster, name) =>
    readinessFor({
      name,
      nodes,
      criteria: addressed({ waivers: [waiverOf({ cluster })], clusters: aliases }, clusters),
    });

  test("may be the short name that the page shows", () => {
    expect(judged("shop", clusters[0])).toMatchObject({ verdict: "ready", notices: [] });
    expect(judged("shop", clusters[1])).toMatchObject({ verdict: "blocked", notices: [] });
  });

  test("may be its alias", () => {
    expect([1, 2].map((index) => judged("data-us", clusters[index]).verdict)).toEqual(["blocked", "ready"]);
  });

  test.each([
    ["data", "Give the whole name"],
    ["shpo", "which is none of"],
  ])("is told of when it is %s", (cluster, notice) => {
    expect(judged(cluster, clusters[1])).toMatchObject({
      verdict: "blocked",
      notices: [expect.stringContaining(notice)],
    });
  });
});

describe("by pattern and by namespace", () => {
  const stuck = (namespace, name, app) => ({
    pods: [toPod(rawPod(`${app}-1`, { namespace, labels: { app }, owner: `ReplicaSet/${app}`, emptyDir: true }))],
    budget: toBudget(
      rawBudget(name, {
        namespace,
        spec: { maxUnavailable: 0, selector: { matchLabels: { app } } },
        counts: [1, 1, 1],
      }),
    ),
  });
  const judged = (waivers, workloads = [stuck("search", "index-x7k2p", "index"), stuck("shop", "cart", "cart")]) =>
    readinessFor({
      evidence: {
        pods: complete(workloads.flatMap(({ pods }) => pods)),
        budgets: complete(workloads.map(({ budget }) => budget)),
      },
      criteria: { waivers: waivers.map((waiver) => ({ rule: "drain-blocked", reason: "By hand", ...waiver })) },
    });
  const blocked = ({ findings }) =>
    findings.filter(({ rule }) => rule === "drain-blocked").map(({ subject }) => subject);

  test.each([
    [{ subject: "search/*" }, ["shop/cart"]],
    [{ subject: "*/index-*" }, ["shop/cart"]],
    [{ namespace: "search" }, ["shop/cart"]],
    [{ namespace: "s*" }, []],
    [{ subject: "search/" }, ["search/index-x7k2p", "shop/cart"]],
    [{ subject: "search/index.*" }, ["search/index-x7k2p", "shop/cart"]],
    [{ namespace: "shop", subject: "search/*" }, ["search/index-x7k2p", "shop/cart"]],
  ])("%j leaves %j", (waiver, left) => {
    expect(blocked(judged([waiver]))).toEqual(left);
  });

  test("a pattern covers overlapping budgets only if it matches them all", () => {
    const overlapping = [stuck("shop", "a", "cart"), { ...stuck("shop", "b", "cart"), pods: [] }];
    expect(blocked(judged([{ subject: "shop/a*" }], overlapping))).toEqual(["shop/a+shop/b"]);
    expect(blocked(judged([{ subject: "shop/*" }], overlapping))).toEqual([]);
  });

  test("a finding that spans namespaces stands for the objects that are not waived", () => {
    const namespacesIn = (findings) =>
      findings
        .filter(({ subject }) => subject === "emptyDir")
        .flatMap(({ objects }) => objects.map((each) => each.namespace));
    const search = { rule: "drain-caution", namespace: "search" };
    expect(namespacesIn(judged([search]).findings)).toEqual(["shop"]);
    expect(namespacesIn(judged([search]).waived)).toEqual(["search"]);
    expect(namespacesIn(judged([search, { ...search, namespace: "shop" }]).findings)).toEqual([]);
  });

  test("a namespace covers no finding about nodes", () => {
    const { verdict, notices } = withWaiver({ namespace: "*" });
    expect(verdict).toBe("blocked");
    expect(notices).toEqual([expect.stringMatching(/in the namespace \* .* is unused/)]);
  });
});
