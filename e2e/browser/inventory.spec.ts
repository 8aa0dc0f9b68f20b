import { parse } from "csv-parse/sync";
import { RULES } from "@/lib/core/rules/registry";
import { needsOnlyNodes } from "@/lib/core/rules/rule";
import { expect, mixedFleet, test } from "../support/fixtures";
import { needs } from "../support/needs";
import { downloadFrom, expectAccessible, faultsOf, headline, rowNames, rowOf } from "../support/screen";

test("a mixed fleet, from the API server to the CSV and the verdict", async ({ page, startCluster, serve }) => {
  needs("kubectl-1.34");
  const cluster = await startCluster();
  await cluster.create(...mixedFleet());
  const { url, output } = await serve([], { env: { KUBECONFIG: cluster.kubeconfig } });
  expect(output.stdout).toContain("Source: test (");
  await page.goto(url);

  await test.step("skew is flagged both ways, and kube-proxy comes from its pod", async () => {
    await expect(headline(page)).toHaveText("2 of 6 nodes are outside the skew policy");
    await expect(rowOf(page, "legacy-1")).toContainText(/too old.*blocker: Kubelet outside skew/);
    await expect(rowOf(page, "canary-1")).toContainText(/too new.*blocker: Kubelet outside skew/);
    await expect(rowOf(page, "batch-1")).toContainText(/behind.*v1\.32\.94 patches behindv1\.33\.4/);
    await expect(rowOf(page, "web-3").locator("mark")).toHaveText(/6\.8\.0-60-generic/);
  });

  await test.step("it groups by a key or a label", async () => {
    await page.getByLabel("Group by").selectOption("kubeletMinor");
    // They start closed, since open ones would push the last that needs attention off the screen.
    await expect(rowNames(page)).toHaveText(["1.30 1", "1.32 1", "1.34 3", "1.35 1"]);
    await page.getByLabel("Group by").selectOption("label:team");
    await expect(rowOf(page, "web")).toContainText("web 3");
  });

  await test.step("the CSV matches kubectl field for field", async () => {
    const csv = await downloadFrom(page, "Export CSV");
    expect(csv[0]).toBe("\ufeff");
    const { items } = JSON.parse(await cluster.kubectl("get", "nodes", "-o", "json"));
    const table = (await cluster.kubectl("get", "nodes", "--no-headers"))
      .trim()
      .split("\n")
      .map((line) => line.split(/\s+/));
    expect(items).toHaveLength(6);
    expect(parse(csv, { columns: true, bom: true })).toMatchObject(
      items.map(({ metadata, status: { nodeInfo } }, index) => ({
        cluster: "test",
        name: metadata.name,
        pool: metadata.labels["karpenter.sh/nodepool"],
        roles: table[index][2].replace("<none>", ""),
        zone: metadata.labels["topology.kubernetes.io/zone"],
        instance_type: metadata.labels["node.kubernetes.io/instance-type"],
        status: table[index][1],
        kubelet_version: nodeInfo.kubeletVersion,
        kube_proxy_version: "v1.33.4",
        kube_proxy_source: "pod",
        kernel_version: nodeInfo.kernelVersion,
        os_image: nodeInfo.osImage,
        container_runtime_version: nodeInfo.containerRuntimeVersion,
        operating_system: nodeInfo.operatingSystem,
        architecture: nodeInfo.architecture,
        control_plane_version: expect.stringMatching(/^v1\.34\./),
        created_at: metadata.creationTimestamp,
      })),
    );
  });

  await test.step("without the too-old node, one target is ready and another is blocked", async () => {
    await page.getByRole("link", { name: "Readiness" }).click();
    await expect(headline(page)).toContainText(/^Blocked for 1\.35: .* which the plan does/);
    await expect(page.getByRole("region", { name: "The plan handles" })).toContainText("1 node in legacy");
    await cluster.deleteNode("legacy-1");
    await expect(headline(page)).toContainText("Ready for 1.35");
    await page.getByRole("radio", { name: /^1\.36 blocked/ }).click();
    await expect(headline(page)).toHaveText(/^Blocked for 1\.36: .* which the plan does/);
    await page.getByRole("link", { name: "1 node in batch" }).first().click();
    await expect(rowNames(page)).toHaveText(["batch 1", "batch-1"]);
  });
});

