import { writeFile } from "node:fs/promises";
import path from "node:path";
import { rawNode } from "@/lib/testing/objects";
import { expect, mergeKubeconfigs, test } from "../support/fixtures";
import { runSkewboard } from "../support/skewboard";

const arn = (region: string, name: string) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;
const [SHOP, DATA_EU, DATA_US] = [arn("eu-west-1", "shop"), arn("eu-west-1", "data"), arn("us-east-1", "data")];

test("a filter takes a cluster's alias, or a short name that is its alone", async ({ startCluster, serve }) => {
  const cluster = await startCluster();
  await cluster.create(rawNode("a"));
  const kubeconfig = mergeKubeconfigs(...[SHOP, DATA_EU, DATA_US].map((name) => cluster.kubeconfigFor({ name })));
  const settings = path.join(cluster.dir, "aliases.yaml");
  await writeFile(settings, JSON.stringify({ version: 1, clusters: [{ context: DATA_US, alias: "data-us" }] }));
  const source = ["--kubeconfig", kubeconfig, "--all-contexts", "--config", settings];
  const nodes = (name: string) => runSkewboard(["nodes", ...source, "-o", "json", "--filter", `cluster=${name}`]);
  const { url } = await serve(source);
  const get = async (route: string) => (await fetch(url + route)).json();
  await expect.poll(async () => (await get("/api/v1/nodes")).total).toBe(3);

  for (const [given, name] of Object.entries({ "data-us": DATA_US, shop: SHOP, [DATA_EU]: DATA_EU })) {
    expect(JSON.parse((await nodes(given)).stdout).nodes).toMatchObject([{ cluster: name }]);
    expect((await get(`/api/v1/nodes?cluster=${given}`)).nodes).toMatchObject([{ cluster: name }]);
    expect((await get(`/api/ui/inventory?inCluster=${given}`)).summary).toMatchObject({ matched: 1, total: 3 });
  }
  expect(await nodes("data")).toMatchObject({ code: 2, stderr: expect.stringContaining('"data" could be') });
  expect(await nodes("shap")).toMatchObject({ code: 2, stderr: expect.stringContaining('No cluster called "shap"') });
  expect((await get("/api/v1/nodes?cluster=data")).error.message).toContain('"data" could be');
});
