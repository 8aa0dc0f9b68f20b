import { writeFile } from "node:fs/promises";
import { type FakeFleet, startFakeFleet } from "@/bench/fake-fleet";
import { test as base, expect as baseExpect } from "../support/fixtures";
import { needs } from "../support/needs";
import { downloadFrom, expectAccessible, headline, rowNames } from "../support/screen";

needs("openssl");
// Hundreds of connections take a while on a busy machine, and a cluster goes stale on the product's real timers.
const expect = baseExpect.configure({ timeout: 70_000 });

/** Clusters of five nodes. Those whose numbers are in `dead` answer 503. */
const test = base.extend<{ dead: Set<number>; fake: FakeFleet }>({
  dead: ({}, use) => use(new Set()),
  fake: async ({ dead }, use) => {
    const fake = await startFakeFleet(5, (cluster) => dead.has(cluster));
    await use(fake);
    fake.stop();
  },
});

test("20 dead clusters of 200 make one banner on the screens that they are on, and hide nothing", async ({
  page,
  dead,
  fake,
  serve,
}) => {
  for (let cluster = 9; cluster < 200; cluster += 10) dead.add(cluster);
  const { url } = await serve(["--kubeconfig", fake.kubeconfig(200), "--all-contexts"]);
  const banners = page.getByRole("main").locator("[role=status], [role=alert]").filter({ hasText: "cannot be read" });
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(`${url}/fleet`);
  await expect(headline(page)).toContainText(/^Of 200 clusters: .*20 unreadable/);
  await page.getByRole("searchbox").fill("eks-10");
  await expect(headline(page)).toContainText(/^Of 11 clusters: .*\b1 unreadable/);
  await page.getByRole("searchbox").fill("");
  await headline(page).getByRole("link", { name: "20 unreadable" }).click();
  const names = page.getByRole("rowheader").getByRole("link");
  await expect(names).toHaveText([...dead].map((cluster) => `eks-${cluster}`));
  await page.getByRole("button", { name: "Remove the filter unreadable" }).click();
  await expect(names).toHaveCount(200);
  await names.last().scrollIntoViewIfNeeded();
  await expect(page.getByRole("columnheader", { name: "Next upgrade" })).toBeInViewport();

  for (const path of ["/readiness", "/rollout", "/import", "/?cluster=eks-0"]) {
    await page.goto(url + path);
    await expect(headline(page)).toBeVisible();
    if (path !== "/import") await expect(page.getByRole("button", { name: "Cluster: eks-0" })).toBeVisible();
    await expect(banners, path).toHaveCount(0);
  }
  for (const path of ["/fleet", "/addons", "/"]) {
    await page.goto(url + path);
    await expect(banners, path).toHaveText([/^20 clusters cannot be read/]);
    await expect(banners, path).toBeInViewport();
    await expect(banners, path).toHaveAttribute("data-tone", "bad");
  }
  await expect(rowNames(page).nth(2)).toBeInViewport({ ratio: 1 });
  await banners.getByText("20 clusters cannot be read").click();
  await expect(banners.getByRole("paragraph").filter({ hasText: /is left out: .*503/ })).toHaveCount(20);
  await expectAccessible(page);
});

test("30 clusters print as a table on two A4 pages", async ({ page, dead, fake, serve }, info) => {
  dead.add(7).add(17);
  const settings = info.outputPath("skewboard.yaml");
  const clusters = Array.from({ length: 30 }, (_, index) => ({
    context: `eks-${index}`,
    alias: `payments-prod-eu-west-${index}`,
    tags: { env: "prod", owner: "payments" },
  }));
  await writeFile(settings, JSON.stringify({ version: 1, clusters }));
  const source = ["--kubeconfig", fake.kubeconfig(30), "--all-contexts", "--config", settings];
  await page.goto(`${(await serve([...source, "--as-of", "2026-12-26"])).url}/fleet`);
  await expect(page.getByText(/\d (s|min) ago/)).toHaveCount(28);

  const pdf = await page.pdf({ format: "A4", path: info.outputPath("fleet.pdf") });
  expect(pdf.toString("latin1").match(/\/Type \/Page\b/g)).toHaveLength(2);
  // Paper is as narrow as a screen on which the rows become cards.
  await page.setViewportSize({ width: 700, height: 1000 });
  await page.emulateMedia({ media: "print" });
  await expect(page.getByRole("columnheader", { name: "Next upgrade" })).toBeVisible();
});

