import { rawNode } from "@/lib/testing/objects";
import { expect, test } from "../support/fixtures";
import { rowOf } from "../support/screen";

test("a change shows without losing scroll, selection or open groups", async ({ page, startCluster, serve }) => {
  const cluster = await startCluster();
  await cluster.create(
    ...Array.from({ length: 400 }, (_, index) => rawNode(`n${index + 100}`, { pool: index < 300 ? "big" : "small" })),
  );
  const { url } = await serve(["--kubeconfig", cluster.kubeconfig]);

  // A table's only group starts open, and stays open when a change makes a second one.
  await page.goto(`${url}/?groupBy=kubelet`);
  await expect(rowOf(page, "n100")).toBeVisible();
  await cluster.patchNode("n499", { status: { nodeInfo: { kubeletVersion: "v1.33.1" } } });
  await expect(rowOf(page, "n499")).toContainText("behind");
  await expect(rowOf(page, "n100")).toBeVisible();

  await page.goto(url);
  await rowOf(page, "big").click();
  await expect(rowOf(page, "n100")).toBeVisible();
  const scroller = page.getByTestId("table-scroller");
  await scroller.evaluate((element) => element.scrollTo(0, 9400));
  await page.getByRole("button", { name: "n350" }).click();
  const top = await scroller.evaluate((element) => element.scrollTop);
  expect(top).toBeGreaterThan(9000);

  await cluster.patchNode("n350", { status: { nodeInfo: { kubeletVersion: "v1.30.7" } } });
  await expect(page.getByRole("dialog", { name: "n350" })).toContainText("Kubelet 1.30 is 4 minors behind");
  // The node now needs attention, so its row moves to the top of its pool.
  await expect(rowOf(page, "n350")).toBeHidden();
  expect(await scroller.evaluate((element) => element.scrollTop)).toBe(top);
  await scroller.evaluate((element) => element.scrollTo(0, 0));
  await expect(rowOf(page, "n350")).toContainText("too old");
  await expect(rowOf(page, "n350")).toHaveAttribute("aria-current", "true");
});
