// What each definition of evidence promises, shown for every kind on a real API server.

import { Readable } from "node:stream";
import { expect, test } from "@playwright/test";
import { loadAll } from "js-yaml";
import { evidenceOf } from "@/lib/core/evidence/capture";
import { markerOf } from "@/lib/core/evidence/collect-command";
import { isResourceKind, permissionFor } from "@/lib/core/evidence/kind";
import { INVENTORY_KINDS, KIND_NAMES, KINDS } from "@/lib/core/evidence/registry";
import { readFiles } from "@/lib/sources/file";
import { helm } from "../support/chart";
import { TestCluster } from "../support/cluster";
import { clusterTools, needs } from "../support/needs";
import { createOneOfEachKind } from "../support/one-of-each";
import { runSkewboard } from "../support/skewboard";
import { ignoreProgress, sourceOf } from "../support/sources";

needs(...clusterTools(34), "kubectl-1.34", "helm");

let cluster: TestCluster;
test.beforeAll(async () => {
  cluster = await TestCluster.start();
  await createOneOfEachKind(cluster);
});
test.afterAll(() => cluster?.stop());

for (const name of KIND_NAMES) {
  const kind = KINDS[name];
  test(`a live read and kubectl's output give the same records of ${kind.title}`, async () => {
    const { items } = evidenceOf(await sourceOf(cluster.kubeconfig).readKinds([name], ignoreProgress), name);
    expect(items, "createOneOfEachKind must create one").not.toEqual([]);
    for (const format of ["json", "yaml"]) {
      const command = isResourceKind(kind)
        ? ["get", markerOf(kind), "-A", "-o", format]
        : name === "server"
          ? ["version", "-o", format]
          : ["get", "--raw", kind.path];
      const texts = await Promise.all([cluster.kubectl("get", "nodes", "-o", format), cluster.kubectl(...command)]);
      const inputs = texts
        .slice(name === "nodes" ? 1 : 0)
        .map((text) => ({ name, stream: Readable.from([Buffer.from(text)]) }));
      const [{ capture }] = await readFiles(inputs, { now: new Date() });
      expect(evidenceOf(capture, name).items).toStrictEqual(items);
    }
  });
}

test("a snapshot holds every kind as it was read, and no env value or credential", async () => {
  const containers = [
    { name: "app", image: "app:1", env: [{ name: "PASSWORD", value: "hunter2" }], args: ["hunter2"] },
  ];
  await cluster.must("POST", "/api/v1/namespaces/default/pods", { metadata: { name: "app" }, spec: { containers } });
  const live = ["--kubeconfig", cluster.kubeconfig];
  const { code, stdout: file } = await runSkewboard(["snapshot", ...live]);
  expect(code).toBe(0);
  expect(file).toContain('"app:1"');
  expect(file).not.toMatch(/hunter2|-----BEGIN|"token"|-data"/);

  const [{ capture }] = await readFiles([{ name: "s", stream: Readable.from([Buffer.from(file)]) }], {
    now: new Date(),
  });
  expect(capture.evidence).toEqual((await sourceOf(cluster.kubeconfig).readKinds(KIND_NAMES, ignoreProgress)).evidence);

  const answer = async (command, source) =>
    JSON.parse((await runSkewboard([command, "-o", "json", ...source], { input: file })).stdout);
  expect((await answer("nodes", ["-f", "-"])).nodes).toEqual((await answer("nodes", live)).nodes);
  const verdictOf = async (source) => {
    const [{ verdict, summary, findings, notChecked }] = (await answer("check", source)).results;
    return { verdict, summary, notChecked, findings: findings.map(({ id, severity }) => [id, severity]) };
  };
  expect(await verdictOf(["-f", "-"])).toEqual(await verdictOf(live));
});

/** "list pods in kube-system", for each thing that the chart's roles allow. */
function grantsOf(tier: string): string[] {
  const roles = loadAll(helm(["template"], { rbac: { tier } })).filter((object) => /Role$/.test(object?.kind));
  return roles.flatMap(({ metadata: { namespace }, rules }) =>
    rules.flatMap(({ verbs, apiGroups = [""], resources, nonResourceURLs }) =>
      verbs.flatMap((verb) =>
        (resources ?? nonResourceURLs).map((what) =>
          [verb, [what, apiGroups[0]].filter(Boolean).join("."), ...(namespace ? ["in", namespace] : [])].join(" "),
        ),
      ),
    ),
  );
}

for (const [tier, names] of [
  ["inventory", INVENTORY_KINDS],
  ["readiness", KIND_NAMES],
]) {
  test(`the chart's ${tier} tier grants exactly what its kinds of evidence need`, () => {
    const needed = names.flatMap((name) => {
      const permission = permissionFor(KINDS[name]).replace(" in all namespaces", "");
      return KINDS[name].inInventory ? [permission, permission.replace(/^list/, "watch")] : permission;
    });
    expect(grantsOf(tier).sort()).toEqual([...new Set(needed)].sort());
  });
}
