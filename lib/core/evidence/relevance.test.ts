import { expect, test } from "vitest";
import { complete, missing } from "@/lib/core/model/evidence";
import { rawNode } from "@/lib/testing/objects";
import { rawPod } from "@/lib/testing/pods";
import { captureOf } from "./capture";
import { recordsOf } from "./kind";
import { KIND_NAMES, KINDS } from "./registry";
import { kindsLacking, readWhereRelevant, relevantEvidence, withDecidingKinds } from "./relevance";

const FORBIDDEN = missing("failed", "Forbidden.");
const all = (name, ...objects) => ({ [name]: complete(recordsOf(KINDS[name], objects)) });
const hook = (webhook) => ({ metadata: { name: "hook" }, webhooks: [{ rules: [{}], ...webhook }] });
const clientConfig = { service: { namespace: "shop", name: "hook" } };
const converted = (...names: string[]) => ({
  metadata: { name: "widgets.example.com" },
  spec: { conversion: { webhook: { clientConfig } }, versions: names.map((name) => ({ name, served: true })) },
});
const mounting = rawPod("db", { spec: { volumes: [{ name: "v", persistentVolumeClaim: { claimName: "db" } }] } });

const PLAIN = {
  ...Object.fromEntries(KIND_NAMES.map((name) => [name, complete([])])),
  ...all("nodes", rawNode("a")),
  ...all("pods", rawPod("web")),
};

async function kindsRead(cluster, names = KIND_NAMES, known = {}): Promise<string[]> {
  const read: string[] = [];
  await readWhereRelevant(names, known, async (name) => {
    read.push(name);
    return cluster[name];
  });
  return read;
}

test.each([
  ["volumes", "a pod has a claim", true, all("pods", mounting)],
  ["volumes", "no pod has one", false, {}],
  [
    "nodePools",
    "Karpenter made a node",
    true,
    all("nodes", rawNode("a", { labels: { "karpenter.sh/nodepool": "x" } })),
  ],
  ["nodeClaims", "it made none", false, {}],
  ["services", "a webhook fails closed", true, all("mutatingWebhooks", hook({ clientConfig }))],
  ["services", "it fails open", false, all("validatingWebhooks", hook({ clientConfig, failurePolicy: "Ignore" }))],
  ["services", "it is called by URL", false, all("validatingWebhooks", hook({ clientConfig: { url: "https://x" } }))],
  ["endpointSlices", "a webhook converts", true, all("conversions", converted("v1", "v2"))],
  ["endpointSlices", "there is nothing to convert", false, all("conversions", converted("v1"))],
])("%s where %s: read and asked for is %s", async (name, _, matters, change) => {
  const cluster = { ...PLAIN, ...change, [name]: FORBIDDEN };
  expect((await kindsRead(cluster)).includes(name)).toBe(matters);
  expect(relevantEvidence(captureOf("", cluster), name).state).toBe(matters ? "missing" : "complete");
  expect(kindsLacking(captureOf("", cluster), name)).toEqual(matters ? [name] : []);
});

test("while the deciding evidence is missing, that is what is asked for, and nothing is known to be empty", () => {
  const capture = captureOf("", { ...PLAIN, pods: FORBIDDEN });
  expect(relevantEvidence(capture, "volumes")).toEqual(FORBIDDEN);
  expect(kindsLacking(capture, "volumes")).toEqual(["pods"]);
});

test("a kind that was passed over is missing once a sign of it appears", async () => {
  const read = await readWhereRelevant(KIND_NAMES, {}, async (name) => PLAIN[name]);
  expect(relevantEvidence(captureOf("", { ...read, ...all("pods", mounting) }), "volumes").state).toBe("missing");
});

test("evidence that is already known decides too, and without any the kind is read", async () => {
  expect(await kindsRead(PLAIN, ["nodePools"], PLAIN)).toEqual([]);
  expect(await kindsRead(PLAIN, ["nodePools"])).toEqual(["nodePools"]);
});

test("each kind is read once, and none depends on itself", async () => {
  const read = await kindsRead({ ...PLAIN, ...all("pods", mounting) });
  expect(read).toEqual([...new Set(read)]);
  expect(withDecidingKinds(KIND_NAMES).sort()).toEqual([...KIND_NAMES].sort());
});
