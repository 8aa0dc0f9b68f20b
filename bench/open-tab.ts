// What one open tab costs while a large fleet keeps changing.
import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium } from "@playwright/test";
import { launchOptions } from "@/e2e/support/browser";
import { type FakeFleet, startFakeFleet } from "./fake-fleet";
import { get, insist } from "./measure";
import type { Report } from "./report";
import { withServer } from "./rig";

const CLUSTERS = 200;
const NODES_EACH = 50;
const CHANGES_PER_SECOND = 10;
const SECONDS = 20;
const SETTLE_MS = 3000;

/** The screens that show every cluster at once. */
const SCREENS = { Inventory: "/", Fleet: "/fleet", "Add-ons": "/addons" };

export async function openTab(report: Report): Promise<void> {
  const fake = await startFakeFleet(NODES_EACH, () => false);
  const browser = await chromium.launch(launchOptions());
  try {
    const args = ["--kubeconfig", fake.kubeconfig(CLUSTERS), "--all-contexts"];
    await withServer(args, CLUSTERS * NODES_EACH, async ({ url }) => {
      // With every verdict and add-on known, the answers are at their largest.
      await get(`${url}/api/v1/fleet`);
      await get(`${url}/api/v1/addons`);
      for (const [title, path] of Object.entries(SCREENS)) {
        const { bytesPerSecond, longestTask } = await watch(browser, url + path, fake);
        const work = `${title} in one tab, ${CLUSTERS} clusters, ${CHANGES_PER_SECOND} changes a second`;
        report.add(`${work}: traffic`, bytesPerSecond / 1000, 200, "kB/s");
        report.add(`${work}: the longest task`, longestTask, 200, "ms");
      }
    });
  } finally {
    await browser.close();
    fake.stop();
  }
}

/** Bytes are counted as the page gets them, so compression cannot help. */
async function watch(
  browser: Browser,
  url: string,
  fake: FakeFleet,
): Promise<{ bytesPerSecond: number; longestTask: number }> {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  const network = await page.context().newCDPSession(page);
  await network.send("Network.enable");
  await page.goto(url);
  await page.getByRole("main").getByText(`${CLUSTERS} clusters`).first().waitFor();
  await sleep(SETTLE_MS);

  let [bytes, events] = [0, 0];
  network.on("Network.dataReceived", ({ dataLength }) => {
    bytes += dataLength;
  });
  network.on("Network.eventSourceMessageReceived", () => events++);
  // As text, since the compiler would add helpers to a function that the page lacks.
  await page.evaluate(
    `window.tasks = [50]; new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" })`,
  );
  const start = performance.now();
  const changes = SECONDS * CHANGES_PER_SECOND;
  for (let change = 1; change <= changes; change++) {
    fake.changeNode(change % CLUSTERS);
    await sleep(Math.max(0, start + (change * 1000) / CHANGES_PER_SECOND - performance.now()));
  }
  const bytesPerSecond = bytes / ((performance.now() - start) / 1000);
  const longestTask = await page.evaluate<number>("Math.max(...tasks)");
  insist(events > 0.9 * changes, `the page hears of ${changes} changes, not ${events}`);
  insist((await page.getByRole("main").getByRole("alert").count()) === 0, "the page keeps its server");
  await page.context().close();
  return { bytesPerSecond, longestTask };
}