test("with only the right to list nodes it is useful, and names what would fill the rest", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  await cluster.create(...mixedFleet().filter(({ metadata }) => !/legacy|canary/.test(metadata.name)));
  await cluster.grant("alice", [{ verbs: ["list"], resources: ["nodes"] }]);
  const { url } = await serve(["--kubeconfig", cluster.kubeconfigFor({ user: "alice" })]);
  await page.goto(url);
  await expect(headline(page)).toHaveText("All 4 kubelets are within the skew policy, but 1 needs attention");
  await expect(page.getByText(/kube-proxy is not judged.*list pods/)).toBeVisible();
  await expect(rowOf(page, "batch-1")).toContainText("v1.32.9unverified");

  await page.getByRole("link", { name: "Readiness" }).click();
  await expect(headline(page)).toContainText("Unknown: kubelet versions allow 1.35, but");
  await expect(page.getByRole("region", { name: "Missing evidence" })).toContainText("poddisruptionbudgets");
  await expectAccessible(page);
  await page.getByTitle("Skips the rules that need more than nodes").click();
  const beyondNodes = RULES.filter((rule) => !needsOnlyNodes(rule)).length;
  await expect(headline(page)).toContainText(new RegExp(`^Ready for 1\\.35.* ${beyondNodes} rules skipped`));

  await page.getByRole("switch", { name: "Nodes only" }).click();
  await cluster.grant("alice", [
    { verbs: ["get", "list", "watch"], apiGroups: ["*"], resources: ["*"] },
    { verbs: ["get"], nonResourceURLs: ["*"] },
  ]);
  await page.getByRole("button", { name: "Read again" }).click();
  await expect(page.getByRole("region", { name: "Passed" })).toContainText("kube-proxy is within skew");
  await expect(page.getByRole("region", { name: "Missing evidence" })).toBeHidden();
});

test("a cluster that cannot be read says why, on the page and in the terminal, and shows no samples", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();

  const secret = "an-expired-token-that-must-not-show";
  const stopped = {};
  const cases = [
    [{ user: "bob" }, /list nodes/],
    [{ token: secret }, /login|credentials/i],

    [{ cluster: { "certificate-authority": cluster.clientCertificate.certFile } }, /certificate/],
    [
      {
        user: {
          exec: { apiVersion: "client.authentication.k8s.io/v1", command: "no-such-plugin", interactiveMode: "Never" },
        },
      },
      /no-such-plugin/,
    ],
    [stopped, new RegExp(new URL(cluster.url).host)],
  ] as const;
  for (const [options, cause] of cases) {
    if (options === stopped) await cluster.kill();
    const server = await serve(["--kubeconfig", cluster.kubeconfigFor(options)]);
    await page.goto(server.url);
    await expect(headline(page)).toHaveText("test cannot be read");
    await expect(page.getByRole("main").getByRole("alert")).toContainText(cause);
    await expect.poll(() => server.output.stderr).toMatch(cause);
    expect((await page.getByRole("main").innerText()) + server.output.stderr).not.toMatch(
      new RegExp(`${secret}|Sample data|\\n +at `),
    );
    await server.stop();
  }
});

test.describe("on the sample fleet", () => {
  let faults: string[];
  test.beforeEach(async ({ page, samples }) => {
    faults = faultsOf(page);
    await page.goto(samples);
    await expect(page.getByText("Sample data.")).toBeVisible();
  });
  test.afterEach(() => expect(faults).toEqual([]));
  const count = (page) => page.getByRole("status").filter({ hasText: /^[\d,]+( of \d+)? nodes?$/ });

  test("a bar or a cell filters the table, and Back undoes it", async ({ page }) => {
    await page.getByRole("region", { name: "Versions" }).getByRole("radio", { name: "OS image" }).click();
    await page.getByRole("link", { name: "Ubuntu 22.04.5 LTS: 36 nodes" }).press("Enter");
    await expect(count(page)).toHaveText("36 of 248 nodes");
    await page.goBack();
    await expect(count(page)).toHaveText("248 nodes");

    await page.goto(`${page.url()}?cluster=sample-eks-shop`);
    const bar = page.getByRole("link", { name: "Kubelet 1.32: 14 nodes, at limit" });
    await bar.press("Enter");
    await expect(count(page)).toHaveText("14 of 124 nodes");
    await expect(bar).toBeFocused();
    await page.goBack();
    await page.getByRole("radio", { name: "Each pool" }).click();
    await page.getByRole("link", { name: "spot-arm at 1.34: 32 nodes" }).click();
    await expect(count(page)).toHaveText("32 of 124 nodes");
  });

  test("search, facets and selectors narrow the table and the CSV alike, and live in the URL", async ({ page }) => {
    await page.getByRole("searchbox").fill("fra-");
    await expect(count(page)).toHaveText("46 of 248 nodes");
    await page.getByRole("button", { name: "Filter", exact: true }).click();
    await page.getByRole("checkbox", { name: "too-old" }).click();
    await page.getByRole("checkbox", { name: "too-new" }).click();
    await expect(count(page)).toHaveText("4 of 248 nodes");
    await page.getByRole("button", { name: "Labels" }).click();
    await page.getByLabel("A label selector").fill("topology.kubernetes.io/zone=rack-1");
    await page.getByRole("button", { name: "Apply" }).click();
    await page.reload();
    await expect(page.getByRole("searchbox")).toHaveValue("fra-");
    const rows = parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true });
    expect(rows.map(({ cluster, name }) => `${cluster} ${name}`)).toEqual([
      "sample-kubeadm-fra fra-ingress-01",
      "sample-kubeadm-fra fra-worker-31",
    ]);

    await page.getByRole("searchbox").fill("no such node");
    await page.getByRole("link", { name: "Clear the filters" }).click();
    await expect(count(page)).toHaveText("248 nodes");
    await expect(page.getByRole("searchbox")).toHaveValue("");
  });

  test("rows sort, are windowed, and keep their chosen columns", async ({ page }) => {
    await page.getByLabel("Group by").selectOption("Nothing");
    await page.getByRole("columnheader", { name: "Kubelet" }).getByRole("button").click();
    await expect(rowNames(page).nth(1)).toContainText("fra-ingress-01");
    expect(await rowNames(page).count()).toBeLessThan(50);
    await page.getByTestId("table-scroller").evaluate((scroller) => scroller.scrollTo(0, 1e6));
    await expect(rowNames(page).last()).toContainText("sample-eks-shop");

    await page.getByRole("button", { name: "Columns" }).click();
    await page.getByRole("checkbox", { name: "Zone" }).check();
    await page.reload();
    await expect(page.getByRole("columnheader", { name: "Zone" })).toBeVisible();
  });

  test("the drawer opens and closes by keyboard, with everything about the node", async ({ page }) => {
    await page.getByRole("button", { name: /^control-plane \(no pool\) in/ }).press("Enter");
    await page.getByRole("button", { name: "fra-cp-01" }).press("Enter");
    const drawer = page.getByRole("dialog", { name: "fra-cp-01" });
    for (const text of [
      "bootID",
      "node-role.kubernetes.io/control-plane:NoSchedule",
      "kubernetes.io/os=linux",
      "from the image of its pod",
    ]) {
      await expect(drawer).toContainText(text);
    }
    await page.keyboard.press("Escape");
    await expect(page.getByRole("button", { name: "fra-cp-01" })).toBeFocused();
  });
});

