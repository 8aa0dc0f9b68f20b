import { expect, test } from "vitest";
import { complete } from "@/lib/core/model/evidence";
import { nodesAt, readinessFor } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { toBudget, toPod } from "@/lib/testing/records";
import { triage } from "./causes";

const namespaces = ["pr-5f7c9d8b6", "pr-66b1e04aa", "pr-9d04c7f21"];
const evidence = {
  pods: complete(namespaces.map((namespace) => toPod(rawPod("web-0", { namespace, node: "n34" })))),
  budgets: complete(
    namespaces.map((namespace) =>
      toBudget(rawBudget("web", { namespace, spec: { maxUnavailable: 0 }, counts: [1, 1, 1] })),
    ),
  ),
};

test("repeats of one cause count once, and the headline names no object", () => {
  const { summary, findings } = readinessFor({ nodes: [...nodesAt(34), rawNode("b")], evidence });
  expect(summary).toBe("Blocked for 1.35: 1 thing must be fixed first (Budget blocks a drain).");
  expect(triage(findings).forPeople.map((cause) => cause.findings.length)).toEqual([3]);
});

test("the headline tells what people must do from what the plan does", () => {
  const nodes = [...nodesAt(31, 34), rawNode("down", { ready: false })];
  expect(readinessFor({ nodes, evidence }).summary).toBe(
    "Blocked for 1.35: 1 thing must be fixed and 1 confirmed first, and the plan clears 1 blocker.",
  );
});
