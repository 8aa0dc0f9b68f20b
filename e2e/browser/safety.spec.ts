import { readFileSync, writeFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { rawNode } from "@/lib/testing/objects";
import { expect, fromFile, mixedFleet, test } from "../support/fixtures";
import { downloadFrom, expectAccessible, faultsOf, headline } from "../support/screen";
import { runSkewboard } from "../support/skewboard";

const TOKEN = "a-token-long-enough-for-a-test";

test("signing in gives a cookie that scripts cannot read, leads back to the link, and lasts until it is ended", async ({
  page,
  context,
  serve,
}) => {
  const server = await serve([], { env: { SKEWBOARD_TOKEN: TOKEN } });
  const urls: string[] = [];
  page.on("request", (request) => urls.push(request.url()));
  await page.goto(`${server.url}/readiness?cluster=sample-gke-data&target=current`);
  await page.getByLabel("Access token").fill("wrong");
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(page.getByText("That is not the token.")).toBeVisible();
  await expect(page.getByLabel("Access token")).toBeFocused();
  await expectAccessible(page);
  await page.getByLabel("Access token").fill(TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  await expect(headline(page)).toHaveText("Ready as it stands.");

  const cookies = await context.cookies();
  expect(cookies).toMatchObject([{ httpOnly: true, sameSite: "Lax" }]);
  expect(JSON.stringify([cookies, urls, server.output])).not.toContain(TOKEN);

  await context.clearCookies();
  await expect(headline(page)).toHaveText("Sign in to Skewboard");

  const { url } = server;
  await page.getByLabel("Access token").fill(TOKEN);
  await page.getByRole("button", { name: "Sign in" }).click();
  const signOut = page.getByRole("button", { name: "Sign out" });
  await expect(signOut).toBeVisible();
  await page.goto(`${url}/sign-in?next=/fleet`);
  await expect(page).toHaveURL(`${url}/fleet`);

  await signOut.click();
  await expect(headline(page)).toHaveText("Sign in to Skewboard");
  expect(await context.cookies()).toEqual([]);
  expect((await page.request.get(`${url}/api/v1/nodes`)).status()).toBe(401);
});

test("markup and formulas from a cluster stay text on every screen", async ({ page, serve }) => {
  const markup = '<img src=x id="planted"><b id="planted">';
  const formula = '=HYPERLINK("x")';
  const nodes = [
    rawNode(markup, { os: markup, kernel: formula, kubelet: "v1.30.0", pool: markup, labels: { [markup]: markup } }),
    rawNode("b"),
  ];
  const { url } = await serve(...fromFile(nodes));
  const faults = faultsOf(page);
  for (const path of [
    "/readiness",
    "/rollout",
    `/?${new URLSearchParams({ node: markup })}`,
    `/?${new URLSearchParams({ os: markup })}`,
  ]) {
    await page.goto(url + path);
    await expect(page.getByRole("main")).toContainText(markup);
    await expect(page.locator("#planted")).toHaveCount(0);
  }
  expect(parse(await downloadFrom(page, "Export CSV"), { columns: true, bom: true })).toMatchObject([
    { name: markup, kernel_version: `'${formula}` },
  ]);
  expect(faults).toEqual([]);
});

test("the content security policy stops a planted script, and a server without a token offers no sign-out", async ({
  page,
  samples,
}) => {
  await page.goto(samples);
  await expect(headline(page)).toContainText("nodes");
  await expect(page.getByRole("button", { name: "Sign out" })).toBeHidden();
  const blocked = await page.evaluate(() => {
    const violation = new Promise((resolve) =>
      addEventListener("securitypolicyviolation", (event) => resolve(event.effectiveDirective)),
    );
    document.body.insertAdjacentHTML("beforeend", '<img src="/missing" onerror="document.title = 1">');
    return violation;
  });
  expect(blocked).toBe("script-src-attr");
});

test("over every screen and command, the audit log shows reads alone, and no secret", async ({
  page,
  startCluster,
  serve,
}) => {
  const cluster = await startCluster();
  const [policy, log] = ["audit-policy.json", "audit.log"].map((name) => `${cluster.dir}/${name}`);
  writeFileSync(
    policy,
    JSON.stringify({ apiVersion: "audit.k8s.io/v1", kind: "Policy", rules: [{ level: "Metadata", users: ["alice"] }] }),
  );
  await cluster.restart({ flags: [`--audit-policy-file=${policy}`, `--audit-log-path=${log}`] });
  await cluster.create(...mixedFleet());
  // With every right, nothing but Skewboard's own restraint keeps the log clean.
  await cluster.grant("alice", [
    { verbs: ["*"], apiGroups: ["*"], resources: ["*"] },
    { verbs: ["*"], nonResourceURLs: ["*"] },
  ]);
  const source = ["--kubeconfig", cluster.kubeconfigFor({ user: "alice" })];

  const { url } = await serve(source);
  const screens = {
    "/?node=web-1": "NodeSystemInfo",
    "/rollout": "Versions over time",
    "/fleet": "6 nodes in all",
    "/import": "Collect everything",
    "/readiness": "Lowest versions",
  };
  for (const [path, text] of Object.entries(screens)) {
    await page.goto(url + path);
    await expect(page.getByText(text)).toBeVisible();
  }
  await downloadFrom(page, "Download Markdown");
  for (const path of ["/metrics", "/api/v1/nodes.csv", "/api/v1/readiness?refresh=1"])
    await expect(await page.request.get(url + path)).toBeOK();
  for (const output of ["table", "csv", "json"])
    expect((await runSkewboard(["nodes", "-o", output, ...source])).code).toBe(0);
  for (const output of ["text", "json", "markdown", "junit"])
    expect((await runSkewboard(["check", "-o", output, ...source])).code).toBe(1);

  const requests = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const asked = requests.map(
    ({ verb, objectRef, requestURI }) =>
      `${verb} ${objectRef ? [objectRef.resource, objectRef.subresource].filter(Boolean).join("/") : requestURI.split("?")[0]}`,
  );
  expect([...new Set(asked)].sort()).toEqual([
    "get /apis",
    "get /metrics",
    "get /version",
    "list apiservices",
    "list cronjobs",
    "list customresourcedefinitions",
    "list daemonsets",
    "list deployments",
    "list jobs",
    "list limitranges",
    "list mutatingwebhookconfigurations",
    "list namespaces",
    "list nodeclaims",
    "list nodepools",
    "list nodes",
    "list poddisruptionbudgets",
    "list pods",
    "list replicasets",
    "list resourcequotas",
    "list statefulsets",
    "list validatingadmissionpolicybindings",
    "list validatingwebhookconfigurations",
    "watch nodes",
    "watch pods",
  ]);
});