test("one owner's printed page has the totals of that owner's CSV", async ({ page, dead, fake, serve }, info) => {
  dead.add(8);
  const settings = info.outputPath("skewboard.yaml");
  const clusters = Array.from({ length: 9 }, (_, index) => ({
    context: `eks-${index}`,
    tags: { owner: ["payments", "search", "data"][index % 3] },
  }));
  await writeFile(settings, JSON.stringify({ version: 1, clusters }));
  const { url } = await serve([
    "--kubeconfig",
    fake.kubeconfig(9),
    "--all-contexts",
    "--config",
    settings,
    "--as-of",
    "2026-12-26",
  ]);
  await page.goto(`${url}/fleet`);
  await expect(page.getByText(/\d (s|min) ago/)).toHaveCount(8);
  await expect(headline(page)).toContainText(/^Of 9 clusters: .*1 unreadable/);
  await page.getByRole("combobox", { name: "Owner", exact: true }).selectOption("payments");
  await expect(page).toHaveURL(`${url}/fleet?owner=payments`);
  await page.reload();
  await expect(page.getByText(/\d (s|min) ago/)).toHaveCount(3);

  // The columns that are read here come before the first that can hold a comma.
  const cellsOf = (csv: string) =>
    csv
      .trim()
      .split("\r\n")
      .map((line) => line.split(",").slice(0, 16));
  const [head = [], ...rows] = cellsOf(await downloadFrom(page, "Export CSV"));
  const column = (name: string) => rows.map((cells) => cells[head.indexOf(name)]);
  const sum = (name: string) => column(name).reduce((total, cell) => total + Number(cell), 0);
  expect(column("cluster").sort()).toEqual(["eks-0", "eks-3", "eks-6"]);
  expect(sum("extended_cost_per_month_usd")).toBe(730);
  const fromRoute = await (await page.request.get(`${url}/api/v1/fleet.csv?owner=payments`)).text();
  expect(cellsOf(fromRoute)).toEqual([head, ...rows]);

  await page.emulateMedia({ media: "print" });
  const paper = await page.getByRole("main").innerText();
  const ended = column("support").filter((state) => state === "ended").length;
  expect(paper).toContain(`Of ${rows.length} clusters: ${ended} out of support`);
  expect(paper).toContain("only the clusters that belong to payments");
  expect(paper).toContain(`that adds $${sum("extended_cost_per_month_usd")} a month`);
  expect(paper).toContain(`${sum("nodes")} nodes in all`);
  expect(paper).not.toMatch(/search|data|unreadable|cannot be read/);
});

test("Fleet connects all in place, gives a stale cluster's cause, and offers no unreleased minor", async ({
  page,
  dead,
  fake,
  serve,
}) => {
  const { url } = await serve(["--kubeconfig", fake.kubeconfig(5), "--context", "eks-0", "--as-of", "2026-12-26"]);
  await page.goto(`${url}/fleet`);
  await page.getByRole("button", { name: "Connect all 4" }).click();
  await expect(page.getByText(/\d (s|min) ago/)).toHaveCount(5);
  await expect(page).toHaveURL(`${url}/fleet`);
  const newest = page.getByRole("row", { name: /^eks-4/ });
  await expect(newest).toContainText(/v1\.36\.3.*1\.37/);
  await expect(page.getByRole("main")).not.toContainText(/1\.3[89]/);

  dead.add(4);
  await expect(newest).toContainText(/stale, \d+ (s|min) old.*503/);
  await expect(headline(page)).toContainText("1 unreadable");
});
