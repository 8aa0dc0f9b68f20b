import { readFileSync } from "node:fs";
import path from "node:path";
import { rawNode } from "@/lib/testing/objects";
import { CERTIFICATE_USER, type TestCluster, tokenOf } from "../support/cluster";
import { AS_OF, expect, mergeKubeconfigs, test } from "../support/fixtures";
import { runSkewboard } from "../support/skewboard";

const CONTEXTS = 200;

function allContexts(cluster: TestCluster, user: object): string[] {
  const files = Array.from({ length: CONTEXTS }, (_, index) => cluster.kubeconfigFor({ name: `c${index}`, user }));
  return ["--kubeconfig", mergeKubeconfigs(...files), "--all-contexts"];
}

test("check judges 200 contexts whose logins together outlast the time limit, 16 at a time", async ({ cluster }) => {
  test.slow();
  await cluster.create(rawNode("a"));
  const log = path.join(cluster.dir, "plugins");
  const script = `echo + >> "$0"; sleep 1; echo - >> "$0"; echo '{"status":{"token":"${tokenOf("admin")}"}}'`;
  const exec = { apiVersion: "client.authentication.k8s.io/v1", command: "sh", args: ["-c", script, log] };
  const flags = [...allContexts(cluster, { exec }), "--request-timeout", "10s", "--nodes-only", ...AS_OF];
  const { code, stdout } = await runSkewboard(["check", "-o", "json", ...flags]);

  expect(code).toBe(0);
  expect(JSON.parse(stdout).results).toMatchObject(Array(CONTEXTS).fill({ verdict: "ready" }));
  let running = 0;
  const signs = readFileSync(log, "utf8").trim().split("\n");
  expect(signs).toHaveLength(2 * CONTEXTS);
  expect(Math.max(...signs.map((sign) => (sign === "+" ? ++running : --running)))).toBeLessThanOrEqual(16);
});

test("serve follows 200 contexts with embedded certificates, and none goes stale", async ({ cluster, serve }) => {
  test.slow();
  await cluster.grant(CERTIFICATE_USER, [{ verbs: ["list", "watch"], resources: ["nodes", "pods"] }]);
  const { certFile, keyFile } = cluster.clientCertificate;
  const user = {
    "client-certificate-data": readFileSync(certFile, "base64"),
    "client-key-data": readFileSync(keyFile, "base64"),
  };
  const { url, output } = await serve(allContexts(cluster, user));
  const get = async (route: string) => (await fetch(`${url}/api/v1/${route}`)).json();
  const allReady = { clusters: Array(CONTEXTS).fill({ state: "ready" }) };
  await expect.poll(() => get("clusters"), { timeout: 60_000 }).toMatchObject(allReady);
  await cluster.create(rawNode("a"));
  await expect.poll(() => get("nodes?limit=0"), { timeout: 60_000 }).toMatchObject({ total: CONTEXTS, ...allReady });
  expect(output.stderr).not.toContain("error:");
});
