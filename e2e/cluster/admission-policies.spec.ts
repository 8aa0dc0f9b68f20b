// policy-refused against the real API server: what it does with the real request, and with the finding's dry runs.
import { execFile } from "node:child_process";
import { mkdtempSync, symlinkSync } from "node:fs";
import path from "node:path";
import { setTimeout } from "node:timers/promises";
import { promisify } from "node:util";
import { policyRefused } from "@/lib/core/rules/admission/policy-refused";
import { outcomeOf } from "@/lib/core/rules/outcome-of";
import { rawNode } from "@/lib/testing/objects";
import { rawPod } from "@/lib/testing/pods";
import { requests, validatingPolicy } from "@/lib/testing/policies";
import type { TestCluster } from "../support/cluster";
import { expect, test } from "../support/fixtures";
import { clusterTools, needs } from "../support/needs";
import { readSituation } from "../support/situation";
import { ensureTool } from "../support/tools";

needs(...clusterTools(34), "kubectl-1.34");

const POLICIES = "/apis/admissionregistration.k8s.io/v1/validatingadmissionpolicies";
const PODS = "/api/v1/namespaces/shop/pods";
const HAS_TEAM = "'team' in object.metadata.labels";

const findingsOf = async (cluster: TestCluster) => outcomeOf(policyRefused, await readSituation(cluster, 34)).findings;

/** What the dry runs of the only finding print as errors. It is empty if they all succeed. */
async function dryRun(cluster: TestCluster): Promise<string> {
  const [{ commands }, ...others] = await findingsOf(cluster);
  expect(others).toEqual([]);
  const home = mkdtempSync(path.join(cluster.dir, "dry-run-"));
  symlinkSync(ensureTool("kubectl-1.34"), path.join(home, "kubectl"));
  const env = { PATH: `${home}${path.delimiter}${process.env.PATH}`, KUBECONFIG: cluster.kubeconfig, HOME: home };
  return promisify(execFile)("bash", ["-eo", "pipefail", "-c", commands.join("\n")], { env }).then(
    () => "",
    ({ stderr }) => stderr,
  );
}

const validate = (cluster: TestCluster, name: string, expression: string) =>
  cluster.must("PATCH", `${POLICIES}/${name}`, { spec: { validations: [{ expression }] } });

test("a pod is in doubt until a replica is admitted, and the dry run agrees with the server", async ({
  startCluster,
}) => {
  const cluster = await startCluster();
  const replace = async (name: string) => (await cluster.request("POST", PODS, rawPod(name))).status;
  // A pod proves admission only if it is clearly newer than the policy.
  const replaceLater = async (name: string) => {
    await setTimeout(2100);
    return replace(name);
  };
  const namespaceSelector = { matchLabels: { checked: "yes" } };
  const options = { binding: { matchResources: { namespaceSelector } } };
  await cluster.create(rawNode("a"), ...validatingPolicy("team", requests("CREATE", "pods"), HAS_TEAM, options));
  await cluster.create({ apiVersion: "v1", kind: "Namespace", metadata: { name: "shop" } });
  expect(await replaceLater("web")).toBe(201);
  expect(await findingsOf(cluster)).toEqual([]);

  // The pod is newer than the policy, but not than the label that brings it under the policy.
  await cluster.must("PATCH", "/api/v1/namespaces/shop", { metadata: { labels: namespaceSelector.matchLabels } });
  await expect.poll(() => dryRun(cluster)).toContain("ValidatingAdmissionPolicy 'team'");
  expect(await replace("refused")).toBe(422);

  await validate(cluster, "team", "true");
  await expect.poll(() => dryRun(cluster)).toBe("");
  expect((await cluster.must("GET", PODS)).items).toHaveLength(1);
  expect(await replaceLater("admitted")).toBe(201);
  expect(await findingsOf(cluster)).toEqual([]);

  // Only controllers are refused, which a dry run in the admin's own name would miss.
  await validate(cluster, "team", "'system:masters' in request.userInfo.groups");
  await expect.poll(() => dryRun(cluster)).toContain("ValidatingAdmissionPolicy 'team'");
});

test("a policy on cordons, evictions or deletions is in doubt, and the dry run agrees with the server", async ({
  startCluster,
}) => {
  const cluster = await startCluster();
  await cluster.create(rawNode("a"), rawPod("web"));
  // The test server has no Node authorizer.
  await cluster.kubectl(
    ..."create clusterrolebinding kubelets --clusterrole=system:node --group=system:nodes".split(" "),
  );
  const eviction = { apiVersion: "policy/v1", kind: "Eviction", metadata: { name: "web" } };
  for (const [name, rule, method, url, body] of [
    ["cordon", requests("UPDATE", "nodes"), "PATCH", "/api/v1/nodes/a", { spec: { unschedulable: true } }],
    ["evict", requests("CREATE", "pods/eviction"), "POST", `${PODS}/web/eviction`, eviction],
    ["delete", requests("DELETE", "pods"), "DELETE", `${PODS}/web`, undefined],
  ]) {
    await cluster.create(...validatingPolicy(name, rule, "false"));
    await expect.poll(() => dryRun(cluster)).toContain(`ValidatingAdmissionPolicy '${name}'`);
    expect((await cluster.request(method, url, body)).status).toBe(422);
    await validate(cluster, name, "true");
    await expect.poll(() => dryRun(cluster)).toBe("");
    await cluster.must("DELETE", `${POLICIES}/${name}`);
  }
  expect(await findingsOf(cluster)).toEqual([]);
  expect((await cluster.must("GET", "/api/v1/nodes/a")).spec.unschedulable).toBeUndefined();
  expect((await cluster.must("GET", `${PODS}/web`)).metadata.deletionTimestamp).toBeUndefined();
});
