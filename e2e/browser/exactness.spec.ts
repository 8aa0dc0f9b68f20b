import { parse } from "csv-parse/sync";
import { rawNode } from "@/lib/testing/objects";
import { launchOptions } from "../support/browser";
import { expect, fromFile, mergeKubeconfigs, test } from "../support/fixtures";
import { downloadFrom, expectAccessible, headline, nodeTable, rowNames, rowOf } from "../support/screen";

const count = (page) => page.locator("#result-count");
const exported = async (page) => parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true });

/** The texts that their boxes cut short. */
const cutTexts = (locator) =>
  locator.evaluateAll((boxes) =>
    boxes
      .filter(
        (box) =>
          box.scrollWidth > box.clientWidth || (box.matches("[data-look]") && box.scrollHeight > box.clientHeight + 2),
      )
      .map((box) => box.textContent),
  );

test.describe("on the sample fleet", () => {
  test.beforeEach(async ({ page, samples }) => {
    await page.setViewportSize({ width: 1440, height: 900 });
    await page.goto(samples);
    await expect(count(page)).toHaveText("248 nodes");
  });

  test("the headline's and the figures' numbers give their nodes, whatever was filtered", async ({ page }) => {
    await page.getByRole("searchbox").fill("gke");
    await expect(count(page)).toHaveText("78 of 248 nodes");
    for (const link of [
      headline(page).getByRole("link").first(),
      page.getByRole("link", { name: /^Warning or worse/ }),
    ]) {
      const number = Number.parseInt(await link.innerText(), 10);
      expect(await link.getAttribute("href")).toContain("cluster=sample-eks-shop&cluster=sample-gke-data&cluster=");
      await link.click();
      await expect(count(page)).toHaveText(`${number} of 248 nodes`);
      expect(await exported(page)).toHaveLength(number);
    }
  });

  test("the export has the sort, and a search that the URL does not have yet", async ({ page }) => {
    await page.getByRole("columnheader", { name: "Name" }).getByRole("button").click();
    await page.getByRole("columnheader", { name: "Name" }).getByRole("button").click();
    await expect(page).toHaveURL(/sort=-name/);
    await page.clock.install();
    await page.clock.pauseAt(Date.now() + 1000);
    await page.getByRole("searchbox").fill("fra-cp");
    expect((await exported(page)).map(({ name }) => name)).toEqual(["fra-cp-03", "fra-cp-02", "fra-cp-01"]);
    expect(page.url()).not.toContain("q=");
  });

  test("while a filter's request hangs, the old rows are not shown under its chip", async ({ page }) => {
    const { promise: released, resolve: release } = resolvable();
    await page.route("**/api/ui/inventory?*policy=*", (route) => released.then(() => route.continue()));
    await headline(page).getByRole("link").first().click();
    await expect(page.getByRole("button", { name: /^Remove the filter Skew policy/ })).toBeVisible();
    await expect(count(page)).toHaveText("Filtering…");
    await expect(rowNames(page)).toHaveCount(0);
    release();
    await expect(count(page)).toHaveText("4 of 248 nodes");
    await expect(rowNames(page).first()).toBeVisible();
  });

  test("a cell, a chip and Clear all keep the focus, and Clear all undoes the cell's cluster", async ({ page }) => {
    const cell = page.getByRole("link", { name: "sample-eks-shop at 1.32: 14 nodes, at limit" });
    await cell.press("Enter");
    await expect(count(page)).toHaveText("14 of 248 nodes");
    await expect(cell).toBeFocused();
    await page.getByRole("button", { name: /^Remove the filter Kubelet minor/ }).press("Enter");
    await expect(count(page)).toHaveText("124 of 248 nodes");
    await expect(count(page)).toBeFocused();
    await page.getByRole("link", { name: "Clear all" }).press("Enter");
    await expect(count(page)).toHaveText("248 nodes");
    await expect(count(page)).toBeFocused();
  });

  test("Back closes the drawer, does not open one that was closed, and undoes a search in one step", async ({
    page,
  }) => {
    await page.getByRole("searchbox").pressSequentially("fra-cp", { delay: 200 });
    await expect(count(page)).toHaveText("3 of 248 nodes");
    for (const name of ["fra-cp-01", "fra-cp-02"]) {
      await page.getByRole("button", { name }).click();
      await expect(page.getByRole("dialog", { name })).toBeVisible();
    }
    await page.goBack();
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(count(page)).toHaveText("3 of 248 nodes");

    await page.getByRole("button", { name: "fra-cp-01" }).click();
    await page.getByRole("dialog").getByRole("button", { name: "Close" }).click();
    await expect(page.getByRole("dialog")).toBeHidden();
    await expect(count(page)).toHaveText("3 of 248 nodes");
    await page.goBack();
    await expect(count(page)).toHaveText("248 nodes");
    await expect(page.getByRole("searchbox")).toHaveValue("");
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  test("no key is lost that is pressed just as the URL catches up", async ({ page }) => {
    await (await page.context().newCDPSession(page)).send("Emulation.setCPUThrottlingRate", { rate: 3 });
    const text = "abcdefghijklmnopqrstuvwxyz";
    await page.getByRole("searchbox").click();
    for (const [index, key] of [...text].entries()) {
      await page.keyboard.press(key);
      // The gaps sweep the time after the pause that sends a search.
      await page.waitForTimeout(150 + ((index * 37) % 160));
    }
    await expect(page.getByRole("searchbox")).toHaveValue(text);
  });

  test("a mistake in the search gets a hint and no export, and a closed group does not hide the only match", async ({
    page,
  }) => {
    await page.getByRole("searchbox").fill("containerd below 1.7.29");
    await expect(page.getByRole("searchbox")).toHaveAccessibleDescription(/containerd</);
    await expect(page.getByText("Export CSV")).not.toHaveAttribute("href");

    await page.getByRole("button", { name: "Expand all" }).click();
    await page.getByRole("button", { name: "Collapse all" }).click();
    await page.getByRole("searchbox").fill("fra-cp-02");
    await expect(rowOf(page, "fra-cp-02")).toBeVisible();
  });

  test("an advisory that is not known is not said to match no node", async ({ page }) => {
    await page.getByRole("searchbox").fill("CVE-2099-1234");
    await expect(page.getByText("None of the 248 nodes is known to match.")).toBeVisible();
    await page.getByRole("searchbox").fill("no-such-node");
    await expect(page.getByText("None of the 248 nodes matches.")).toBeVisible();
  });

  test("the keyboard reaches the first row in two keys, and Enter picks the cluster that was typed", async ({
    page,
  }) => {
    await page.keyboard.press("Tab");
    await page.keyboard.press("Enter");
    await expect(rowNames(page).first().getByRole("button")).toBeFocused();
    await page.getByRole("button", { name: /^Cluster:/ }).click();
    await page.getByLabel("Find a cluster").fill("gke");
    await page.keyboard.press("Enter");
    await expect(count(page)).toHaveText("78 nodes");
    await expect(page.getByRole("dialog")).toBeHidden();
  });

  test("at 390 px rows show without scrolling, under their whole names", async ({ page }) => {
    await page.setViewportSize({ width: 390, height: 844 });
    await page.evaluate("document.fonts.ready");
    await expect(rowNames(page).nth(2)).toBeInViewport({ ratio: 1 });
    expect(await cutTexts(rowNames(page).locator(".text-ellipsis"))).toEqual([]);
  });

  test("at 1280 by 800 every version shows whole, the worst pool is first, and Filter fits", async ({ page }) => {
    await page.setViewportSize({ width: 1280, height: 800 });
    await expect(nodeTable(page).getByRole("row").nth(1)).toContainText(/too (old|new)/);
    await expect(nodeTable(page).getByTitle("must be upgraded before the control plane").first()).toHaveText(
      "at limit",
    );
    await page.getByRole("button", { name: "Filter", exact: true }).click();
    await expect(page.getByRole("button", { name: "Labels" })).toBeInViewport({ ratio: 1 });
    await page.keyboard.press("Escape");

    await page.getByLabel("Group by").selectOption("stack");
    await expect(rowNames(page).first()).toContainText("|");
    await page.evaluate("document.fonts.ready");
    const versions = nodeTable(page).locator("[data-look=version]");
    await expect(versions).toHaveCount(5 * (await rowNames(page).count()));
    expect(await cutTexts(versions)).toEqual([]);
    expect(await cutTexts(page.getByTestId("table-scroller"))).toEqual([]);

    await expect(rowNames(page).nth(5)).toBeInViewport({ ratio: 1 });
    await page.getByLabel("Group by").selectOption("poolOrRole");
    await expect(nodeTable(page)).not.toContainText("|");
    expect(await cutTexts(versions)).toEqual([]);
    const lags = nodeTable(page).getByText(/\d+ patches behind/);
    await expect(lags.first()).toBeVisible();
    expect(await cutTexts(lags)).toEqual([]);
  });

  test("two facet values clicked before either is drawn are both chosen", async ({ page }) => {
    await page.getByRole("button", { name: "Filter", exact: true }).click();
    const boxes = page.getByRole("checkbox", { name: /too-(old|new)/ });
    await expect(boxes).toHaveCount(2);
    await boxes.evaluateAll((each: HTMLElement[]) => {
      for (const box of each) box.click();
    });
    await expect(count(page)).toHaveText("4 of 248 nodes");
  });

  test("a pool's filter does not follow to another cluster, and the logo keeps the chosen one", async ({ page }) => {
    await page.getByRole("link", { name: "Show only the 14 nodes of legacy-batch" }).click();
    await page.getByRole("button", { name: /^Cluster:/ }).click();
    await page.getByRole("button", { name: /^sample-gke-data/ }).click();
    await expect(count(page)).toHaveText("78 nodes");
    await expect(page.getByRole("link", { name: "Skewboard" })).toHaveAttribute("href", "/?cluster=sample-gke-data");
  });
});

test("at 1280 px every version shows whole beside the scrollbars of Windows and Linux", async ({
  playwright,
  samples,
  serve,
}) => {
  const browser = await playwright.chromium.launch({ ...launchOptions(), ignoreDefaultArgs: ["--hide-scrollbars"] });
  try {
    const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
    const cutIn = async (url: string, selector: string) => {
      await page.goto(url);
      await expect(rowNames(page).first()).toBeVisible();
      await page.evaluate("document.fonts.ready");
      return cutTexts(page.locator(selector));
    };
    expect(await cutIn(`${samples}/?expand=all`, "[data-testid=table-scroller], [data-look=version]")).toEqual([]);
    expect(await cutIn(samples, "tbody[id] th .text-ellipsis:not(.text-muted)")).toEqual([]);

    // The long kernel leaves the OS its least width, which must also hold the "+1 other" of the group's row.
    const nodes = ["2023.12.20260930", "2023.12.20260930", "2023.11.20260413"].map((release, index) =>
      rawNode(`a-${index}`, { os: `Amazon Linux ${release}`, kernel: `6.12.110-135.202.amzn2023.${"x".repeat(40)}` }),
    );
    expect(await cutIn((await serve(...fromFile(nodes))).url, "[data-wraps]")).toEqual([]);
  } finally {
    await browser.close();
  }
});

function resolvable() {
  let resolve: () => void;
  const promise = new Promise<void>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

test("long names keep their unique end, and stay in view; the matrix has every pool", async ({ page, serve }) => {
  const nameOf = (index: number) => `ip-a-very-long-name-for-a-production-worker-pool-${index}-x7k2q`;
  const nodes = Array.from({ length: 12 }, (_, index) =>
    rawNode(`${nameOf(index)}.eu-west-1.compute.internal`, { pool: `pool-${index}` }),
  );
  const { url } = await serve(...fromFile(nodes));
  await page.setViewportSize({ width: 700, height: 1600 });
  await page.goto(`${url}/?groupBy=none`);
  const end = rowNames(page).first().getByText("ol-0-x7k2q", { exact: true });
  await expect(end).toBeInViewport({ ratio: 1 });
  const scrolled = await page.getByTestId("table-scroller").evaluate((scroller) => {
    scroller.scrollTo(1e6, 0);
    return scroller.scrollLeft;
  });
  expect(scrolled).toBeGreaterThan(200);
  await expect(end).toBeInViewport({ ratio: 1 });

  const matrix = page.getByRole("region", { name: "Matrix of pools and minors" });
  await page.getByRole("radio", { name: "Each pool" }).click();
  await expect(matrix.getByRole("rowheader")).toHaveCount(12);
});

test("thirty clusters make one picture, and the picker finds, tells apart and selects them", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  await cluster.create(rawNode("a"), rawNode("b", { kubelet: "v1.33.1" }));
  const arn = (region: string, name: string) => `arn:aws:eks:${region}:111122223333:cluster/${name}`;
  const started = Array.from({ length: 30 }, (_, index) =>
    arn(index % 2 ? "us-east-2" : "eu-west-1", `team-${index >> 1}`),
  );
  const kubeconfig = mergeKubeconfigs(...[...started, "spare"].map((name) => cluster.kubeconfigFor({ name })));
  const { url } = await serve(["--kubeconfig", kubeconfig, ...started.flatMap((name) => ["--context", name])]);
  await page.setViewportSize({ width: 1280, height: 800 });
  await page.goto(url);
  await expect(count(page)).toHaveText("60 nodes");
  await expect(rowNames(page).nth(5)).toBeInViewport({ ratio: 1 });

  await page.getByRole("link", { name: "Control plane 1.34 at 1.33: 30 nodes, behind" }).click();
  await page.reload();
  await expect(count(page)).toHaveText("30 of 60 nodes");
  expect(new URL(page.url()).searchParams.getAll("cluster")).toEqual([expect.stringMatching(/^~\w{210}$/)]);
  await page.getByRole("link", { name: "Clear all" }).click();
  await expect(count(page)).toHaveText("60 nodes");

  const picker = page.getByRole("button", { name: "Cluster: 30 of 31 clusters" });
  for (const key of ["ArrowUp", "ArrowRight", "ArrowDown"]) await picker.press(key);
  await picker.press("Enter");
  const list = page.getByRole("dialog", { name: "Clusters" });
  await expect(list.getByRole("button", { name: "spare" })).toContainText("not connected");
  await expectAccessible(page);
  await list.getByRole("searchbox").fill("team-7");
  await expect(list.getByRole("listitem")).toHaveText([/eu-west-1/, /us-east-2/]);
  await list.getByRole("button", { name: "Show these 2 connected clusters" }).click();
  await expect(count(page)).toHaveText("4 nodes");

  await page.getByRole("button", { name: /^Cluster:/ }).click();
  await list.getByRole("checkbox", { name: "Include spare" }).click();
  await expect(count(page)).toHaveText("6 nodes");
  await page.goto(url);
  await expect(count(page)).toHaveText("60 nodes");
});

test("a finding on half of a large pool links to that half", async ({ page, serve }) => {
  const nodes = Array.from({ length: 240 }, (_, index) =>
    rawNode(`ip-10-0-0-${index}.eu-west-1.compute.internal`, {
      pool: "web",
      os: index % 2 ? "Ubuntu 24.04.3 LTS" : `Ubuntu 20.04.${index % 10} LTS`,
    }),
  );
  const { url } = await serve(...fromFile(nodes));
  await page.goto(`${url}/readiness`);
  await page
    .getByRole("listitem")
    .filter({ hasText: "os-eol" })
    .getByRole("link", { name: /^120 nodes/ })
    .click();
  await expect(count(page)).toHaveText("120 of 240 nodes");
  await expect(page.getByRole("button", { name: /^Remove the filter Finding: os-eol/ })).toBeVisible();
  expect((await exported(page)).filter(({ os_image }) => os_image.includes("20.04"))).toHaveLength(120);
});
