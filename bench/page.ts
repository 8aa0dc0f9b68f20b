import { setTimeout as sleep } from "node:timers/promises";
import { type Browser, chromium, type Page } from "@playwright/test";
import { launchOptions } from "@/e2e/support/browser";
import type { TestCluster } from "@/e2e/support/cluster";
import { insist, median, memoryOf, repeated } from "./measure";
import { NODES, nodeName } from "./objects";
import { patchingFlags } from "./patching";
import { ms } from "./report";
import { changeKernel, type Rig, withServer } from "./rig";
import { churn, viewer } from "./viewers";

const ROW = "table[aria-label=Nodes] tbody th";
const VIEWERS = 20;
const CHANGES_PER_SECOND = 50;

// Scripts for the page are text, since the compiler would add helpers to a function that the page lacks.
/** Resolves to the page's clock at the first frame in which `condition` holds. */
const frameWhen = (condition: string): string =>
  `new Promise((done) => { const look = () => (${condition}) ? done(performance.now()) : requestAnimationFrame(look); requestAnimationFrame(look); })`;

async function withPage(
  url: string,
  rig: Rig,
  work: (page: Page, server: { url: string; pid: number }, browser: Browser) => Promise<void>,
): Promise<void> {
  const browser = await chromium.launch(launchOptions());
  try {
    await withServer(["--kubeconfig", rig.cluster.kubeconfig, ...patchingFlags()], NODES, async (server) => {
      const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await page.goto(server.url + url);
      await page.locator(ROW).first().waitFor();
      await work(page, server, browser);
    });
  } finally {
    await browser.close();
  }
}

export function interaction(rig: Rig): Promise<void> {
  const { w, report } = rig;
  return withPage("/?expand=all", rig, async (page, { url }, browser) => {
    const openings = await repeated(7, async () => {
      // A new context has an empty cache.
      const fresh = await browser.newPage({ viewport: { width: 1440, height: 900 } });
      await fresh.addInitScript(`window.rowsShown = ${frameWhen(`document.querySelector("${ROW}")`)}`);
      await sleep(500);
      await fresh.goto(`${url}/?expand=all`, { waitUntil: "commit" });
      const shown = await fresh.evaluate<number>("window.rowsShown");
      await fresh.context().close();
      return shown;
    });
    report.add("Opening the page, until rows show", median(openings) / w, 1 / 2, "W", ms(median(openings)));

    await page.evaluate(
      `window.tasks = [50]; new PerformanceObserver((list) => tasks.push(...list.getEntries().map((task) => task.duration))).observe({ type: "longtask" })`,
    );
    const settle = (): Promise<void> => sleep(600);
    for (const key of ["zone", "kernel", "label:kubernetes.io/hostname", "", "poolOrRole"])
      await page.getByLabel("Group by").selectOption(key).then(settle);
    await page.locator("input[type=search]").pressSequentially("pool-1 eu-west-1a", { delay: 180 }).then(settle);
    await page.locator("input[type=search]").fill("").then(settle);
    for (const minor of [33, 32]) await page.locator(`[aria-label^="Kubelet 1.${minor}"]`).click().then(settle);
    await page.getByTestId("table-scroller").hover();
    for (let turn = 0; turn < 60; turn++) await page.mouse.wheel(0, 700).then(() => sleep(40));
    insist(
      (await page.getByTestId("table-scroller").evaluate((element) => element.scrollTop)) > 10_000,
      "the table scrolled",
    );
    report.add(
      "The longest task while filtering, grouping and scrolling",
      await page.evaluate<number>("Math.max(...tasks)"),
      200,
      "ms",
    );
  });
}

/** From the API server's accepting a change until a frame has it. */
async function delayOfChange(page: Page, cluster: TestCluster): Promise<number> {
  const kernel = await changeKernel(cluster, nodeName(0));
  const accepted = Date.now();
  const shown = await page.evaluate<number>(
    `${frameWhen(`document.querySelector("table[aria-label=Nodes]").textContent.includes("${kernel}")`)}.then(Date.now)`,
  );
  return shown - accepted;
}

export function live(rig: Rig, minutes: number): Promise<void> {
  const { cluster, report } = rig;
  // Sorted by pool, so that the node that changes is among the first rows.
  return withPage("/?expand=all&sort=poolOrRole", rig, async (page, { url, pid }) => {
    const quiet = await repeated(15, () => sleep(700).then(() => delayOfChange(page, cluster)));
    report.add(
      "A node's change, until it shows: the slowest",
      Math.max(...quiet),
      1000,
      "ms",
      `median ${ms(median(quiet))}`,
    );

    const stop = new AbortController();
    const others = Array.from({ length: VIEWERS - 1 }, (_, index) => viewer(url, index, stop.signal));
    const churning = churn(cluster, CHANGES_PER_SECOND, stop.signal);
    const samples: { delay: number; mib: number; at: number }[] = [];
    const start = Date.now();
    while (Date.now() < start + minutes * 60_000) {
      await sleep(2000 + ((samples.length * 137) % 500));
      samples.push({ delay: await delayOfChange(page, cluster), mib: memoryOf(pid, "now"), at: Date.now() - start });
    }
    stop.abort();
    const [rate] = await Promise.all([churning, ...others]);
    insist(
      rate > CHANGES_PER_SECOND * 0.97,
      `nodes change ${CHANGES_PER_SECOND} times a second, not ${rate.toFixed(1)}`,
    );

    const delays = samples.map(({ delay }) => delay);
    const slowestAt = samples[delays.indexOf(Math.max(...delays))]?.at ?? 0;
    report.add(
      `The same at ${CHANGES_PER_SECOND} changes a second with ${VIEWERS} viewers: the slowest of ${delays.length}`,
      Math.max(...delays),
      1000,
      "ms",
      `${Math.round(slowestAt / 1000)} s in; median ${ms(median(delays))}; ${delays.filter((delay) => delay > 1000).length} over the limit`,
    );
    report.add(`Server memory over ${minutes} minutes of that: the peak`, memoryOf(pid, "peak"), 300, "MiB");
    const fifth = (which: number): number =>
      median(samples.slice((samples.length * (which - 1)) / 5, (samples.length * which) / 5).map(({ mib }) => mib));
    report.add(
      "Its last fifth against its second",
      fifth(5) / fifth(2),
      1.1,
      "×",
      `${Math.round(fifth(2))} to ${Math.round(fifth(5))} MiB`,
    );
  });
}
