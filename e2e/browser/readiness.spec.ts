import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { expect, test } from "../support/fixtures";
import { downloadFrom, headline, rowNames } from "../support/screen";

test("a budget blocks, links to its node, and clears when read again", async ({ page, startCluster, serve }) => {
  const cluster = await startCluster();
  const budget = rawBudget("web", { spec: { maxUnavailable: 0 }, counts: [1, 1, 1] });
  await cluster.create(
    rawNode("a", { pool: "web" }),
    rawNode("b", { pool: "web" }),
    rawPod("web-0", { node: "b" }),
    budget,
  );
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);
  await page.goto(`${url}/readiness`);
  await expect(headline(page)).toHaveText("Blocked for 1.35: fix drain-blocked first.");
  await expect(page.getByRole("list", { name: "Steps" }).getByRole("listitem")).toContainText([
    "Fix drain-blocked (shop/web)",
    "control plane",
    "2 nodes of web",
  ]);
  await page.getByRole("link", { name: "1 node in web" }).click();
  await expect(rowNames(page)).toHaveText(["web 1", "b"]);

  await cluster.must("DELETE", "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/web");
  await page.goBack();
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(headline(page)).toHaveText("Ready for 1.35.");
});

test("the plan shows what a strategy saves, copies, downloads and prints", async ({ page, context, serve }) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`${(await serve([])).url}/readiness?cluster=sample-eks-shop&target=1.37`);
  await expect(page.getByText("138 drains instead of 262 in lockstep")).toBeVisible();
  await expect(page.getByRole("row", { name: /^legacy-batch/ })).toContainText(/14 nodes → 1\.35.*14 nodes → 1\.37/);
  await expect(page.getByRole("region", { name: "Support", exact: true })).toContainText("no date known");
  await expect(page.getByRole("region", { name: "Lowest versions" })).toContainText("containerd://1.7.27");

  await page.getByRole("button", { name: "Copy the commands of step 3", exact: true }).click();
  expect(await page.evaluate(() => navigator.clipboard.readText())).toContain("aws eks update-cluster-version");

  await page.getByRole("radio", { name: "Lockstep" }).click();
  await expect(page.getByText("262 drains in lockstep")).toBeVisible();
  expect(await downloadFrom(page, "Download Markdown")).toMatch(
    /^# Upgrade readiness: sample-eks-shop, 1\.35 to 1\.37.*262 drains in lockstep/s,
  );

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(page.getByText("probably boots with cgroup v1")).toBeVisible();
});

test("an old link shows the cluster as it now is, and a bad one explains itself", async ({ page, serve }) => {
  const link = `${(await serve([])).url}/readiness?cluster=sample-gke-data`;
  await page.goto(`${link}&target=1.20`);
  await expect(headline(page)).toHaveText("Ready as it stands.");
  await page.goto(`${link}&target=soon`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("is not a target");
  await page.getByRole("link", { name: "Start over" }).click();
  await expect(headline(page)).toHaveText("Ready for 1.37.");
  await page.goto(link.replace("sample-gke-data", "import-that-expired"));
  await expect(page.getByRole("main").getByRole("alert")).toContainText("import it again");
});
