// A read that fails must never turn a verdict into "ready".
import { expect, test } from "vitest";
import { assess } from "@/lib/core/assess/assessment";
import { readinessOf } from "@/lib/core/assess/readiness";
import { KIND_NAMES } from "@/lib/core/evidence/registry";
import { criteriaOf } from "@/lib/testing/clusters";
import { answer, listOf, startFakeApiServer } from "@/lib/testing/fake-api-server";
import { rawPod } from "@/lib/testing/pods";

const DEAD_WEBHOOK = {
  metadata: { name: "policy" },
  webhooks: [
    {
      name: "policy.example.com",
      clientConfig: { service: { namespace: "policy", name: "gone" } },
      rules: [{ operations: ["*"], apiGroups: [""], apiVersions: ["*"], resources: ["pods"] }],
    },
  ],
};
const MOUNTING = rawPod("db", { spec: { volumes: [{ name: "data", persistentVolumeClaim: { claimName: "data" } }] } });

async function judge(lists: Record<string, object[] | number>) {
  const fake = await startFakeApiServer();
  fake.always["list apis"] = answer({ kind: "APIGroupList", groups: [] });
  fake.always.metrics = answer("apiserver_request_total 1\n");
  for (const [resource, given] of Object.entries({ pods: [rawPod("web")], ...lists })) {
    fake.always[`list ${resource}`] = typeof given === "number" ? answer({}, given) : answer(listOf(given));
  }
  const capture = await fake.source().readKinds(KIND_NAMES, () => null);
  const reading = { state: "ready", capture, observedAt: capture.capturedAt, error: null } as const;
  const assessment = assess({ name: "prod", kind: "live" }, reading, criteriaOf());
  const { verdict, missingEvidence } = readinessOf(assessment, { target: "next", nodesOnly: false }, criteriaOf());
  return { verdict, missing: missingEvidence.map(({ kind, remedy }) => [kind, remedy]), requests: fake.requests };
}

test("a dead webhook blocks", async () => {
  expect(await judge({ validatingwebhookconfigurations: [DEAD_WEBHOOK] })).toMatchObject({ verdict: "blocked" });
});

test.each([
  [403, "grant"],
  [500, null],
])("an answer of %i where it matters gives unknown", async (status, remedy) => {
  const unknownFor = (kind: string) => ({ verdict: "unknown", missing: [[kind, remedy]] });
  expect(await judge({ validatingwebhookconfigurations: status })).toMatchObject(unknownFor("validatingWebhooks"));
  expect(await judge({ validatingwebhookconfigurations: [DEAD_WEBHOOK], services: status })).toMatchObject(
    unknownFor("services"),
  );
  expect(await judge({ pods: [MOUNTING], persistentvolumes: status })).toMatchObject(unknownFor("volumes"));
});

test("what could not matter is not even requested", async () => {
  const unneeded = { services: 500, endpointslices: 500, persistentvolumes: 403, nodepools: 403 };
  const { verdict, requests } = await judge(unneeded);
  expect(verdict).toBe("ready");
  expect(Object.keys(unneeded).flatMap((resource) => requests(`list ${resource}`))).toEqual([]);
});
