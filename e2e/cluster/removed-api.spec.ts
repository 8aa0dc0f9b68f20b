import { expect, test } from "@playwright/test";
import { TestCluster } from "@/e2e/support/cluster";
import { clusterTools, needs } from "@/e2e/support/needs";
import { readSituation } from "@/e2e/support/situation";
import { outcomeOf } from "@/lib/core/rules/outcome-of";
import { removedApi } from "@/lib/core/rules/removals/removed-api";
import { digest } from "@/lib/testing/outcomes";

needs(...clusterTools(29));

let cluster: TestCluster;
test.beforeAll(async () => {
  cluster = await TestCluster.start({ minor: 29 });
});
test.afterAll(() => cluster?.stop());

const API = "flowcontrol.apiserver.k8s.io/v1beta3/flowschemas";
const check = async (target: number) => digest(outcomeOf(removedApi, await readSituation(cluster, target)));

test("one request to an API that 1.32 removes is found, until the server restarts", async () => {
  expect(await check(32)).toEqual([]);

  await cluster.must("GET", `/apis/${API}`);
  await expect.poll(() => check(32)).toEqual([`confirm ${API} at 32`]);
  expect(await check(31)).toEqual([]);

  await cluster.restart();
  expect(await check(32)).toEqual([]);
});
