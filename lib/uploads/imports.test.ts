import { Readable } from "node:stream";
import { expect, test } from "vitest";
import { asAssumed } from "@/lib/core/model/server-version";
import { json, list, NODES, WIDE } from "@/lib/sources/file/testing/samples";
import { criteriaOf } from "@/lib/testing/clusters";
import { rawBudget, rawPod } from "@/lib/testing/pods";
import { Imports } from "./imports";
import { readUpload } from "./read-upload";

const VERSION = "Server Version: v1.33.5\n";
const bodyOf = (...texts) => Readable.from(texts.map((text) => Buffer.from(text)));

/** An import, read with the copies that passing between processes makes. */
async function importOf(text, details = {}) {
  const read = async (body, given) => structuredClone(await readUpload(body, structuredClone(given)));
  const imports = new Imports(read, criteriaOf);
  const { cluster } = await imports.add(bodyOf(text), { parts: [], ...details });
  const tracked = () => imports.find(cluster)[0];
  return {
    imports,
    cluster,
    tracked,
    add: (more, options = {}) => imports.addTo(cluster, bodyOf(more), { parts: [], ...options }),
    capture() {
      tracked().open(new AbortController().signal);
      return tracked().assessment().capture;
    },
  };
}
const serverOf = ({ evidence }) => evidence.server.items[0]?.gitVersion;

test("added files join the import under its name", async () => {
  const { add, capture, cluster } = await importOf(WIDE);
  expect(await add(VERSION)).toEqual({ cluster, clusters: [cluster] });
  expect([serverOf(capture()), capture().evidence.nodes.items.length]).toEqual(["v1.33.5", 3]);
});

test("a refused file leaves the import as it was", async () => {
  const { add, capture } = await importOf(WIDE);
  await expect(add(`${VERSION}{"kind": "Secret"}`)).rejects.toMatchObject({ code: "credentials-refused" });
  await add(WIDE);
  expect(serverOf(capture())).toBeUndefined();
});

test("only an import can be added to, and by one upload at a time", async () => {
  const { add, imports } = await importOf(WIDE);
  await expect(imports.addTo("prod", bodyOf(WIDE), { parts: [] })).rejects.toMatchObject({ status: 404 });
  const outcomes = await Promise.allSettled([add(VERSION), add(VERSION)]);
  expect(outcomes).toMatchObject([{ status: "fulfilled" }, { reason: { status: 409 } }]);
});

test("vouching covers the kinds that were there, and can be done afterwards", async () => {
  const { add, capture } = await importOf(json(list(...NODES, rawPod("web", { node: "web-1" }))), { complete: true });
  await add(json(rawBudget("web")));
  expect(capture().evidence).toMatchObject({ pods: { state: "complete" }, budgets: { state: "partial" } });
  await add("[]", { manifest: 2, complete: true });
  expect(capture().evidence.budgets.state).toBe("complete");
});

test.each([
  [{ gitVersion: "v1.34" }, VERSION, "v1.34"],
  [asAssumed({ gitVersion: "v1.34" }), WIDE, "v1.34 (assumed)"],
  [asAssumed({ gitVersion: "v1.34" }), VERSION, "v1.33.5"],
])(
  "a version that was set outlives added files, unless they settle an assumption (%#)",
  async (told, more, version) => {
    const { add, capture, tracked } = await importOf(WIDE);
    tracked().setServerVersion(told);
    await add(more);
    expect(serverOf(capture())).toBe(version);
  },
);

test("the notice of an override follows each correction", async () => {
  const { capture, tracked } = await importOf(WIDE + VERSION, { controlPlane: "1.31" });
  expect(capture().notices).toEqual([expect.stringContaining("taken to be v1.31")]);
  tracked().setServerVersion({ gitVersion: "v1.32" });
  expect(capture().notices).toEqual([expect.stringContaining("taken to be v1.32")]);
  tracked().setServerVersion({ gitVersion: "v1.33" });
  expect([capture().notices, serverOf(capture())]).toEqual([[], "v1.33.5"]);
});

test("small imports do not end an earlier one", async () => {
  const { imports, cluster } = await importOf(WIDE);
  for (let count = 0; count < 50; count++) await imports.add(bodyOf(WIDE), { parts: [] });
  expect(imports.find(cluster)).toHaveLength(1);
});
