import { Readable } from "node:stream";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { json, list, NODES } from "@/lib/sources/file/testing/samples";
import { rawPod } from "@/lib/testing/pods";
import { servedFleet } from "@/lib/testing/served-fleet";
import { collectGarbage } from "./read-in-process";

const bodyOf = (text) => Readable.from([Buffer.from(text)]);

async function isFreed(references) {
  // A cluster is held for one batch of changes after it is opened.
  for (let tries = 0; tries < 10; tries++) {
    await sleep(350);
    await collectGarbage();
    if (references.every((reference) => !reference.deref())) return true;
  }
  return false;
}

test.concurrent.each([
  "/api/v1/nodes",
  "/api/v1/readiness",
  "/api/v1/addons",
  "/api/v1/fleet",
  "/api/ui/inventory",
  "/api/ui/readiness",
  "/api/ui/addons",
  "/api/ui/rollout",
])("an import that was read through %s leaves memory as soon as it is replaced", async (path) => {
  const { fleet, get } = servedFleet([]);
  const file = json(list(...NODES, rawPod("web", { node: "web-1" })));
  const { cluster } = await fleet.imports.add(bodyOf(file), { parts: [], controlPlane: "1.33" });
  const references = await (async () => {
    const answer = await get(path, path.endsWith("rollout") ? { cluster, follow: "kubelet" } : { cluster });
    const [tracked] = fleet.imports.find(cluster);
    return [tracked, tracked.source, answer.readiness ?? answer].map((value) => new WeakRef(value));
  })();

  await fleet.imports.addTo(cluster, bodyOf("Server Version: v1.33.5\n"), { parts: [] });
  expect(await isFreed(references)).toBe(true);
});