test("the rows do not wait for the charts' code, and stay in place whether or not it comes", async ({
  page,
  samples,
}) => {
  await page.route("**/_next/static/**/*.js", async (route) => {
    const response = await route.fetch();
    await ((await response.text()).includes("recharts-wrapper") ? route.abort() : route.fulfill({ response }));
  });
  const topOfRows = async () => {
    await page.evaluate("document.fonts.ready");
    return (await rowNames(page).first().boundingBox())?.y;
  };
  await page.goto(samples);
  await expect(page.getByRole("region", { name: "Versions" })).toContainText("Bars not loaded. Reload the page.");
  const withoutBars = await topOfRows();

  await page.unrouteAll({ behavior: "wait" });
  await page.reload();
  await expect(page.locator(".recharts-wrapper").first()).toBeVisible();
  expect(await topOfRows()).toBeCloseTo(withoutBars, 0);
});

for (const width of [1440, 1280, 1000, 390]) {
  test(`at ${width} px the first rows do not move when the pictures come`, async ({ page, samples }) => {
    await page.setViewportSize({ width, height: 900 });
    await page.addInitScript(`
      window.gaps = new Set();
      new MutationObserver(() => {
        const [above, below] = ["dl", "input[type=search]"].map((name) => document.querySelector("main " + name));
        if (above && below) gaps.add(Math.round(below.getBoundingClientRect().top - above.getBoundingClientRect().bottom));
      }).observe(document, { childList: true, subtree: true });`);
    for (const path of ["/", "/?cluster=sample-eks-shop"]) {
      await page.goto(samples + path);
      await expect(page.locator(".recharts-wrapper").first()).toBeVisible();
      const gaps = await page.evaluate<number[]>("[...gaps]");
      expect(Math.max(...gaps) - Math.min(...gaps), `${path}: ${gaps}`).toBeLessThanOrEqual(2);
    }
  });
}

test("each font is read once, and the page's files may be kept", async ({ page, samples: url }) => {
  const files = [];
  page.on("response", (response) => response.url().includes("/_next/static/") && files.push(response));
  await page.goto(`${url}/?expand=all`);
  await expect(page.locator(".recharts-wrapper").first()).toBeVisible();
  const fonts = await page.evaluate(
    "document.fonts.ready.then((faces) => [...faces].filter(({ status }) => status === 'loaded').map(({ family }) => family))",
  );
  expect(fonts).toEqual(["Inter Variable", "JetBrains Mono Variable"]);
  // A preload that the styles do not match would be a third.
  expect(files.filter((file) => file.url().endsWith(".woff2"))).toHaveLength(2);
  for (const file of files) expect(file.headers()["cache-control"], file.url()).toContain("immutable");
  expect((await page.request.get(`${url}/_next/static/chunks/none.js`)).status()).toBe(404);
});
