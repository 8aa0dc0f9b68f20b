// The page's own connection to the Skewboard server.
import type { Page } from "@playwright/test";
import { nodesAt } from "@/lib/testing/clusters";
import { expect as baseExpect, mergeKubeconfigs, test } from "../support/fixtures";
import { startDroppingNetwork } from "../support/proxies";
import { headline, rowNames } from "../support/screen";
import { ownDataFolder } from "../support/skewboard";

// These mostly wait on the product's real timers.
test.describe.configure({ mode: "parallel" });
const expect = baseExpect.configure({ timeout: 70_000 });

const liveBadge = (page: Page) => page.getByRole("banner").getByText("live");
const lostNotice = (page: Page) => page.getByText("The Skewboard server is not answering.");

test("seven windows share one event stream, also after the one that held it has closed", async ({
  context,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  await cluster.create(...nodesAt(34));
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);
  await context.addInitScript(`
    window.streams = [];
    window.EventSource = class extends EventSource {
      constructor(url) { super(url); streams.push(this); }
    };`);
  const windows: Page[] = [];
  const openStreams = () =>
    Promise.all(windows.map((page) => page.evaluate<number>("streams.filter((s) => s.readyState < 2).length")));
  while (windows.length < 7) {
    const page = await context.newPage();
    await page.goto(`${url}/?groupBy=none`);
    await expect(rowNames(page)).toHaveText(["n34"]);
    windows.push(page);
  }
  for (const page of windows) expect(await page.evaluate(() => document.hidden)).toBe(false);
  await cluster.create(...nodesAt(33));
  for (const page of windows) await expect(rowNames(page)).toHaveText(["n33", "n34"]);
  expect(await openStreams()).toEqual([0, 0, 0, 0, 0, 0, 1]);

  await windows.pop()?.close();
  await cluster.create(...nodesAt(32));
  for (const page of windows) {
    await expect(rowNames(page)).toHaveText(["n32", "n33", "n34"]);
    await expect(liveBadge(page)).toBeVisible();
  }
  await expect.poll(async () => (await openStreams()).sort()).toEqual([0, 0, 0, 0, 0, 1]);
});

test("after the network has dropped in silence, the page is live only once it has the new data", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  await cluster.create(...nodesAt(34));
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);
  const network = await startDroppingNetwork(Number(new URL(url).port));
  try {
    await page.goto(`http://${network.host}/?groupBy=none`);
    await expect(liveBadge(page)).toBeVisible();
    network.drop();
    // This starts a read that will never be answered.
    await page.getByRole("button", { name: "Kubelet", exact: true }).click();
    await cluster.create(...nodesAt(33));
    await expect(lostNotice(page)).toBeVisible();
    await expect(liveBadge(page)).toBeHidden();

    network.mend();
    await liveBadge(page).waitFor({ timeout: 120_000 });
    expect(await rowNames(page).allTextContents()).toEqual(["n33", "n34"]);
    await expect(lostNotice(page)).toBeHidden();
  } finally {
    network.stop();
  }
});

test("a read that hangs while events still come ends at its time limit, and is made again", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  await cluster.create(...nodesAt(34));
  await page.goto(`${(await serve(["--kubeconfig", cluster.kubeconfig])).url}/?groupBy=none`);
  await expect(rowNames(page)).toHaveText(["n34"]);
  let hanging = true;
  await page.route("**/api/ui/inventory?*", (route) => (hanging ? undefined : route.continue()));
  await cluster.create(...nodesAt(33));
  await expect(lostNotice(page)).toBeVisible();
  await expect(liveBadge(page)).toBeHidden();

  hanging = false;
  await liveBadge(page).waitFor({ timeout: 70_000 });
  expect(await rowNames(page).allTextContents()).toEqual(["n33", "n34"]);
});

test("a restart keeps the contexts that were connected, and a link clicked meanwhile opens after it", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  await cluster.create(...nodesAt(34));
  const others = ["kept", "dropped", "never"].map((name) => cluster.kubeconfigFor({ name }));
  const refused = cluster.kubeconfigFor({ name: "refused", user: "bob" });
  const source = ["--kubeconfig", mergeKubeconfigs(cluster.kubeconfig, refused, ...others)];
  const env = ownDataFolder();
  const server = await serve(source, { env });
  const row = (name: string) => page.getByRole("row", { name: new RegExp(`^${name}`) });
  await page.goto(`${server.url}/fleet`);
  for (const name of ["kept", "dropped", "refused"]) {
    await page.getByRole("button", { name: `Connect ${name}`, exact: true }).click();
    await expect(row(name)).toContainText(name === "refused" ? "forbidden" : "live");
  }
  const otherTab = await page.context().newPage();
  await otherTab.goto(`${server.url}/?cluster=dropped&groupBy=none`);
  await expect(rowNames(otherTab)).toHaveText(["n34"]);
  await page.getByRole("button", { name: "Disconnect dropped" }).click();
  await expect(headline(otherTab)).toHaveText("dropped is not connected");
  await otherTab.getByRole("button", { name: "Connect dropped again" }).click();
  await expect(rowNames(otherTab)).toHaveText(["n34"]);
  await page.getByRole("button", { name: "Disconnect dropped" }).click();
  await expect(headline(otherTab)).toHaveText("dropped is not connected");
  await expect(row("dropped")).toContainText("not connected");
  await otherTab.close();
  await expect(page).toHaveURL(`${server.url}/fleet`);

  await server.stop();
  await expect(lostNotice(page)).toBeVisible();
  await page.getByRole("link", { name: "Import" }).click();
  await expect(page.getByText("The link that you clicked will open then.")).toBeVisible();
  await expect(page).toHaveURL(`${server.url}/fleet`);

  await serve([...source, "--port", new URL(server.url).port], { env });
  await expect(page).toHaveURL(`${server.url}/import`);
  await page.getByRole("link", { name: "Fleet" }).click();
  await expect(headline(page)).toContainText(/^Of 3 connected clusters: .*1 unreadable/);
  await expect(row("kept")).toContainText("live");
  for (const name of ["dropped", "never"]) await expect(row(name)).toContainText("not connected");
});
