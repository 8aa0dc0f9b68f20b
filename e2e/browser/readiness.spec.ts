import { writeFile } from "node:fs/promises";
import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { expect, test } from "../support/fixtures";
import { downloadFrom, headline, headlineTone, rowNames } from "../support/screen";

test("a budget blocks, links to its node, and clears when read again; a warning keeps the headline from green", async ({
  page,
  startCluster,
  serve,
}) => {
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
  await expect(headline(page)).toHaveText("Blocked for 1.35: 1 thing must be fixed first (Budget blocks a drain).");
  await expect(page.getByRole("list", { name: "Steps" }).getByRole("listitem")).toContainText([
    "Loosen the budget shop/web",
    "control plane",
    "2 nodes of web",
  ]);
  const blocker = page.getByRole("listitem").filter({ hasText: "drain-blocked" });
  await blocker.getByRole("link", { name: "1 node in web" }).click();
  await expect(rowNames(page)).toHaveText(["web 1", "b"]);

  await cluster.must("DELETE", "/apis/policy/v1/namespaces/shop/poddisruptionbudgets/web");
  await page.goBack();
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(headline(page)).toHaveText("Ready for 1.35, with 1 warning.");
  await expect(headlineTone(page)).toHaveAttribute("data-tone", "warning");

  await cluster.must("DELETE", "/api/v1/namespaces/shop/pods/web-0?gracePeriodSeconds=0");
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(headline(page)).toHaveText("Ready for 1.35.");
  await expect(headlineTone(page)).toHaveAttribute("data-tone", "good");
});

test("a warning that the plan handles also keeps the headline from green", async ({ page, cluster, serve }) => {
  await cluster.create(
    ...["v1.34.3", "v1.34.3", "v1.33.5"].map((kubelet, index) => rawNode(`web-${index}`, { pool: "web", kubelet })),
  );
  await page.goto(`${(await serve(["--kubeconfig", cluster.kubeconfig])).url}/readiness`);
  await expect(headline(page)).toHaveText("Ready for 1.35, with 1 warning.");
  await expect(page.getByRole("region", { name: "The plan handles" })).toContainText("pool-drift");
  await expect(headlineTone(page)).toHaveAttribute("data-tone", "warning");
});

