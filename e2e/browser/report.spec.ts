import { writeFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { AS_OF, expect, test } from "../support/fixtures";
import { expectAccessible } from "../support/screen";
import { runSkewboard } from "../support/skewboard";

const MARKUP = '<img id="planted" src="planted.png"><script>document.title = "ran"</script>';
const POOLS = ["system", "general", "batch", "data"];
const ADDON_IMAGES = [
  "quay.io/jetstack/cert-manager-controller:v1.18.2",
  "docker.io/istio/pilot:1.29.0",
  "quay.io/cilium/cilium:v1.17.4",
  "registry.k8s.io/coredns/coredns:v1.12.1",
];

/** 20 nodes in four pools, with add-ons, and two teams' budgets that allow no eviction. */
function twoBlockers(): object[] {
  const nodes = Array.from({ length: 20 }, (_, index) => rawNode(`node-${index}`, { pool: POOLS[index % 4] }));
  const addons = ADDON_IMAGES.map((image, index) => {
    const pod = rawPod(`addon${index}-0`, { namespace: "platform", node: `node-${index}` });
    return { ...pod, spec: { ...pod.spec, containers: [{ name: "main", image }] } };
  });
  const held = ["shop", "billing"].flatMap((namespace) => [
    { kind: "Namespace", apiVersion: "v1", metadata: { name: namespace, labels: { team: `${namespace}-team` } } },
    rawPod("web-0", { namespace, node: "node-5" }),
    rawBudget("web", { namespace, spec: { maxUnavailable: 0 }, counts: [1, 1, 1] }),
  ]);
  return [...nodes, ...addons, ...held];
}

async function savedReport(items: object[], file: string, ...flags: string[]): Promise<string> {
  const args = ["check", "-f", "-", "--complete", "--control-plane", "1.34", "-o", "html", ...AS_OF, ...flags];
  const { stdout } = await runSkewboard(args, { input: JSON.stringify({ kind: "List", items }) });
  await writeFile(file, stdout);
  return pathToFileURL(file).href;
}

test("for 20 nodes with two blockers, the decision fits on one A4 page", async ({ page }, info) => {
  const settings = info.outputPath("skewboard.yaml");
  await writeFile(settings, "version: 1\nownerLabels: [team]\n");
  await page.goto(await savedReport(twoBlockers(), info.outputPath("report.html"), "--config", settings));
  await expectAccessible(page);
  const pagesOnPaper = async () =>
    (await page.pdf({ format: "A4" })).toString("latin1").match(/\/Type\s*\/Page\b/g)?.length;
  expect(await pagesOnPaper()).toBeGreaterThan(3);

  await page.locator(".appendix").evaluateAll((appendices) => {
    for (const appendix of appendices) appendix.remove();
  });
  await expect(page.getByRole("row").filter({ hasText: "allows no eviction" })).toContainText([
    "billing-team",
    "shop-team",
  ]);
  for (const text of ["Blocked for 1.35", "Downtime:", "point of no return", "cert-manager", "Istio"]) {
    await expect(page.getByRole("main")).toContainText(text);
  }
  expect(await pagesOnPaper()).toBe(1);
});

test("the report loads nothing, and a cluster's text stays text in it", async ({ page }, info) => {
  const requested: string[] = [];
  page.on("request", (request) => requested.push(request.url()));
  const nodes = [rawNode(MARKUP, { kubelet: "v1.30.0", pool: MARKUP, os: MARKUP }), rawNode("b")];
  const url = await savedReport(nodes, info.outputPath("report.html"));
  await page.goto(url);
  await expect(page.getByRole("main")).toContainText(MARKUP);
  await expect(page.locator("#planted, script")).toHaveCount(0);
  expect(requested).toEqual([url]);
});
