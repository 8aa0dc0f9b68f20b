import { expect, test } from "@playwright/test";
import { TestCluster } from "@/e2e/support/cluster";
import { clusterTools, needs } from "@/e2e/support/needs";
import { readSituation } from "@/e2e/support/situation";
import { apiserviceUnavailable } from "@/lib/core/rules/admission/apiservice-unavailable";
import { outcomeOf } from "@/lib/core/rules/outcome-of";
import { digest } from "@/lib/testing/outcomes";

needs(...clusterTools(34));

let cluster: TestCluster;
test.beforeAll(async () => {
  cluster = await TestCluster.start();
});
test.afterAll(() => cluster?.stop());

const API_SERVICES = "/apis/apiregistration.k8s.io/v1/apiservices";
const name = "v1beta1.metrics.k8s.io";
const check = async () => digest(outcomeOf(apiserviceUnavailable, await readSituation(cluster, 35)));

test("an APIService whose Service is gone is found, until it is deleted", async () => {
  expect(await check()).toEqual([]);

  const service = { namespace: "kube-system", name: "metrics-server" };
  await cluster.must("POST", API_SERVICES, {
    metadata: { name },
    spec: { group: "metrics.k8s.io", version: "v1beta1", groupPriorityMinimum: 100, versionPriority: 100, service },
  });
  await expect.poll(check).toEqual([`warning ${name}`]);

  await cluster.must("DELETE", `${API_SERVICES}/${name}`);
  expect(await check()).toEqual([]);
});
