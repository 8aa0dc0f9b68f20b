import type { Page } from "@playwright/test";
import { expect, test } from "../support/fixtures";
import { expectAccessible, faultsOf } from "../support/screen";

const SCREENS = {
  "/": "Nodes by kubelet minor",
  "/?cluster=sample-kubeadm-fra&node=fra-ingress-01&kernel=5.4.0-216-generic": "NodeSystemInfo",
  "/?cluster=sample-kubeadm-fra": "control-plane (no pool)",
  "/readiness?cluster=sample-kubeadm-fra": "Lowest versions",
  "/rollout?cluster=sample-kubeadm-fra": "Versions over time",
  "/history?cluster=sample-kubeadm-fra&from=60d": "kube-scheduler",
  "/history?against=sample-gke-data": "on one side only",
  "/?cluster=sample-kubeadm-fra&at=30d&node=fra-cp-01": "There when history begins",
  "/history/advisories": "Oldest exposure",
  "/history/advisories?id=CVE-2024-40635": "Exposed nodes over time",
  "/addons": "odd version out",
  "/addons?cluster=sample-kubeadm-fra": "Published ranges",
  "/fleet": "sample-gke-data",
  "/import": "Collect everything",
};

/** The page is loaded once, and is then looked at wide, dark and narrow. */
async function expectUsable(page: Page): Promise<void> {
  const overflow = () => page.evaluate(() => document.documentElement.scrollWidth - innerWidth);
  await expectAccessible(page);
  expect(await overflow()).toBeLessThanOrEqual(0);

  // Dark mode changes only colours.
  await page.emulateMedia({ colorScheme: "dark" });
  await expectAccessible(page, ["color-contrast", "link-in-text-block"]);

  await page.emulateMedia({ colorScheme: "light" });
  await page.setViewportSize({ width: 390, height: 900 });
  await expect.poll(overflow).toBeLessThanOrEqual(0);
  await expectAccessible(page);
}

test.use({ viewport: { width: 1440, height: 900 } });

for (const [path, text] of Object.entries(SCREENS)) {
  test(`${path} is accessible, fits and loads only from its server`, async ({ page, samples }) => {
    const faults = faultsOf(page);
    const origins = new Set<string>();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    await page.goto(samples + path);
    await expect(page.getByRole("main").getByText(text).first()).toBeVisible();
    await expectUsable(page);
    expect(faults).toEqual([]);
    expect([...origins]).toEqual([samples]);
  });
}

test("the Filter menu is accessible and fits", async ({ page, samples }) => {
  await page.goto(samples);
  await page.getByRole("button", { name: "Filter", exact: true }).click();
  await expect(page.getByRole("checkbox", { name: "too-old" })).toBeVisible();
  await expectUsable(page);
});
