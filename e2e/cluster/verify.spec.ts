import { writeFileSync } from "node:fs";
import path from "node:path";
import { rawNode } from "@/lib/testing/objects";
import { fixedNode } from "@/lib/testing/rollouts";
import type { TestCluster } from "../support/cluster";
import { expect, test } from "../support/fixtures";
import { clusterTools, controllerTools, needs } from "../support/needs";
import { launch, runSkewboard } from "../support/skewboard";
import { budget, deployment } from "../support/workloads";

const OLD = { kubelet: "v1.33.5" };
const verify = (cluster: TestCluster, ...args: string[]) =>
  runSkewboard(["verify", "--kubeconfig", cluster.kubeconfig, "--target", "1.34", ...args]);

test("a real drain that stalls is explained by the budget, the Pending pod and the finalizer", async ({
  startCluster,
}) => {
  needs(...controllerTools(34));
  const cluster = await startCluster();
  await cluster.create(rawNode("only", OLD), deployment("web", { replicas: 2 }), budget("web", { maxUnavailable: 1 }));
  const controllers = cluster.startControllers();
  await controllers.rolledOut("shop", "web");
  const reasons = async () =>
    JSON.parse((await verify(cluster, "-o", "json")).stdout).results[0].outOfService[0].reasons;

  await controllers.drain("only", { stopAfterRefusal: () => Promise.resolve() });
  await expect
    .poll(reasons)
    .toEqual([
      expect.stringMatching(
        /^The budget shop\/web allows no eviction \(1 healthy, and it needs 1\)\. The pod shop\/web-\S+ is Pending: 0\/1 nodes are available: 1 node\(s\) were unschedulable\.$/,
      ),
    ]);
  await cluster.patchNode("only", { metadata: { finalizers: ["karpenter.sh/termination"] } });
  await cluster.deleteNode("only");
  expect(await reasons()).toContain("Its deletion waits for the finalizer karpenter.sh/termination.");
});

test("--wait outlasts the API server's own upgrade, and ends when the last node has moved", async ({
  startCluster,
}) => {
  needs(...clusterTools(34));
  const cluster = await startCluster({ minor: 33 });
  await cluster.create(fixedNode("a", "web", OLD));
  const gaveUp = await verify(cluster, "--wait", "2s");
  expect(gaveUp).toMatchObject({ code: 1, stderr: expect.stringContaining("stopped waiting after 2 s") });

  await cluster.kill();
  expect((await verify(cluster)).code).toBe(2);
  const { child, output, closed } = launch([
    "verify",
    "--kubeconfig",
    cluster.kubeconfig,
    "--target=1.34",
    "--wait=2m",
    "-o",
    "json",
  ]);
  await expect.poll(() => output.stderr).toMatch(/^\[.*\] test: /m);
  // A round that waited for the server to start would be followed by a pause ten times as long.
  child.kill("SIGSTOP");
  await cluster.restart({ minor: 34 });
  child.kill("SIGCONT");
  await expect
    .poll(() => output.stderr, { timeout: 60_000 })
    .toContain("test: Not finished: 0 of 1 node is in service at 1.34.");
  await cluster.patchNode("a", { status: { nodeInfo: { kubeletVersion: "v1.34.3" } } });
  expect([await closed, JSON.parse(output.stdout).results[0].verdict]).toEqual([0, "done"]);
});

test("a roll is not done before it begins, nor until its last node is new", async ({ cluster }) => {
  const node = (name: string, pool: string) => fixedNode(name, pool, { kubelet: "v1.34.99" });
  await cluster.create(node("a", "web"), node("b", "web"), node("c", "db"));
  const run = (...args: string[]) => runSkewboard([...args, "--kubeconfig", cluster.kubeconfig]);
  const baseline = path.join(cluster.dir, "before.json");
  writeFileSync(baseline, (await run("snapshot")).stdout);
  const codes = () =>
    Promise.all(
      ["--roll=web", "--target=current", "--roll=all"].map(
        async (flag) => (await run("verify", flag, "--baseline", baseline)).code,
      ),
    );

  expect(await codes()).toEqual([1, 1, 1]);
  await cluster.patchNode("a", { status: { nodeInfo: { kernelVersion: "6.8.0-117-generic" } } });
  expect(await codes()).toEqual([1, 1, 1]);
  await cluster.deleteNode("b");
  await cluster.create(node("b", "web"));
  expect(await codes()).toEqual([0, 0, 1]);
  expect(await run("verify", "--roll", "wbe", "--baseline", baseline)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('There is no pool called "wbe".'),
  });
});

test("what it cannot see, now or in the baseline, is unknown", async ({ cluster }) => {
  await cluster.create(fixedNode("a", "web"));
  await cluster.grant("alice", [{ verbs: ["list"], resources: ["nodes"] }]);
  const asAlice = ["--kubeconfig", cluster.kubeconfigFor({ user: "alice" })];
  const blind = await runSkewboard(["verify", ...asAlice, "--target", "1.34", "-o", "junit"]);
  expect(blind.code).toBe(3);
  expect(blind.stdout).toContain('name="workloads"><error message="Needs permission to list pods in all namespaces.">');
  expect((await verify(cluster)).code).toBe(0);

  const blindBaseline = path.join(cluster.dir, "blind.json");
  writeFileSync(blindBaseline, (await runSkewboard(["snapshot", ...asAlice])).stdout);
  expect(await verify(cluster, "--baseline", blindBaseline)).toMatchObject({
    code: 3,
    stdout: expect.stringContaining("The baseline lacks pods."),
  });
});
