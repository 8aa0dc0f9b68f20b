import { expect, test } from "vitest";
import { parseCondition } from "@/lib/core/conditions/parse";
import { assessmentOf, criteriaOf, NOW } from "@/lib/testing/clusters";
import { rawNode } from "@/lib/testing/objects";
import { toMetrics } from "./metrics";

const affects = parseCondition("kernel<6.8.0-117-generic");
const advisories = [{ id: "ACME-1", rating: "high", published: "2026-12-01", affects }] as const;
const nodes = [
  rawNode("old", { kernel: "6.8.0-90-generic", runtime: "containerd://1.7.32" }),
  rawNode("other", { kernel: "6.8.0-1029-aws", runtime: "containerd://1.7.32-k3s1" }),
  rawNode("fixed", { kernel: "6.8.0-117-generic", runtime: "containerd://1.7.33" }),
];

async function statesOf(id, settings) {
  const criteria = { advisories, ...settings };
  const text = await toMetrics(
    [{ assessment: assessmentOf({ nodes, criteria }) }],
    criteriaOf(criteria),
    new Date(NOW),
  );
  const lines = text.matchAll(new RegExp(`^skewboard_advisory_nodes{.*advisory="${id}".*state="(.+)"} (\\d+)$`, "gm"));
  return Object.fromEntries([...lines].map(([, state, count]) => [state, Number(count)]));
}

test("a node is overdue from the day after the deadline, unless it is waived", async () => {
  expect(await statesOf("ACME-1", { patchWithinDays: { high: 24 } })).toEqual({ exposed: 1, "not-compared": 1 });
  const patchWithinDays = { high: 23 };
  expect(await statesOf("ACME-1", { patchWithinDays })).toEqual({ overdue: 1, "not-compared": 1 });
  const waivers = [{ rule: "known-vulnerability", subject: "ACME-1", reason: "The module is blocked" }];
  expect(await statesOf("ACME-1", { patchWithinDays, waivers })).toEqual({ exposed: 1, "not-compared": 1 });
});

test("a vendor's build is never overdue for a bundled advisory", async () => {
  expect(await statesOf("CVE-2026-53488", { patchWithinDays: { high: 30 } })).toEqual({ overdue: 1, exposed: 1 });
});
