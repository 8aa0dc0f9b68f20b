import { expect, test } from "vitest";
import { rawNode } from "@/lib/testing/objects";
import { servedFleet } from "@/lib/testing/served-fleet";

const arn = (region, name) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;
const [SHOP, DATA_EU, DATA_US] = [arn("eu-west-1", "shop"), arn("eu-west-1", "data"), arn("us-east-1", "data")];

test("a route takes a cluster's alias, or a short name that is its alone", async () => {
  const { get } = servedFleet(
    [SHOP, DATA_EU, DATA_US].map((name) => ({ name, nodes: [rawNode("a")] })),
    { clusters: [{ context: DATA_US, alias: "data-us", tags: {} }] },
  );
  for (const [given, name] of Object.entries({ "data-us": DATA_US, shop: SHOP, [DATA_EU]: DATA_EU })) {
    expect((await get("/api/v1/nodes", { cluster: given })).nodes).toMatchObject([{ cluster: name }]);
    expect((await get("/api/ui/inventory", { inCluster: given })).summary).toMatchObject({ matched: 1, total: 3 });
  }
  await expect(get("/api/v1/nodes", { cluster: "data" })).rejects.toThrow('"data" could be');
});
