import { writeFile } from "node:fs/promises";
import { rawNode } from "@/lib/testing/objects";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { expect, test } from "../support/fixtures";
import { runSkewboard } from "../support/skewboard";

const APPS = ["web", "cart", "debug"];

/** No node, pod or ReplicaSet of one generation has its name in another. */
const generation = (hash: string) => [
  rawNode(`new-${hash}`),
  rawNode(`old-${hash}`, { kubelet: "v1.31.2" }),
  ...APPS.map((app) =>
    rawPod(`${app}-${hash}`, {
      node: `new-${hash}`,
      owner: app === "debug" ? null : `ReplicaSet/${app}-${hash}`,
      labels: { app, team: app, "pod-template-hash": hash },
      emptyDir: true,
    }),
  ),
];

const badBudget = (app: string) =>
  rawBudget(app, { spec: { maxUnavailable: 0, selector: { matchLabels: { app } } }, counts: [1, 1, 1] });

test("the gate finds nothing new once every node and pod is replaced, and then just one bad budget", async ({
  cluster,
}, info) => {
  const [settings, baseline] = [info.outputPath("skewboard.yaml"), info.outputPath("baseline.json")];
  await writeFile(settings, "version: 1\nownerLabels: [team]\n");
  const check = (...args: string[]) =>
    runSkewboard(["check", "--kubeconfig", cluster.kubeconfig, "--config", settings, ...args]);
  const gate = (...args: string[]) => check("--baseline", baseline, ...args);

  await cluster.create(...generation("aaa"), badBudget("web"));
  const first = await check("-o", "json");
  expect(first.code).toBe(1);
  await writeFile(baseline, first.stdout);

  for (const app of APPS) await cluster.must("DELETE", `/api/v1/namespaces/shop/pods/${app}-aaa?gracePeriodSeconds=0`);
  for (const node of ["new-aaa", "old-aaa"]) await cluster.deleteNode(node);
  await cluster.create(...generation("bbb"));
  expect(await gate("--strict")).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Nothing is new since the baseline"),
  });

  await cluster.create(badBudget("cart"));
  const [all, others, otherTarget] = await Promise.all([
    gate("-o", "json"),
    gate("--owner", "web"),
    gate("--target", "1.36"),
  ]);
  expect([all.code, others.code, otherTarget.code]).toEqual([1, 0, 2]);
  expect(JSON.parse(all.stdout).results[0].findings.filter((finding) => finding.new)).toMatchObject([
    {
      id: "drain-blocked:shop/cart",
      owners: ["cart"],
      objects: [{ kind: "PodDisruptionBudget", namespace: "shop", name: "cart" }],
    },
  ]);
  expect(otherTarget.stderr).toContain("for 1.35, and this check is for 1.36");
});
