import { writeFileSync } from "node:fs";
import path from "node:path";
import { parse } from "csv-parse/sync";
import { addonPod } from "@/lib/testing/addons";
import { rawNode } from "@/lib/testing/objects";
import { AS_OF, expect, test } from "../support/fixtures";
import { runSkewboard } from "../support/skewboard";

const OBJECTS = [
  rawNode("a"),
  addonPod("quay.io/cilium/cilium:v1.18.3", {}, "cilium"),
  addonPod(["docker.io/istio/pilot:1.28.1"], {}, "istiod-stable"),
  addonPod(["registry.istio.io/release/pilot:1.30.3"], {}, "istiod-canary"),
  addonPod(["example.com/acme/operator:2.1.0", "docker.io/istio/proxyv2:1.24.0"], {}, "acme"),
];

test("the command, the routes and a file of kubectl's give the same add-ons", async ({ cluster, serve }) => {
  await cluster.create(...OBJECTS);
  const config = path.join(cluster.dir, "skewboard.yaml");
  writeFileSync(
    config,
    'version: 1\naddons: [{ name: acme, images: [acme/operator], releases: [{ version: "2.1", max: "1.35" }] }]',
  );
  const live = ["--kubeconfig", cluster.kubeconfig, "--config", config];
  const addons = (...flags: string[]) => runSkewboard(["addons", ...AS_OF, "--target", "1.35", ...flags]);
  const brief = (rows) => rows.map(({ name, version, status }) => `${name} ${version} ${status}`);

  const json = await addons(...live, "-o", "json");
  const list = JSON.parse(json.stdout);
  expect(json.code).toBe(0);
  expect(brief(list.addons)).toEqual([
    "acme 2.1.0 in-range",
    "cilium 1.18.3 out-of-range",
    "istio 1.28.1 out-of-range",
    "istio 1.30.3 in-range",
  ]);
  expect(list.addons[1]).toMatchObject({
    namespace: "kube-system",
    managed: false,
    range: { min: "1.30", max: "1.33" },
  });
  expect((await addons(...live, "-o", "wide")).stdout).toMatch(
    /cilium +1\.18\.3 +kube-system +1\.30-1\.33 +1\.35 +out of range +upgrade to 1\.19/,
  );

  const { url } = await serve(live);
  expect(await (await fetch(`${url}/api/v1/addons?target=1.35`)).json()).toEqual(list);
  const csv = await (await fetch(`${url}/api/v1/addons.csv?target=1.35`)).text();
  expect(csv).toBe((await addons(...live, "-o", "csv")).stdout);
  expect(brief(parse(csv, { columns: true }))).toEqual(brief(list.addons));
  const today = await (await fetch(`${url}/api/v1/addons`)).json();
  expect(brief(today.addons)).toContain("istio 1.28.1 in-range");
  expect((await fetch(`${url}/api/v1/addons?target=1.30`)).status).toBe(400);

  const file = path.join(cluster.dir, "all.json");
  writeFileSync(file, await cluster.kubectl("get", "nodes,pods", "-A", "-o", "json"));
  const saved = await addons("-f", file, "--control-plane", "1.34", "--config", config, "-o", "json");
  expect(brief(JSON.parse(saved.stdout).addons)).toEqual(brief(list.addons));
});

test("pods that may not be listed are an error, and never an empty list", async ({ cluster, serve }) => {
  await cluster.create(...OBJECTS);
  await cluster.grant("alice", [{ apiGroups: [""], resources: ["nodes"], verbs: ["list", "watch"] }]);
  const source = ["--kubeconfig", cluster.kubeconfigFor({ user: "alice" })];

  const { code, stdout, stderr } = await runSkewboard(["addons", ...source]);
  expect([code, stdout]).toEqual([2, ""]);
  expect(stderr).toContain("list pods in all namespaces");

  const { url } = await serve(source);
  expect(await (await fetch(`${url}/api/v1/addons`)).json()).toMatchObject({
    addons: [],
    gaps: [{ state: "missing" }],
  });
  expect((await fetch(`${url}/api/v1/addons.csv`)).status).toBe(503);
  expect((await fetch(`${url}/api/v1/addons.csv?partial=1`)).status).toBe(200);
});
