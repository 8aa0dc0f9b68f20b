import { parse } from "csv-parse/sync";
import { addonPod } from "@/lib/testing/addons";
import { rawNode } from "@/lib/testing/objects";
import { expect, test } from "../support/fixtures";
import { downloadFrom, faultsOf, headline } from "../support/screen";

test("the fleet's add-ons lead to one cluster's ranges, and to a CSV", async ({ page, samples }) => {
  const faults = faultsOf(page);
  await page.goto(`${samples}/addons`);
  await expect(headline(page)).toContainText("out of range or out of support");
  const odd = page.getByRole("cell").filter({ hasText: "odd version out" });
  await expect(odd.filter({ hasText: "1.18.2" })).toHaveCount(1);
  await expect(odd.filter({ hasText: "1.21.1" })).toHaveCount(0);

  await page.getByLabel("Only clusters that need attention").click();
  await expect(page.getByRole("rowheader")).toHaveText([/sample-eks-shop/, /sample-kubeadm-fra/]);
  const filtered = parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true });
  expect(new Set(filtered.map(({ cluster }) => cluster))).toEqual(new Set(["sample-eks-shop", "sample-kubeadm-fra"]));
  await page.getByRole("link", { name: "sample-kubeadm-fra" }).click();
  const cilium = page.getByRole("listitem").filter({ hasText: "Cilium" });
  await expect(cilium).toContainText("Upgrade to 1.19");
  await page.getByLabel("Target").selectOption("1.36");
  await expect(cilium).toContainText("Upgrade to 1.20");

  const rows = parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true });
  expect(rows).toHaveLength(await page.getByRole("main").getByRole("listitem").count());
  expect(rows).toContainEqual(expect.objectContaining({ name: "cilium", judged_at: "1.36", upgrade_to: "1.20" }));

  expect(faults).toEqual([]);
});

test("the screen is green only once every pod was read, and shows a change when asked", async ({
  page,
  serve,
  startCluster,
}) => {
  const cluster = await startCluster();
  await cluster.create(rawNode("a"), addonPod("quay.io/cilium/cilium:v1.19.2"));
  await cluster.grant("alice", [{ apiGroups: [""], resources: ["nodes"], verbs: ["list", "watch"] }]);
  const limited = await serve(["--kubeconfig", cluster.kubeconfigFor({ user: "alice" })]);
  await page.goto(`${limited.url}/addons`);
  await expect(headline(page)).toHaveText("Some add-ons may be missing, since some pods were not read");
  await expect(page.getByRole("main")).toContainText("list pods in all namespaces");

  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);
  await page.goto(`${url}/addons`);
  await expect(page.locator('[data-tone="good"]').filter({ has: headline(page) })).toContainText("among 1 add-on");
  await cluster.create(addonPod("docker.io/istio/pilot:1.26.1", {}, "istiod"));
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(headline(page)).toHaveText("1 of 2 add-ons is out of range or out of support");
});

test("while pods are being read, the clusters are counted once", async ({ page, samples }) => {
  await page.route("**/api/ui/addons?*", async (route) => {
    const json = await (await route.fetch()).json();
    // One cluster is being read again, and one for the first time.
    Object.assign(json.rows[0], { reading: true });
    Object.assign(json.rows[1], { reading: true, readAt: null, cells: [] });
    await route.fulfill({ json });
  });
  await page.goto(`${samples}/addons`);
  await expect(headline(page)).toHaveText("Reading pods: 1 of 3 clusters done");
  await expect(page.getByText(/of 3 clusters/)).toHaveCount(1);
  await page.unrouteAll({ behavior: "ignoreErrors" });
});
