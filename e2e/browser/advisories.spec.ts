import { writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { rawNode } from "@/lib/testing/objects";
import { fixedNode } from "@/lib/testing/rollouts";
import { expect, fromFile, test } from "../support/fixtures";
import { downloadFrom, expectAccessible, headline, rowNames, rowOf } from "../support/screen";
import { ownDataFolder, runSkewboard } from "../support/skewboard";

test("a CVE's id leads to the nodes below its fix, to its advisory, and to their CSV", async ({ page, serve }) => {
  const runtimes = {
    "below-1": "1.7.32",
    "below-2": "2.2.4",
    "fixed-1": "1.7.33",
    "fixed-2": "2.2.5",
    older: "1.6.39",
  };
  const nodes = Object.entries(runtimes).map(([name, version]) =>
    rawNode(name, { runtime: `containerd://${version}` }),
  );
  const { url } = await serve(...fromFile(nodes));
  await page.goto(url);
  await expect(rowOf(page, "fixed-1")).toBeVisible();

  await page.getByRole("searchbox").fill("cve-2026-53488");
  await expect(rowNames(page).filter({ hasText: /below|fixed|older/ })).toHaveText([/below-1/, /below-2/]);
  const rows = parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true });
  // The nodes are at 1.34.3, and 1.34.13 is the newest patch that is bundled.
  const expected = { advisories: expect.stringContaining("CVE-2026-53488"), patches_behind: "10" };
  expect(rows).toMatchObject([
    { name: "below-1", ...expected },
    { name: "below-2", ...expected },
  ]);

  await rowOf(page, "below-1").getByTitle("below-1", { exact: true }).click();
  const drawer = page.getByRole("dialog", { name: "below-1" });
  const advisories = drawer.locator("details", { hasText: /^Advisories/ }).getByRole("listitem");
  const advisory = advisories.filter({ hasText: "CVE-2026-53488" });
  await expect(advisory).toContainText("fixed in containerd 1.7.33");
  await expect(advisory.getByRole("link")).toHaveAttribute("href", /containerd\/security\/advisories\/GHSA-xhf5/);
  await expect(advisories.filter({ hasText: "CVE-2026-53493" })).toContainText("unverified");
  await expect(drawer).toContainText("as of 2026-10-13");
  await expectAccessible(page);
});

test("the list of advisories leaves out the columns that are empty in every row", async ({ page, serve }) => {
  const headings = page.getByRole("columnheader", { name: /^(Exposed|Not compared|Deadline)$/ });
  await page.goto(`${(await serve(["--demo"])).url}/history/advisories`);
  await expect(headings).toHaveCount(3);
  const { url } = await serve(...fromFile([rawNode("a", { runtime: "containerd://1.7.28" })]));
  await page.goto(`${url}/history/advisories`);
  await expect(headings).toHaveText(["Exposed"]);
});

test("a kernel advisory is found, rolled out of a pool and proved fixed, across a restart", async ({
  page,
  serve,
  startCluster,
}) => {
  const [OLD, FIXED] = ["6.8.0-90-generic", "6.8.0-117-generic"];
  const node = (name: string, kernel: string) =>
    fixedNode(name, name.split("-")[0] ?? "", { kernel, kubelet: "v1.34.99" });
  const cluster = await startCluster();
  await cluster.create(node("web-1", OLD), node("web-2", OLD), node("db-1", FIXED), node("edge-1", "6.8.0-1029-aws"));
  const published = new Date(Date.now() - 2 * 86_400_000).toISOString().slice(0, 10);
  const advisories = [{ id: "ACME-1", rating: "high", published, affects: `kernel<${FIXED}` }];
  const [config, baseline] = [path.join(cluster.dir, "skewboard.yaml"), path.join(cluster.dir, "before.json")];
  writeFileSync(config, JSON.stringify({ version: 1, patchWithinDays: { high: 30 }, advisories }));
  const [flags, env] = [["--kubeconfig", cluster.kubeconfig, "--config", config], ownDataFolder()];
  const run = (...args: string[]) => runSkewboard([...args, ...flags], { env });
  const verify = async () => (await run("verify", "--roll", "web", "--baseline", baseline)).code;
  const replace = async (old: string, successor: string) => {
    await cluster.create(node(successor, FIXED));
    await cluster.deleteNode(old);
  };

  const first = await serve(flags, { env });
  await page.goto(`${first.url}/history`);
  await page.getByRole("link", { name: "Advisories", exact: true }).click();
  await page.getByRole("link", { name: "ACME-1" }).click();
  await expect(headline(page)).toHaveText(/^2 nodes are exposed to ACME-1, and must .*; 1 node could not be compared$/);
  await page.getByRole("link", { name: "2 nodes" }).click();
  await expect(rowNames(page).filter({ hasText: /-\d/ })).toHaveText([/web-1/, /web-2/]);
  await page.goto(`${first.url}/readiness?target=current&roll=web`);
  await expect(headline(page)).toContainText("a roll of web");
  await expect(page.getByRole("main")).toContainText("--node-pool");

  writeFileSync(baseline, (await run("snapshot")).stdout);
  expect(await verify()).toBe(1);
  await replace("web-1", "web-3");
  await page.goto(`${first.url}/history/advisories?id=ACME-1`);
  await expect(headline(page)).toContainText("1 node is exposed", { timeout: 20_000 });
  expect(await verify()).toBe(1);

  await first.stop();
  const stoppedAt = new Date().toISOString();
  await replace("web-2", "web-4");
  expect(await verify()).toBe(0);

  const second = await serve(flags, { env });
  await page.goto(`${second.url}/history/advisories?id=ACME-1`);
  await expect(headline(page)).toHaveText("Nothing is known to be exposed to ACME-1; 1 node could not be compared");
  const rows = parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true });
  expect(rows).toMatchObject([
    { node: "web-1", pool: "web", status: "left", met: "true", until_earliest: "", ran: OLD },
    { node: "web-2", status: "left", met: "true", until_earliest: expect.stringMatching(/Z$/) },
    { node: "edge-1", status: "not-compared", met: "", until: "" },
  ]);
  // The first was seen to leave. The second left while nothing was recorded, so it has a range around that time.
  const times = [rows[0].until, rows[1].until_earliest, stoppedAt, rows[1].until_latest];
  expect(times).toEqual(times.toSorted());
  const { exposures } = JSON.parse((await run("advisories", "acme-1", "-o", "json")).stdout);
  expect(exposures.map(({ until }) => until)).toEqual([rows[0].until, rows[1].until]);
});
