import { Readable } from "node:stream";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { MIB } from "@/lib/sources/file/limits";
import { tempFile } from "@/lib/testing/fake-api-server";
import { rawNode } from "@/lib/testing/objects";
import { processReader } from "./read-in-process";

const { outputFiles } = await build({
  entryPoints: ["lib/uploads/import-process.ts"],
  bundle: true,
  platform: "node",
  format: "esm",
  banner: { js: 'const require = (await import("node:module")).createRequire(import.meta.url);' },
  write: false,
});

function read(text: string) {
  const readWithin = processReader(tempFile("import-process.mjs", outputFiles[0].text));
  return readWithin(Readable.from([Buffer.from(text)]), { parts: [] }, 288);
}

/** Nodes that each have `copies` labels with one text of a MiB, which the file holds once for each node. */
function withAliases(nodes: number, copies: number): string {
  const labels = Array.from({ length: copies - 1 }, (_, index) => `    copy${index}: *text\n`).join("");
  const yamlOf = (_, index) =>
    `apiVersion: v1\nkind: Node\nmetadata:\n  name: n${index}\n  labels:\n    first: &text ${"x".repeat(MIB)}\n${labels}` +
    `status: ${JSON.stringify(rawNode("a").status)}\n`;
  return Array.from({ length: nodes }, yamlOf).join("---\n");
}

test("an import weighs what the server's copy of it does, in which no string is shared", async () => {
  const { bytes } = await read(withAliases(2, 5));
  expect(bytes / MIB).toBeCloseTo(10, 0);
});

test("a small file whose copy would pass the limit is refused", async () => {
  await expect(read(withAliases(9, 15))).rejects.toMatchObject({ status: 413 });
});
