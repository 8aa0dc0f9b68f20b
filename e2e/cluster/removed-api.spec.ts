// removed-api on real API servers, with real Helm.
import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import path from "node:path";
import { rolesOf } from "@/lib/core/evidence/roles";
import { outcomeOf } from "@/lib/core/rules/outcome-of";
import { removedApi } from "@/lib/core/rules/removals/removed-api";
import { rawNode } from "@/lib/testing/objects";
import { digest } from "@/lib/testing/outcomes";
import { runCollectScript } from "../support/collect";
import { expect, test } from "../support/fixtures";
import { clusterTools, needs } from "../support/needs";
import { readSituation } from "../support/situation";
import { runSkewboard } from "../support/skewboard";
import { ensureTool, TESTED_MINORS } from "../support/tools";

const GROUP = "flowcontrol.apiserver.k8s.io";
const API = `${GROUP}/v1beta3/flowschemas`;

for (const minor of TESTED_MINORS) {
  test(`a default server of 1.${minor} raises nothing, also once Skewboard has read it`, async ({ startCluster }) => {
    needs(`kube-apiserver-1.${minor}`, "etcd", "openssl");
    const cluster = await startCluster({ minor });
    const check = async () => digest(outcomeOf(removedApi, await readSituation(cluster, 40)));
    expect([await check(), await check()]).toEqual([[], []]);
    if (minor >= 32) return;
    await cluster.must("GET", `/apis/${API}`);
    await expect.poll(check).toEqual([`confirm ${API} at 32`]);
  });
}

test("a Helm release is named after a restart, and the finding's own fix clears it", async ({ startCluster }) => {
  needs(...clusterTools(31), "kubectl-1.31", "kube-apiserver-1.32", "helm");
  const cluster = await startCluster({ minor: 31 });
  await cluster.create(rawNode("a", { kubelet: "v1.31.4" }));
  const chart = path.join(cluster.dir, "chart");
  const tools = [ensureTool("helm"), ensureTool("kubectl-1.31")].map((tool) => path.dirname(tool));
  const env = {
    PATH: [...tools, process.env.PATH].join(path.delimiter),
    KUBECONFIG: cluster.kubeconfig,
    HOME: cluster.dir,
  };
  const sh = (command: string) =>
    execFileSync("sh", ["-c", command], { cwd: cluster.dir, env, encoding: "utf8", stdio: "pipe" });
  // Helm 4's server-side apply would replace the old entry. Helm 3's way leaves it, which is the harder case.
  const clientSide = sh("helm upgrade --help").includes("--server-side") ? "--server-side=false" : "";
  const deploy = (version: string) => {
    const spec = { priorityLevelConfiguration: { name: "workload-low" } };
    const object = { apiVersion: `${GROUP}/${version}`, kind: "FlowSchema", metadata: { name: "batch" }, spec };
    mkdirSync(path.join(chart, "templates"), { recursive: true });
    writeFileSync(path.join(chart, "Chart.yaml"), "apiVersion: v2\nname: limits\nversion: 1.0.0\n");
    writeFileSync(path.join(chart, "templates/schema.yaml"), JSON.stringify(object));
    sh(`helm upgrade --install limits chart --namespace default ${clientSide}`);
  };
  const check = async (...flags: string[]) => {
    const input = flags.length > 0 ? sh("helm get manifest limits") : undefined;
    const { stdout } = await runSkewboard(["check", "--kubeconfig", cluster.kubeconfig, "-o", "json", ...flags], {
      input,
    });
    const [{ findings, passed }] = JSON.parse(stdout).results;
    return passed.includes("removed-api") ? "passed" : findings.filter(({ rule }) => rule === "removed-api");
  };

  deploy("v1beta3");
  expect((await check())[0].message).toMatch(/Helm release default\/limits.*API server started, on \d{4}-/);
  await cluster.restart();
  const [stored, written] = await check("--manifests", "-");
  expect(stored).toMatchObject({ severity: "blocker", message: expect.stringContaining("stdin:3 (FlowSchema batch)") });
  expect(written).toMatchObject({
    severity: "confirm",
    subject: API,
    objects: [{ kind: "FlowSchema", name: "batch" }],
  });
  expect(written.message).toMatch(/\(by helm, for the Helm release default\/limits\)(?!.*requested)/);

  expect(written.fix).toContain(`a chart that uses ${GROUP}/v1,`);
  deploy("v1");
  const [outdated] = await check();
  sh(/kubectl patch .*$/.exec(outdated.fix)[0]);
  expect(await check("--manifests", "-")).toBe("passed");

  await cluster.restart({ minor: 32 });
  deploy("v1");
  expect(sh("helm status limits")).toContain("STATUS: deployed");
});

test("on 1.21, objects of the 1.22 removals and PodSecurityPolicies are named, live and collected", async ({
  startCluster,
}) => {
  needs(...clusterTools(21), "kubectl-1.34");
  const cluster = await startCluster({ minor: 21 });
  await cluster.create(rawNode("a", { kubelet: "v1.21.4" }));
  await cluster.grant("alice", Object.values(rolesOf("readiness")).flat());
  const kubeconfig = cluster.kubeconfigFor({ user: "alice" });
  const check = async (source = ["--kubeconfig", kubeconfig], input?: string) => {
    const { stdout } = await runSkewboard(["check", ...source, "--target", "1.25", "-o", "json"], { input });
    const [{ findings, passed }] = JSON.parse(stdout).results;
    return passed.includes("removed-api") ? "passed" : findings.filter(({ rule }) => rule === "removed-api");
  };
  expect([await check(), await check()]).toEqual(["passed", "passed"]);

  const any = { rule: "RunAsAny" };
  const policies = "/apis/policy/v1beta1/podsecuritypolicies";
  await cluster.must("POST", policies, {
    metadata: { name: "loose" },
    spec: { seLinux: any, runAsUser: any, supplementalGroups: any, fsGroup: any },
  });
  await cluster.must("POST", "/apis/extensions/v1beta1/namespaces/default/ingresses", {
    metadata: { name: "web" },
    spec: { backend: { serviceName: "web", servicePort: 80 } },
  });
  await cluster.restart();
  const findings = await check();
  expect(findings).toMatchObject([
    { subject: "extensions/v1beta1/ingresses", objects: [{ kind: "Ingress", name: "web" }] },
    { subject: "policy/v1beta1/podsecuritypolicies", objects: [{ kind: "PodSecurityPolicy", name: "loose" }] },
  ]);
  expect(findings[1].fix).toContain("Pod Security Admission");
  expect(await check(["-f", "-"], (await runCollectScript(cluster, kubeconfig)).file)).toEqual(findings);

  const env = { KUBECONFIG: cluster.kubeconfig, HOME: cluster.dir, PATH: path.dirname(ensureTool("kubectl-1.34")) };
  execFileSync("/bin/sh", ["-c", /kubectl patch .*$/.exec(findings[0].fix)[0]], { env, stdio: "pipe" });
  await cluster.must("DELETE", `${policies}/loose`);
  expect(await check()).toBe("passed");
});