test("the first screenful has the verdict and every cause that needs a person", async ({ page, samples }) => {
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(`${samples}/readiness?cluster=sample-kubeadm-fra`);
  await expect(headline(page)).toContainText("3 things must be fixed and 2 confirmed first");
  const causes = page.getByRole("region", { name: "Fix first" }).getByRole("heading", { level: 3 });
  await expect(causes).toHaveCount(5);
  await expect(causes.last()).toBeInViewport({ ratio: 1 });
  const parts = [
    "Fix first",
    "The plan handles",
    "What to expect",
    "Versions before and after",
    "Plan",
    "Warnings",
    "Not checked",
    "Passed",
  ];
  await expect(page.getByRole("heading", { level: 2 })).toContainText(parts);
  await expect(page.getByRole("region", { name: "Passed" })).toContainText("Aggregated APIs are available");
  const picture = page.getByRole("region", { name: "The plan as a picture" });
  expect(await picture.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("a roll and a patch are judged and planned like a minor", async ({ page, samples }) => {
  await page.goto(`${samples}/readiness?cluster=sample-eks-shop`);
  const steps = page.getByRole("list", { name: "Steps" });
  await expect(page.getByRole("heading", { name: "Add-on outside its range (2)" })).toBeVisible();
  await page.getByRole("button", { name: "Roll pools" }).click();
  await page.getByRole("checkbox", { name: "system", exact: true }).click();
  await expect(page).toHaveURL(/roll=system&target=current/);
  await expect(headline(page)).toContainText("a roll of system");
  await expect(steps).toContainText(/Roll \d+ nodes of system onto a new image/);
  await page.getByRole("checkbox", { name: "system", exact: true }).click();
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Patch release" }).click();
  const patch = page.getByRole("textbox", { name: "Version", exact: true });
  await patch.fill("1.30.2");
  await patch.press("Enter");
  await expect(page.getByRole("dialog").getByRole("alert")).toHaveText("Choose 1.35 or later.");
  await patch.fill("1.35.99");
  await patch.press("Enter");
  await expect(page.getByRole("radio", { name: /^1\.35\.99/ })).toBeChecked();
  await expect(steps).toContainText(/nodes of system to 1\.35\.99/);
});

test("the plan shows what a strategy saves, and the files are made of what it shows", async ({ page, samples }) => {
  await page.goto(`${samples}/readiness?cluster=sample-eks-shop&target=1.37`);
  await expect(page.getByText(/138 drains instead of \d+ in lockstep/)).toBeVisible();
  await expect(page.getByRole("row", { name: /^Pool legacy-batch replace/ })).toContainText(
    /replace 14 nodes → 1\.35.*→ 1\.37/,
  );
  await expect(page.getByRole("region", { name: "Support dates" })).toContainText("no date known");
  await expect(page.getByRole("region", { name: "Lowest versions" })).toContainText("containerd://1.7.27");

  await page.getByRole("radio", { name: "Lockstep" }).click();
  await expect(page.getByText(/^Drains: \d+ drains in lockstep/)).toBeVisible();
  const summary = await headline(page).textContent();
  const expectations = await page.getByRole("region", { name: "What to expect" }).getByRole("listitem").allInnerTexts();
  expect(expectations.map((line) => line.split(":")[0])).toEqual(["Drains", "Downtime", "Going back"]);
  const sentences = expectations.map((line) => line.replace(/^.*?: /, ""));
  await page.route("**/api/**", (route) => route.abort());
  for (const format of ["Markdown", "HTML"]) {
    const report = await downloadFrom(page, `Download ${format}`);
    for (const text of ["Upgrade readiness: sample-eks-shop, 1.35 to 1.37", summary, ...sentences]) {
      expect(report).toContain(text);
    }
  }
});

test("an opened step shows one command, and what is filled in reaches it, Copy and the script", async ({
  page,
  context,
  samples,
}) => {
  await context.grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.goto(`${samples}/readiness?cluster=sample-eks-shop`);
  const step = page
    .getByRole("list", { name: "Steps" })
    .getByRole("listitem")
    .locator("details")
    .filter({ hasText: "the control plane to" });
  await page.getByLabel("Cluster name").fill("shop; reboot");
  await expect(page.getByLabel("Cluster name")).toHaveAccessibleDescription(/Use only letters/);
  await expect(page.getByRole("button", { name: "Download script" })).toBeDisabled();
  await page.getByLabel("Cluster name").fill("shop");
  await page.getByLabel("kubectl context").fill("shop");
  await page.getByLabel("AWS region").fill("eu-west-1");
  const command = "aws eks update-cluster-version --name shop --region eu-west-1 --kubernetes-version 1.36";
  await expect(step.locator("pre")).toBeHidden();
  await page
    .getByRole("link", { name: /^→ 1\.36 step/ })
    .first()
    .click();
  await expect(step.locator("pre")).toHaveText(command, { useInnerText: true });

  await step.getByRole("button", { name: /^Copy/ }).click();
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(copied).toContain(command);
  await step.getByRole("button", { name: /^Script/ }).click();
  await expect(step.locator("pre")).toHaveText(copied);
  await expect(step.locator("pre")).toContainText("Gave up after");

  await page.getByRole("link", { name: "Inventory" }).click();
  await expect(page).not.toHaveURL(/readiness/);
  await page.goBack();
  expect(await downloadFrom(page, "Download script")).toMatch(/^#!.*if ask .*--name shop --region eu-west-1/s);
});

test("a finding's waiver works as copied, and then is counted by the verdict on a phone", async ({
  page,
  samples,
  serve,
}, info) => {
  const path = "/readiness?cluster=sample-eks-shop";
  await page.goto(samples + path);
  const finding = page.getByRole("listitem").filter({ hasText: "EKS offers no Amazon Linux 2 image" });
  await finding.getByRole("button", { name: "Waive", exact: true }).click();
  await expect(finding).toContainText("skewboard.yaml");
  const waiver = (await finding.locator("pre").textContent()).replace('""', "We build it");
  const settings = info.outputPath("skewboard.yaml");
  await writeFile(settings, `version: 1\nwaivers:\n${waiver}`);

  await page.setViewportSize({ width: 390, height: 844 });
  await page.goto((await serve(["--config", settings])).url + path);
  const waived = page.getByRole("region", { name: "Waived" });
  await expect(waived).toContainText(/EKS offers no Amazon Linux 2 image.*Waived until \d{4}.*We build it/);
  const count = page.getByRole("link", { name: "1 waived finding" });
  await expect(count).toBeInViewport();
  await count.click();
  await expect(waived).toBeInViewport();
});

test("at six hops the picture keeps pool names in view, and prints whole", async ({ page, samples }) => {
  await page.setViewportSize({ width: 720, height: 900 });
  await page.goto(`${samples}/readiness?cluster=sample-eks-shop&target=1.41`);
  const picture = page.getByRole("region", { name: "The plan as a picture" });
  const lastHop = page.getByRole("columnheader", { name: "To 1.41" });
  await lastHop.scrollIntoViewIfNeeded();
  await expect(picture.getByRole("rowheader", { name: "general" })).toBeInViewport({ ratio: 1 });

  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("button")).toHaveCount(0);
  await expect(page.getByText("probably boots with cgroup v1")).toBeVisible();
  expect(await picture.evaluate((box) => box.scrollWidth - box.clientWidth)).toBe(0);
});

test("an old link shows the cluster as it now is, and a bad one explains itself", async ({ page, samples }) => {
  const link = `${samples}/readiness?cluster=sample-gke-data`;
  await page.goto(`${link}&target=1.20`);
  await expect(headline(page)).toHaveText("Ready as it stands.");
  await page.goto(`${link}&target=soon`);
  await expect(page.getByRole("main").getByRole("alert")).toContainText("is not a target");
  await page.getByRole("link", { name: "Start over" }).click();
  await expect(headline(page)).toHaveText(/^Ready for 1\.36/);
  await page.goto(link.replace("sample-gke-data", "import-that-expired"));
  await expect(page.getByRole("main").getByRole("alert")).toContainText("import it again");
});
