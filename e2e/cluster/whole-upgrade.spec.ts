// An upgrade from the snapshot before it to the auditor's questions after it.
import { writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import type { Change } from "@/lib/core/diff/schema";
import type { Verification } from "@/lib/core/rollout/verification";
import { rawComponentPod } from "@/lib/testing/objects";
import { fixedNode, replicas } from "@/lib/testing/rollouts";
import { AS_OF, expect, test } from "../support/fixtures";
import { clusterTools, needs } from "../support/needs";
import { ownDataFolder, type RunningSkewboard, runSkewboard } from "../support/skewboard";

const [OLD, NEW] = ["v1.33.5", "v1.34.3"];

test("1.33 to 1.34 with Skewboard killed half-way: verify fails twice and passes, and history has it all", async ({
  startCluster,
  serve,
}) => {
  test.slow();
  needs(...clusterTools(34));
  const cluster = await startCluster({ minor: 33 });
  const nodeWithProxy = (name: string, version: string) => [
    fixedNode(name, name.split("-")[0] ?? "", { kubelet: version }),
    rawComponentPod("kube-proxy", name, version),
  ];
  await cluster.create(
    ...["db-1", "web-1", "web-2"].flatMap((name) => nodeWithProxy(name, OLD)),
    ...replicas("StatefulSet/db", 3, 3, { node: "db-1" }),
  );
  const serverVersion = async () => (await cluster.must<{ gitVersion: string }>("GET", "/version")).gitVersion;
  const proxyOf = (name: string) => `/api/v1/namespaces/kube-system/pods/kube-proxy-${name}`;
  const upgradeProxy = (name: string) =>
    cluster.must("PATCH", proxyOf(name), {
      spec: { containers: [{ name: "kube-proxy", image: `registry.k8s.io/kube-proxy:${NEW}` }] },
    });
  const upgradeKubelet = (name: string) => cluster.patchNode(name, { status: { nodeInfo: { kubeletVersion: NEW } } });
  const setDatabaseReady = async (status: "True" | "False") => {
    for (const index of [0, 1, 2]) {
      const conditions = [{ type: "Ready", status }];
      await cluster.must("PATCH", `/api/v1/namespaces/shop/pods/db-${index}/status`, { status: { conditions } });
    }
  };

  const env = ownDataFolder();
  const source = ["--kubeconfig", cluster.kubeconfig];
  const run = (...args: string[]) => runSkewboard([...args, ...source, ...AS_OF], { env });
  const baseline = path.join(cluster.dir, "before.json");
  const issuesOf = ({ checks }: Verification) => checks.flatMap(({ issues }) => issues.map(({ message }) => message));
  const verify = async () => {
    const { code, stdout } = await run("verify", "--target", "1.34", "--baseline", baseline, "-o", "json");
    return { code, issues: issuesOf(JSON.parse(stdout).results[0]) };
  };
  const screenOf = async ({ url }: RunningSkewboard): Promise<Verification | undefined> =>
    (await (await fetch(`${url}/api/ui/rollout?cluster=test&follow=kubelet`)).json())?.verification;
  const inventory = async (...args: string[]) => {
    const { stdout } = await run("nodes", "-o", "json", ...args);
    const { nodes = [] } = JSON.parse(stdout || "{}");
    return nodes.map(({ name, kubelet }: { name: string; kubelet: { raw: string } }) => `${name} ${kubelet.raw}`);
  };
  /** An instant at which history holds these nodes, as another process reads it beside the server. */
  const instantWith = async (nodes: string[]): Promise<string> => {
    let at = "";
    const ask = () => {
      at = new Date().toISOString();
      return inventory("--at", at);
    };
    await expect.poll(ask, { timeout: 60_000 }).toEqual(nodes);
    return at;
  };

  // Before: a snapshot for the command, and a target for the screen.
  const first = await serve(source, { env });
  const oldServer = await serverVersion();
  const oldNodes = [`db-1 ${OLD}`, `web-1 ${OLD}`, `web-2 ${OLD}`];
  const before = await instantWith(oldNodes);
  const oldCsv = (await run("nodes", "-o", "csv")).stdout;
  writeFileSync(baseline, (await run("snapshot")).stdout);
  const post = { method: "POST", headers: { Origin: first.url } };
  expect((await fetch(`${first.url}/api/ui/rollout-target?cluster=test&target=1.34`, post)).status).toBe(200);

  // The control plane and one node move, and Skewboard is killed. Another node is replaced while it is down.
  await cluster.restart({ minor: 34 });
  await upgradeKubelet("web-1");
  for (const name of ["db-1", "web-1"]) await upgradeProxy(name);
  const halfWayNodes = [`db-1 ${OLD}`, `web-1 ${NEW}`, `web-2 ${OLD}`];
  const halfWay = await instantWith(halfWayNodes);
  await first.stop("SIGKILL");
  await cluster.must("DELETE", `${proxyOf("web-2")}?gracePeriodSeconds=0`);
  await cluster.deleteNode("web-2");
  await cluster.create(...nodeWithProxy("web-3", NEW));
  const unwatched = new Date().toISOString();

  const lagging = [`1 node runs ${OLD}, which is short of the target: db-1.`];
  expect(await verify()).toEqual({ code: 1, issues: lagging });
  const second = await serve(source, { env });
  const screenIssues = async () => {
    const shown = await screenOf(second);
    return shown && issuesOf(shown);
  };
  await expect.poll(screenIssues).toEqual(lagging);

  // Only a baseline from before the kill can tell that the database had three ready.
  await setDatabaseReady("False");
  await upgradeKubelet("db-1");
  const down = ["shop/db has 0 of 3 pods ready, and had 3 ready. Not ready on db-1."];
  expect(await verify()).toEqual({ code: 1, issues: down });
  await expect.poll(screenIssues).toEqual(down);

  await setDatabaseReady("True");
  expect(await verify()).toEqual({ code: 0, issues: [] });
  await expect.poll(() => screenOf(second), { timeout: 30_000 }).toMatchObject({ verdict: "done", target: "1.34" });
  const after = await instantWith([`db-1 ${NEW}`, `web-1 ${NEW}`, `web-3 ${NEW}`]);

  // Afterwards: what ran then, and exactly what changed.
  expect(await inventory("--at", halfWay)).toEqual(halfWayNodes);
  const versionsIn = (csv: string) =>
    parse<Record<string, string>>(csv, { columns: true }).map((row) => [
      row.name,
      row.pool,
      row.kubelet_version,
      row.kube_proxy_version,
      row.kernel_version,
      row.os_image,
    ]);
  expect(versionsIn((await run("nodes", "-o", "csv", "--at", before)).stdout)).toEqual(versionsIn(oldCsv));
  expect(await run("nodes", "--at", unwatched)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("History holds nothing"),
  });

  const diff = await run("diff", `context:test@${before}`, `context:test@${after}`, "-o", "json");
  const { changes, compared } = JSON.parse(diff.stdout);
  const inWords = ({ kind, name, change, field, from, to }: Change) =>
    [kind, name, field ?? change, from, to].filter(Boolean).join(" ");
  expect(diff.code).toBe(1);
  expect(changes.filter(({ kind }: Change) => kind !== "finding").map(inWords)).toEqual([
    `control-plane kube-apiserver version ${oldServer} ${await serverVersion()}`,
    `pool db kubelet ${OLD} ${NEW}`,
    `pool db kubeProxy ${OLD} ${NEW}`,
    `node db-1 kubelet ${OLD} ${NEW}`,
    `node db-1 kubeProxy ${OLD} ${NEW}`,
    `pool web kubelet ${OLD} ${NEW}`,
    `pool web kubeProxy ${OLD} ${NEW}`,
    `node web-2 removed ${OLD}`,
    `node web-1 kubelet ${OLD} ${NEW}`,
    `node web-1 kubeProxy ${OLD} ${NEW}`,
    `node web-3 added ${NEW}`,
  ]);
  expect(
    compared[0].gaps.filter(
      ({ since, until }: { since: string; until: string }) => since < unwatched && unwatched < until,
    ),
  ).toHaveLength(1);
  const served = await (await fetch(`${second.url}/api/v1/changes?cluster=test&from=${before}&to=${after}`)).json();
  expect(served.changes).toEqual(changes);
});
