import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Libsql from "libsql";
import { addonPod } from "@/lib/testing/addons";
import { rawNode } from "@/lib/testing/objects";
import { expect, test } from "../support/fixtures";
import { ownDataFolder, runSkewboard } from "../support/skewboard";

const getJson = async (url) => (await fetch(url)).json();
const now = () => new Date().toISOString();
const brief = ({ changes }, kinds = ["node"]) =>
  changes.filter(({ kind }) => kinds.includes(kind)).map(({ name, change, to }) => `${name} ${change} ${to}`);
const upgrade = (cluster, name) => cluster.patchNode(name, { status: { nodeInfo: { kubeletVersion: "v1.34.3" } } });
const fileOf = (env) => path.join(env.SKEWBOARD_DATA_DIR, "history.sqlite");

const twoNodes = () => ["a", "b"].map((name) => rawNode(name, { pool: "web", kubelet: "v1.33.5" }));

/** It looks at the file, since a question to the server would itself bring history up to date. */
function countIn(env, table) {
  const database = new Libsql(fileOf(env));
  const [{ rows }] = database.prepare(`SELECT count(*) AS rows FROM ${table}`).all();
  database.close();
  return rows;
}

test("a change is stored by itself and outlasts kill -9, a heartbeat stores nothing, and downtime is a gap", async ({
  serve,
  cluster,
}) => {
  await cluster.create(...twoNodes());
  const env = ownDataFolder();
  const source = ["--kubeconfig", cluster.kubeconfig];
  const kubeletsAt = async (time) => {
    const { stdout, stderr } = await runSkewboard(["nodes", "--at", time, "-o", "json", ...source], { env });
    const kubelets = JSON.parse(stdout).nodes.map(({ kubelet }) => kubelet.raw);
    return kubelets.length > 0 ? kubelets : stderr;
  };
  const first = await serve(source, { env });
  await expect.poll(() => countIn(env, "nodes")).toBe(2);
  const before = now();
  const states = countIn(env, "states");

  const conditions = [{ type: "Ready", status: "True", lastHeartbeatTime: "2030-01-01T00:00:00Z" }];
  await cluster.patchNode("b", { status: { conditions } });
  await upgrade(cluster, "a");
  await expect.poll(() => countIn(env, "states")).toBe(states + 1);
  expect(await kubeletsAt(now()), "a second process reads beside the server").toEqual(["v1.34.3", "v1.33.5"]);

  await first.stop("SIGKILL");
  await upgrade(cluster, "b");
  const unwatched = now();
  const { url } = await serve(source, { env });
  await expect.poll(() => countIn(env, "periods")).toBe(2);

  expect(await kubeletsAt(before)).toEqual(["v1.33.5", "v1.33.5"]);
  expect(await kubeletsAt(unwatched)).toMatch(/holds nothing of test at .* It holds .* with 1 break/);
  expect((await fetch(`${url}/api/v1/nodes.csv?at=${unwatched}`)).status).toBe(404);
  expect((await getJson(`${url}/api/v1/nodes?at=${before}&where=kubelet<1.34`)).matched).toBe(2);
  const answer = await getJson(`${url}/api/v1/changes?cluster=test&from=${before}`);
  expect(brief(answer)).toEqual(["a changed v1.34.3", "b changed v1.34.3"]);
  const [{ since, until }] = answer.compared[0].gaps;
  expect([until, unwatched, since].sort()).toEqual([since, unwatched, until]);
});

test("an outage of the cluster is a gap", async ({ serve, startCluster }) => {
  const cluster = await startCluster();
  await cluster.create(...twoNodes());
  const env = ownDataFolder();
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig], { env });
  const state = async () => (await getJson(`${url}/api/v1/clusters`)).clusters[0].state;
  await expect.poll(() => countIn(env, "nodes")).toBe(2);
  await cluster.kill();
  await expect.poll(state).toBe("stale");
  const during = now();
  expect((await getJson(`${url}/api/v1/nodes?at=${during}`)).error.code).toBe("no-history");
  await cluster.restart();
  await expect.poll(() => countIn(env, "periods"), { timeout: 60_000 }).toBe(2);
  expect((await getJson(`${url}/api/v1/nodes?at=${during}`)).error.code).toBe("no-history");
});

