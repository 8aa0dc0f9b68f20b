import { expect, test } from "vitest";
import { FORBIDDEN } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { fixedNode, replicas, verificationFor } from "@/lib/testing/rollouts";
import { toMarkdown } from "./document/markdown";
import { estimateSentence, statePhrase, verificationJunit, verificationReport } from "./verification";

const verificationMarkdown = (result) => toMarkdown([verificationReport(result, result.cluster)]);

test("the ticket has each pool and workload before and after", () => {
  const before = {
    server: "v1.33.5",
    nodes: [fixedNode("a", "db", { kubelet: "v1.33.5" })],
    workloads: replicas("StatefulSet/db", 3),
  };
  const after = { nodes: [fixedNode("b", "db")], workloads: replicas("StatefulSet/db", 3, 0) };
  const ticket = verificationMarkdown(verificationFor({ before, ...after }));
  expect(ticket).toContain(
    "| Control plane | v1.33.5 | v1.34.3 |\n| Pool db | 1 node on v1.33.5 | 1 node on v1.34.3 |",
  );
  expect(ticket).toContain("| Workloads | 3 of 3 pods ready, in 1 workload | 0 of 3 pods ready, in 1 workload |");
  expect(ticket).toContain("| Workloads | Failed | shop/db has 0 of 3 pods ready, and had 3 ready. Not ready on a. |");

  const blind = verificationMarkdown(
    verificationFor({ before: { ...before, evidence: { pods: FORBIDDEN } }, ...after }),
  );
  expect(blind).toContain("| Workloads | not known from before | 0 of 3");
});

test("a cluster's text stays text", () => {
  const name = "<b>[x](y)|\u001b";
  const result = verificationFor({ name, nodes: [rawNode(name, { pool: name, kubelet: name, cordoned: true })] });
  for (const report of [verificationMarkdown(result), verificationJunit([result])]) {
    expect(report).not.toContain("<b>");
    expect(report).not.toContain("\u001b");
  }
  expect(verificationMarkdown(result)).not.toMatch(/\[x\]|\)\|/);
});

test.each([
  [{}, 'failures="0" errors="0" skipped="1"'],
  [{ server: "v1.33.5" }, 'failures="1" errors="0"'],
  [{ server: null }, 'failures="0" errors="1"'],
  [{ state: "stale" }, 'failures="0" errors="1"'],
])("JUnit fails and errs where the exit code does: %j", (options, totals) => {
  expect(verificationJunit([verificationFor(options)])).toContain(totals);
});

test.each([
  [20, "Under a minute left, at 12 nodes an hour."],
  [1500, "About 25 min left, at 12 nodes an hour."],
  [30_000, "About 8.5 h left, at 12 nodes an hour."],
  [null, "No node has arrived for 40 min."],
])("%s seconds left reads %j", (secondsLeft, sentence) => {
  const estimate = { secondsLeft, nodesPerHour: 12, lastArrivalAt: new Date(0).toISOString() };
  expect(estimateSentence(estimate, 40 * 60_000)).toBe(sentence);
});

test.each([
  [0, "cordoned"],
  [5000, "cordoned for at least 5 s"],
])("a node that was first seen cordoned %i ms ago is %s", (now, phrase) => {
  expect(statePhrase({ state: "cordoned", since: "1970-01-01T00:00:00Z", maybeLonger: true }, now)).toBe(phrase);
});
