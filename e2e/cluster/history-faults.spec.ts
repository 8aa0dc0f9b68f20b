import { writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { DAY_MS, HOUR_MS } from "@/lib/core/common/durations";
import { rawNode } from "@/lib/testing/objects";
import { expect, test } from "../support/fixtures";
import { ownDataFolder, runSkewboard } from "../support/skewboard";

type Env = ReturnType<typeof ownDataFolder>;

const getJson = async (url: string) => (await fetch(url)).json();
const kernelsIn = ({ nodes = [] }): string[] => nodes.map(({ kernel }) => kernel.raw);
const setKernel = (cluster, kernelVersion: string) =>
  cluster.patchNode("a", { status: { nodeInfo: { kernelVersion } } });

async function withOneNode(cluster, kernel: string) {
  await cluster.create(rawNode("a", { kernel }));
  return cluster;
}

function withClockAhead(env: Env, error: number) {
  const preload = path.join(env.SKEWBOARD_DATA_DIR, `clock${error}.cjs`);
  writeFileSync(
    preload,
    `const realNow = Date.now;
    Date.now = () => realNow() + ${error};
    globalThis.Date = new Proxy(Date, {
      construct: (real, given, target) => Reflect.construct(real, given.length > 0 ? given : [Date.now()], target),
    });`,
  );
  return { ...env, NODE_OPTIONS: `--require ${preload}` };
}

async function save(kubeconfig: string, env: Env) {
  const { stdout, stderr } = await runSkewboard(["snapshot", "--save", "--kubeconfig", kubeconfig], { env });
  return { at: /at (\S+),/.exec(stdout)?.[1] ?? stderr, stderr };
}

async function kernelsAt(at: string, kubeconfig: string, env: Env) {
  const { stdout } = await runSkewboard(["nodes", "--at", at, "-o", "json", "--kubeconfig", kubeconfig], { env });
  return kernelsIn(JSON.parse(stdout));
}

test("two clusters with the same names keep their own history, under a role that reads only nodes", async ({
  cluster: first,
  serve,
  startCluster,
}) => {
  const env = ownDataFolder();
  const labs = await Promise.all(
    ["6.1.0", "6.2.0"].map(async (kernel, index) => {
      const cluster = await withOneNode(index === 0 ? first : await startCluster(), kernel);
      await cluster.grant("alice", [{ verbs: ["list", "watch"], resources: ["nodes"] }]);
      return { cluster, kernel, kubeconfig: cluster.kubeconfigFor({ name: "lab", user: "alice" }) };
    }),
  );
  // Creation times are in seconds, and each node must be plainly older than the first sight of the other.
  await sleep(1100);
  const servers = await Promise.all(labs.map(({ kubeconfig }) => serve(["--kubeconfig", kubeconfig], { env })));
  for (const [index, { url }] of servers.entries()) {
    const latest = async () => kernelsIn(await getJson(`${url}/api/v1/nodes?at=0s`));
    await expect.poll(latest).toEqual([labs[index].kernel]);
  }
  const { at } = await save(labs[0].kubeconfig, env);
  expect(await kernelsAt(at, labs[0].kubeconfig, env)).toEqual(["6.1.0"]);
  expect(await kernelsAt(at, labs[1].kubeconfig, env)).toEqual(["6.2.0"]);

  const renamed = labs[0].cluster.kubeconfigFor({ name: "renamed" });
  expect(await kernelsAt(at, renamed, env)).toEqual(["6.1.0"]);
  const { clusters } = await getJson(`${servers[0].url}/api/v1/history`);
  expect(clusters).toMatchObject([
    { name: "lab", retired: false },
    { name: expect.stringMatching(/^lab#\d$/), retired: true },
  ]);
  const other = `${servers[0].url}/api/v1/nodes?at=${at}&cluster=${encodeURIComponent(clusters[1].name)}`;
  expect(kernelsIn(await getJson(other))).toEqual(["6.2.0"]);
});

test("a wrong clock is told of and spoils no other row, and only --history-days deletes", async ({
  cluster,
  serve,
  startCluster,
}) => {
  const [prod, lab] = [await withOneNode(cluster, "6.1.0"), await withOneNode(await startCluster(), "5.4.0")];
  const [kubeconfig, env] = [prod.kubeconfigFor({ name: "prod" }), ownDataFolder()];
  const old = await save(kubeconfig, withClockAhead(env, -500 * DAY_MS));
  expect((await save(kubeconfig, withClockAhead(env, 730 * DAY_MS))).stderr).toContain(
    "730 days ahead of the cluster's",
  );
  await setKernel(prod, "6.2.0");
  const right = await save(kubeconfig, env);
  expect(Date.parse(right.at)).toBeLessThanOrEqual(Date.now());
  await setKernel(prod, "6.3.0");
  const behind = await save(kubeconfig, withClockAhead(env, -HOUR_MS));

  const serveBriefly = async (config: string, flags: string[], serverEnv: Env = env): Promise<string> => {
    const { url, output, stop } = await serve(["--kubeconfig", config, ...flags], { env: serverEnv });
    await expect.poll(async () => (await fetch(`${url}/api/v1/changes`)).status).toBe(200);
    // Old rows are deleted in the recorder's next round.
    await sleep(1500);
    await stop();
    return output.stderr;
  };
  await serveBriefly(lab.kubeconfig, ["--history-days", "1"]);
  await serveBriefly(kubeconfig, ["--history-days", "600"], withClockAhead(env, 730 * DAY_MS));
  const all = await Promise.all([old, right, behind].map(({ at }) => kernelsAt(at, kubeconfig, env)));
  expect(all).toEqual([["6.1.0"], ["6.2.0"], ["6.3.0"]]);

  const { output } = await serve(["--kubeconfig", kubeconfig, "--history-days", "400"], { env });
  await expect.poll(() => output.stderr).toMatch(/The history of prod from \S+ to \S+ was deleted/);
  expect(await kernelsAt(old.at, kubeconfig, env)).toEqual([]);
});

test("a paused server claims nothing for its pause, and a save just after kill -9 is stored", async ({
  cluster,
  serve,
}) => {
  await withOneNode(cluster, "6.1.0");
  const env = ownDataFolder();
  const { url, pid, stop } = await serve(["--kubeconfig", cluster.kubeconfig], { env });
  const latest = async () => kernelsIn(await getJson(`${url}/api/v1/nodes?at=0s`));
  await expect.poll(latest).toEqual(["6.1.0"]);

  process.kill(pid, "SIGSTOP");
  await setKernel(cluster, "6.2.0");
  await sleep(3000);
  const during = new Date().toISOString();
  await sleep(3000);
  process.kill(pid, "SIGCONT");
  await expect.poll(latest).toEqual(["6.2.0"]);
  expect((await getJson(`${url}/api/v1/nodes?at=${during}`)).error.code).toBe("no-history");

  await stop("SIGKILL");
  await setKernel(cluster, "6.3.0");
  const { at } = await save(cluster.kubeconfig, env);
  expect(await kernelsAt(at, cluster.kubeconfig, env)).toEqual(["6.3.0"]);
});