test("add-ons and the verdict are recorded whenever the pods are read", async ({ serve, cluster }) => {
  await cluster.create(...twoNodes());
  await cluster.create(addonPod("quay.io/cilium/cilium:v1.17.4"));
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);
  await expect
    .poll(async () => (await getJson(`${url}/api/v1/changes`)).compared?.[0].notes)
    .toEqual([
      "Add-ons are not compared, since the pods were not read at either time.",
      "Findings are not compared, since the next upgrade was not judged at either time.",
    ]);
  await getJson(`${url}/api/v1/fleet`);
  const before = (await getJson(`${url}/api/v1/changes`)).compared[0].to.at;
  await cluster.must("DELETE", "/api/v1/namespaces/kube-system/pods/addon?gracePeriodSeconds=0");
  await cluster.create(addonPod("quay.io/cilium/cilium:v1.18.2"));
  await cluster.create(rawNode("ancient", { kubelet: "v1.29.1" }));
  await expect.poll(async () => (await getJson(`${url}/api/v1/nodes`)).total).toBe(3);
  const changes = brief(await getJson(`${url}/api/v1/changes?from=${before}`), ["addon", "finding"]);
  expect(changes).toEqual(expect.arrayContaining(["cilium changed 1.18.2", "verdict changed blocked"]));
});

test("saved snapshots make a history without a server, and another cluster under the name is not merged", async ({
  cluster,
  startCluster,
}) => {
  const other = await startCluster();
  await other.create(rawNode("elsewhere", { pool: "web" }));
  // Creation times are in seconds, and this node must be plainly older than the others.
  await sleep(1100);
  await cluster.create(...twoNodes());
  await other.create(rawNode("later", { pool: "web" }));
  const env = ownDataFolder();
  const name = "admin@prod";
  const save = async (from) => {
    const { stdout } = await runSkewboard(["snapshot", "--save", "--kubeconfig", from.kubeconfigFor({ name })], {
      env,
    });
    // The printed time may name a whole second, so the next snapshot must fall in a later one.
    await sleep(1000 - (Date.now() % 1000));
    return `context:${name}@${/at (\S+),/.exec(stdout)[1]}`;
  };
  const diff = async (...sides) => {
    const { code, stdout } = await runSkewboard(["diff", ...sides, "-o", "json"], { env });
    return { code, ...JSON.parse(stdout) };
  };
  const [first, second] = [await save(cluster), await save(cluster)];
  await upgrade(cluster, "a");
  const [third, fourth] = [await save(cluster), await save(other)];

  expect(await diff(first, second), "with no kubeconfig at all").toMatchObject({ code: 0, changes: [] });
  const upgraded = await diff(first, third);
  expect([upgraded.code, brief(upgraded)]).toEqual([1, ["a changed v1.34.3"]]);
  const swapped = await diff(third, fourth);
  expect(brief(swapped)).toEqual([]);
  expect(swapped.compared).toMatchObject([
    { byNode: false, notes: [expect.stringContaining("two different clusters")] },
  ]);
});

test("imports, files, the samples and --no-history store nothing", async ({ serve, cluster }) => {
  await cluster.create(...twoNodes());
  const env = ownDataFolder();
  const table = "imported-node Ready <none> 1d v1.34.1\n";
  for (const source of [["--demo"], ["-f", "-"], ["--kubeconfig", cluster.kubeconfig, "--no-history"]]) {
    await (await serve(source, { env, input: table })).stop();
  }
  expect(readdirSync(env.SKEWBOARD_DATA_DIR)).toEqual([]);

  const { url, stop } = await serve(["--kubeconfig", cluster.kubeconfig], { env });
  const imported = await (await fetch(`${url}/api/v1/imports`, { method: "POST", body: table })).json();
  expect((await getJson(`${url}/api/v1/nodes?cluster=${imported.cluster}&at=0s`)).error.message).toContain(
    "never stored",
  );
  await expect.poll(() => countIn(env, "nodes")).toBe(2);
  await stop();
  expect(countIn(env, "clusters")).toBe(1);
  expect(readFileSync(fileOf(env), "latin1")).not.toContain("imported-node");
});

test("a file that cannot be used gives a notice and a working dashboard, and is left as it is", async ({
  serve,
  cluster,
}) => {
  await cluster.create(...twoNodes());
  const pinned = "lib/history/database/fixtures/version-1.sqlite";
  const newer = readFileSync(pinned);
  newer.writeUInt32BE(99, 60);
  for (const [content, cause, folderOf] of [
    [newer, "was written by a later Skewboard"],
    [readFileSync(pinned).subarray(0, 30_000), "is damaged"],
    [newer, "is in a place that cannot be written to", fileOf],
  ]) {
    const data = ownDataFolder();
    writeFileSync(fileOf(data), content);
    const env = folderOf ? { SKEWBOARD_DATA_DIR: folderOf(data) } : data;
    const { url, output, stop } = await serve(["--kubeconfig", cluster.kubeconfig], { env });
    await expect.poll(async () => (await getJson(`${url}/api/v1/nodes`)).total).toBe(2);
    expect((await getJson(`${url}/api/ui/fleet`)).notices).toEqual([expect.stringContaining(cause)]);
    expect((await getJson(`${url}/api/v1/changes`)).error.message).toContain(cause);
    expect(await stop()).toBe(0);
    expect(output.stderr).toMatch(/^note: History is not being recorded\.[^\n]+\n$/);
    expect(readFileSync(fileOf(data)).equals(content)).toBe(true);
  }
});
