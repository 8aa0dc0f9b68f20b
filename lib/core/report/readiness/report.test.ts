import { expect, test } from "vitest";
import { forOwner } from "@/lib/core/assess/for-owner";
import { complete } from "@/lib/core/model/evidence";
import { RULES } from "@/lib/core/rules/registry";
import { judge } from "@/lib/sources/file/testing/judge";
import { beyondInventory, FORBIDDEN, nodesAt, readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { rawPod } from "@/lib/testing/pods";
import { toPod } from "@/lib/testing/records";
import { toHtml } from "../document/html";
import { toMarkdown } from "../document/markdown";
import { CHECK_TITLES } from "./check-titles";
import { downtimeSentence } from "./expectations";
import { readinessReport, readinessReports } from "./report";

const ticketOf = (readiness) => toMarkdown([readinessReport(readiness)]);
const ticketFor = (options = {}) => ticketOf(readinessFor(options));
const podsOf = (...pods) => ({ pods: complete(pods.map((pod) => toPod(pod))) });

test("the decision comes first, and the plan and the scripts are appendices", () => {
  const report = ticketFor({ nodes: nodesAt(31, 34), evidence: podsOf(rawPod("web-0", { node: "n31" })) });
  expect(report).toContain("# Upgrade readiness: prod, 1.34 to 1.35\n\n**Blocked for 1.35: 1 thing must be fixed");
  expect(report.match(/^## .*|^### (\d|Back).*/gm)).toEqual([
    "## The plan handles",
    "## What to expect",
    "## Versions before and after",
    "## Caveats",
    "## Appendix: the plan",
    "### 1. Upgrade 1 node of worker (no pool) to 1.34",
    "### Back up first",
    "### 2. Upgrade the control plane to 1.35",
    "### 3. Upgrade 2 nodes of worker (no pool) to 1.35",
    "## Appendix: findings and checks",
    "## Appendix: the scripts",
  ]);
  const [decision, appendices] = report.split("## Appendix: the plan");
  expect(decision).toMatch(/\*\*Downtime:\*\* \S+\/web\S* loses every replica/);
  expect(decision).toContain("Step 2 is the point of no return");
  expect(decision).toContain("| Control plane | 1.34 | 1.35 |\n| Pool worker (no pool) | 1.31, 1.34 | 1.35 |");
  expect(decision).toContain("No verdict covers");
  expect(appendices).toMatch(/\| \w+\/web\S* \| 1 \|/);
  expect(appendices).toContain("Webhooks are reachable;");
});

test("the plan has no script or bare shell variable, and its stand-in for a node is explained", () => {
  const [plan] = ticketFor({ nodes: nodesAt(31, 34) }).split("## Appendix: findings");
  expect(plan).toMatch(/NODE stands for each of these nodes.*drain NODE/s);
  expect(plan).not.toMatch(/\$node|pipefail/);
});

test("the title has the alias, and the text the cluster's whole name", () => {
  const name = "arn:aws:eks:eu-west-1:111122223333:cluster/shop";
  const report = ticketFor({ name, criteria: { clusters: [{ context: name, alias: "Shop EU", tags: {} }] } });
  expect(report).toMatch(/^# Upgrade readiness: Shop EU, 1\.34 to 1\.35\n/);
  expect(report).toContain(`The cluster is ${name}.`);
});

test("add-ons are listed whether they move or not", () => {
  const running = (name, image) => {
    const pod = rawPod(name, { node: "n34" });
    return { ...pod, spec: { ...pod.spec, containers: [{ name, image }] } };
  };
  const evidence = podsOf(
    running("certs", "quay.io/jetstack/cert-manager-controller:v1.18.2"),
    running("mesh", "docker.io/istio/pilot:1.29.0"),
  );
  const report = ticketFor({ nodes: nodesAt(34), evidence });
  expect(report).toMatch(/\| cert-manager \| v?1\.18\.2 \| 1\.\d+ or later \|/);
  expect(report).toContain("Add-ons that support 1.35 as they are: Istio 1.29.0.");
});

test("a file's data has the file's time, or none", async () => {
  const node = rawNode("a");
  const conditions = [{ type: "Ready", status: "True", lastHeartbeatTime: "2026-03-04T05:06:07Z" }];
  const dump = JSON.stringify({ ...node, status: { ...node.status, conditions } });
  expect(ticketOf(await judge(dump))).toContain(
    "The data is from files, and dates from 2026-03-04T05:06:07Z or later.",
  );
  const table = "NAME STATUS ROLES AGE VERSION\na Ready <none> 5d v1.34.2\n";
  expect(ticketOf(await judge(table))).toContain("files that do not say when they were saved");
});

test("it says when pods were read only if they were", () => {
  expect(ticketFor()).toContain(", and pods at 2026");
  expect(ticketFor({ evidence: beyondInventory(FORBIDDEN) })).not.toContain(", and pods at");
});

test("it promises no downtime only where every check of the drains has passed", () => {
  expect(downtimeSentence(readinessFor())).toMatch(/^None is expected/);
  expect(downtimeSentence(readinessFor({ evidence: { pods: FORBIDDEN } }))).toMatch(/^Not known/);
  for (const rule of ["drain-stranded", "policy-refused"]) {
    expect(downtimeSentence(readinessFor({ criteria: { skip: [rule] } }))).toMatch(/Not every check/);
  }
  expect(downtimeSentence(forOwner(readinessFor(), "shop"))).not.toMatch(/^None/);
});

test("a waived finding has its message, reason and end", () => {
  const waivers = [{ rule: "kubelet-skew", reason: "Being retired", until: "2027-01-31" }];
  const [decision, waived] = ticketFor({ nodes: nodesAt(31, 34), criteria: { waivers } }).split("### Waived");
  expect(decision).toContain("1 waived finding");
  expect(waived).toMatch(/Kubelet 1\.31 is supported today.*2027-01-31.*Being retired/s);
});

test("one owner's report counts and lists only that owner's findings, and marks the new ones", () => {
  const whole = readinessFor({ nodes: nodesAt(31, 34) });
  const budget = (owner, name, isNew) => ({
    ...whole.findings[0],
    resolvedByPlan: false,
    title: `Trouble ${name}`,
    message: `About ${name}.`,
    subject: null,
    owners: [owner],
    new: isNew,
  });
  const findings = [budget("shop", "a", true), budget("shop", "b", false), budget("data", "c", true)];
  const report = ticketOf(forOwner({ ...whole, findings }, "shop"));
  expect(report).toContain("**The cluster is blocked, and shop has 2 things to fix.**");
  expect(report).toMatch(/\| new About a\..*\| shop \|\n.*\| About b\./);
  expect(report).not.toContain("About c");
});

test("every script of the plan is in the last appendix", () => {
  const readiness = readinessFor({ nodes: nodesAt(31, 34) });
  const [, scripts] = ticketOf(readiness).split("## Appendix: the scripts");
  const all = [...readiness.planNotes, ...readiness.plan].map(({ commands }) => commands.join("\n"));
  const guarded = all.filter((script) => script.includes("pipefail"));
  expect(guarded.length).toBeGreaterThan(readiness.plan.length);
  for (const script of guarded) expect(scripts).toContain(script);
});

test("several clusters open with their verdicts, the worst first", () => {
  const results = [readinessFor({ name: "fine" }), readinessFor({ name: "old", nodes: nodesAt(31, 34) })];
  expect(toMarkdown(readinessReports(results))).toMatch(
    /^# Upgrade readiness of 2 clusters\n\n\*\*1 blocked and 1 ready\.\*\*.*\| old \|[^\n]*\n\| fine \|/s,
  );
});

test("a cluster's text makes no markup", () => {
  const text = '<img src=x> [a](https://b.example) | `c` "d" \u001b[2J\n# e';
  const readiness = readinessFor({
    name: text,
    nodes: [rawNode("a", { kubelet: "v1.30.0", pool: text, kernel: text }), ...nodesAt(34)],
  });
  const prose = ticketOf(readiness).replace(/^(`{3,})sh\n.*?\n\1$|<summary>[^<]*<\/summary>/gms, "");
  expect(prose).toContain("\\<img src=x\\>");
  expect(prose).not.toMatch(/(?<!\\)(<img|\[a\]|`c)|https:\/\/b\.example|^# e/m);
  const html = toHtml([readinessReport(readiness)]);
  expect(html).toContain("&#60;img src=x&#62;");
  for (const raw of ["<img", "\u001b"]) expect(prose.replaceAll("\\<", "") + html).not.toContain(raw);
});

test("every rule has a title for when it passes", () => {
  expect(Object.keys(CHECK_TITLES)).toEqual(expect.arrayContaining(RULES.map(({ id }) => id)));
});
